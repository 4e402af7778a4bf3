import { SegmentedControl } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Workflow } from "lucide-react";
import { overviewQuery, placesQuery } from "../api/assets";
import { Dialogs } from "../dialogs/Dialogs";
import { Explorer } from "../explorer/Explorer";
import { Stage } from "../explorer/Stage";
import { useView } from "../explorer/useView";
import type { View } from "../explorer/view";
import { AsOfNotice } from "../ui/AsOfNotice";
import { Choice } from "../ui/Choice";
import { Loaded, Message } from "../ui/states";

/** The sidebar's Lineage screen. */
export function WholeGraphPage() {
  useDocumentTitle("Lineage · Headwater");
  const { connection, processes, asOf } = useView();
  const query = useQuery(overviewQuery({ connection, of: processes ? "processes" : "data", as_of: asOf }));
  return (
    <div className="asset-page">
      <AsOfNotice />
      <Stage>
        {query.data?.objects.length ? (
          <Explorer key={`${connection} ${processes}`} data={query.data} controls={<Scope />} />
        ) : (
          <div className="explorer">
            <div className="toolbar">
              <Scope />
            </div>
            <Loaded query={query} what="the graph">
              {() => (
                <Message icon={Workflow} title={processes ? "No processes" : "No lineage yet"}>
                  {processes
                    ? "Pipelines, procedures and scripts show here once a source that holds them has been read."
                    : "Add a data source on the Sources screen, or run headwater scan."}
                </Message>
              )}
            </Loaded>
          </div>
        )}
      </Stage>
      <Dialogs />
    </div>
  );
}

function Scope() {
  const { connection, processes, maximized, asOf } = useView();
  const navigate = useNavigate();
  const show = (changes: View) =>
    navigate({ to: "/lineage", search: { connection, processes, maximized, ...changes } });
  const places = useQuery(placesQuery(asOf)).data ?? [];
  return (
    <div className="line-up">
      <h1>Lineage</h1>
      <SegmentedControl
        size="xs"
        aria-label="Kind of lineage"
        data={[
          { value: "data", label: "Data lineage" },
          { value: "processes", label: "Process lineage" },
        ]}
        value={processes ? "processes" : "data"}
        onChange={(value) => show({ processes: value === "processes" || undefined })}
      />
      <Choice
        label="Data source"
        any="Every data source"
        values={[...new Set(places.map((place) => place.connection))]}
        value={connection}
        onChange={(next) => show({ connection: next })}
      />
    </div>
  );
}
