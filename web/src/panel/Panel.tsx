import "./panel.css";
import { Tabs } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { Asset, Selection } from "../explorer/selection";
import { useView, useViewActions } from "../explorer/useView";
import { lineageOf, TABS, type Tab } from "../explorer/view";
import type { LoadedGraph } from "../graph/model";
import { KindIcon } from "../ui/icons";
import { placeOf, spaced } from "../ui/words";
import { ColumnsTab } from "./ColumnsTab";
import { EdgePanel } from "./EdgePanel";
import { ImpactTab } from "./ImpactTab";
import { OverviewTab } from "./OverviewTab";
import { PanelHeader } from "./PanelHeader";
import { SqlTab } from "./SqlTab";

const LABELS: Record<Tab, string> = {
  overview: "Overview",
  columns: "Columns",
  sql: "SQL",
  impact: "Impact",
};

export function Panel({ graph, selection }: { graph: LoadedGraph; selection: Selection }) {
  return (
    <aside className="panel" aria-label="Details">
      {selection.edge ? (
        <EdgePanel {...selection.edge} />
      ) : (
        <AssetPanel graph={graph} asset={selection.asset} />
      )}
    </aside>
  );
}

function AssetPanel({ graph, asset }: { graph: LoadedGraph; asset: Asset }) {
  const { tab = "overview" } = useView();
  const { set, select } = useViewActions();
  const { object, column } = asset;
  return (
    <>
      <PanelHeader
        icon={<KindIcon kind={column ? "column" : object.kind} size={34} />}
        title={column?.name ?? object.name}
      >
        {column ? (
          <>
            column of{" "}
            <button type="button" className="text-link" onClick={() => select(object.id)}>
              {object.name}
            </button>
          </>
        ) : (
          `${spaced(object.kind)} in ${placeOf(object)}`
        )}
        {object.id !== graph.root && (
          <>
            {" · "}
            <Link {...lineageOf(object.id, asset.id)} className="text-link">
              Open its lineage
            </Link>
          </>
        )}
      </PanelHeader>
      <Tabs
        value={tab}
        onChange={(next) => set({ tab: next as Tab })}
        keepMounted={false}
        className="panel-tabs"
      >
        <Tabs.List px={6}>
          {TABS.map((each) => (
            <Tabs.Tab key={each} value={each}>
              {LABELS[each]}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel
          value={tab}
          className="panel-body"
          key={tab === "columns" ? object.id : `${tab} ${asset.id}`}
        >
          {tab === "overview" && <OverviewTab asset={asset} />}
          {tab === "columns" && <ColumnsTab asset={asset} />}
          {tab === "sql" && <SqlTab asset={asset} />}
          {tab === "impact" && <ImpactTab asset={asset} />}
        </Tabs.Panel>
      </Tabs>
    </>
  );
}
