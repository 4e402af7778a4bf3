import { useQuery } from "@tanstack/react-query";
import { ChevronRight } from "lucide-react";
import { assetQuery } from "../api/queries";
import type { AssetDetails, Neighbour } from "../api/types";
import type { Asset } from "../explorer/selection";
import { useViewActions } from "../explorer/useView";
import { KindIcon } from "../ui/icons";
import { Loaded } from "../ui/states";
import { fileAndLine } from "../ui/words";
import { Doubts } from "./Doubts";
import { RelationTag } from "./RelationTag";
import { Verdict } from "./Verdict";

export function OverviewTab({ asset }: { asset: Asset }) {
  return (
    <Loaded query={useQuery(assetQuery(asset.id))} what="details">
      {(details) => (
        <>
          {details.description && <p className="description">{details.description}</p>}
          <Facts asset={asset} details={details} />
          <section>
            <h3 className="eyebrow">Comes from</h3>
            <Doubts
              doubts={details.doubts}
              title={details.sources.length ? "There may be more" : "Could not tell"}
            />
            {details.sources.length === 0 && details.doubts.length === 0 && (
              <Verdict certain title="Nothing upstream">
                <p>Nothing that was read writes to it from another {asset.column ? "column" : "object"}.</p>
              </Verdict>
            )}
            <Neighbours list={details.sources} />
          </section>
          <section>
            <h3 className="eyebrow">Feeds</h3>
            {details.targets.length === 0 && <p className="muted">Nothing that was read uses it.</p>}
            <Neighbours list={details.targets} />
          </section>
          {details.keys_and_joins.length > 0 && (
            <section>
              <h3 className="eyebrow">Keys and joins</h3>
              <Neighbours list={details.keys_and_joins} />
            </section>
          )}
          {details.cut && <p className="muted">It has too many relations to list them all.</p>}
        </>
      )}
    </Loaded>
  );
}

function Facts({ asset: { object, column }, details }: { asset: Asset; details: AssetDetails }) {
  const facts = [
    ["Type", column?.data_type],
    ["Connection", object.connection],
    ["Database", object.database],
    ["Schema", object.schema],
    ["Defined in", details.definitions.map(({ file, line }) => fileAndLine(file, line)).join("\n")],
    ...Object.entries(details.metadata),
  ];
  return (
    <dl className="facts">
      {facts
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={`${name} ${value}`}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** Also the keyboard's way to an edge. */
function Neighbours({ list }: { list: Neighbour[] }) {
  const { selectEdge } = useViewActions();
  return list.map((neighbour) => {
    const { source_id, target_id, asset } = neighbour;
    return (
      <button
        key={`${source_id} ${target_id}`}
        type="button"
        className="list-row"
        title="Read the SQL"
        onClick={() => selectEdge(source_id, target_id)}
      >
        <KindIcon kind={asset.kind} size={20} />
        <span className="clip list-name">
          {asset.column ? <span className="muted">{asset.object}.</span> : asset.object}
          {asset.column}
        </span>
        <RelationTag {...neighbour} />
        <ChevronRight size={14} className="muted" aria-hidden />
      </button>
    );
  });
}
