import "./explorer.css";
import "./card.css";
import { useDocumentTitle, useWindowEvent } from "@mantine/hooks";
import { TriangleAlert } from "lucide-react";
import { useMemo } from "react";
import type { Neighbourhood } from "../api/types";
import { loadGraph } from "../graph/model";
import type { Edge } from "../graph/scene";
import { Panel } from "../panel/Panel";
import { GraphView } from "./GraphView";
import { selectionOf } from "./selection";
import { Toolbar } from "./Toolbar";
import { TrailBar } from "./TrailBar";
import { useScene } from "./useScene";
import { useView, useViewActions } from "./useView";

export function Explorer({ data }: { data: Neighbourhood }) {
  const view = useView();
  const change = useViewActions();
  const graph = useMemo(() => loadGraph(data), [data]);
  const { select, from, to } = view;
  const selection = useMemo(() => selectionOf(graph, { select, from, to }), [graph, select, from, to]);
  const { scene, tracer, trail, pinned, finds, find, listAll } = useScene(graph, view, selection);
  const actions = useMemo(
    () => ({ select: change.select, toggle: change.toggleCard, find, listAll }),
    [change, find, listAll],
  );

  useDocumentTitle(`${scene.root.object.name} · Headwater`);
  useWindowEvent("keydown", (event) => {
    if (event.key !== "Escape" || (event.target as Element).closest("[role=dialog], [role=menu]")) return;
    if (view.closed) change.clearSelection();
    else change.closePanel();
  });

  // An edge between two headers says little until the columns behind it show.
  const onEdge = ({ source, target }: Edge) =>
    change.selectEdge(
      source,
      target,
      graph.objects.has(source) && graph.objects.has(target) ? [source, target] : [],
    );

  return (
    <div className="explorer">
      <div className="explorer-main">
        <Toolbar graph={graph} scene={scene} />
        <CutNotice data={data} />
        <GraphView
          scene={scene}
          tracer={tracer}
          pinned={pinned}
          selected={selection.edge ? null : selection.asset.id}
          finds={finds}
          actions={actions}
          onEdge={onEdge}
          onBackground={selection.edge ? change.leaveEdge : change.clearSelection}
        >
          {trail && <TrailBar asset={selection.asset} />}
        </GraphView>
      </div>
      {!view.closed && <Panel graph={graph} selection={selection} />}
    </div>
  );
}

function CutNotice({ data }: { data: Neighbourhood }) {
  if (!data.cut) return null;
  return (
    <div className="cut-notice" role="status">
      <TriangleAlert size={14} aria-hidden />
      This lineage is cut short at {data.cut === "depth" ? `${data.max_levels} levels` : "the size limit"}. An
      orange marker opens what lies beyond a card.
    </div>
  );
}
