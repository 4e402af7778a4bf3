import { useQuery } from "@tanstack/react-query";
import { Columns3, KeyRound } from "lucide-react";
import { useState } from "react";
import { columnsQuery } from "../../api/assets";
import type { AssetDetails, ColumnDetails } from "../../api/types";
import { useOpenDialog, usePatchDialog } from "../../dialogs/state";
import { useAsOf } from "../../ui/address";
import { QualityBar } from "../../ui/badges";
import { FindBox } from "../../ui/FindBox";
import { Paging } from "../../ui/Paging";
import { Loaded, Message } from "../../ui/states";
import { counted, endName, spaced } from "../../ui/words";
import { AssetName } from "./AssetName";

const PAGE = 100;

/** Every column, dropped ones too, with its relations one hop out: the Columns tab, and a card's detailed view. */
export function ColumnsTable({ asset }: { asset: AssetDetails }) {
  const [{ q, page }, setState] = useState({ q: "", page: 1 });
  const query = useQuery(
    columnsQuery(asset.id, { q, limit: PAGE, offset: (page - 1) * PAGE, as_of: useAsOf() }),
  );
  return (
    <Loaded query={query} what="columns">
      {({ items, total }) =>
        total === 0 && q === "" && !query.isPlaceholderData ? (
          <Message icon={Columns3} title="No columns are known">
            Nothing that was read defines or names a column of it.
          </Message>
        ) : (
          <>
            <div className="table-tools">
              <FindBox label="Find column" value={q} onChange={(text) => setState({ q: text, page: 1 })} />
              <span className="muted">{counted(total, "column")}</span>
            </div>
            <div className="sheet">
              <table className="data-table" data-roomy aria-label="Columns">
                <thead>
                  <tr>
                    <th style={{ width: "24%" }}>Name</th>
                    <th style={{ width: "11%" }}>Type</th>
                    <th style={{ width: "20%" }}>Comes from</th>
                    <th>Feeds</th>
                    <th style={{ width: "18%" }}>Keys and joins</th>
                  </tr>
                </thead>
                <tbody>
                  {items.map((each) => (
                    <ColumnRow key={each.column.id} {...each} />
                  ))}
                </tbody>
              </table>
            </div>
            <Paging page={page} size={PAGE} total={total} onChange={(next) => setState({ q, page: next })} />
          </>
        )
      }
    </Loaded>
  );
}

function ColumnRow({ column, relations, omitted }: ColumnDetails) {
  const open = useOpenDialog();
  const { id, name, quality } = column;
  return (
    <tr>
      <td>
        <AssetName asset={column} />
        {column.description && <p className="description muted column-description">{column.description}</p>}
        {omitted > 0 && (
          <button type="button" className="text-link column-description" onClick={() => open("queries", id)}>
            {counted(omitted, "more relation")}
          </button>
        )}
      </td>
      <td>
        <div className="clip muted column-type" title={column.data_type ?? undefined}>
          {column.data_type?.toLowerCase()}
        </div>
        {quality && <QualityBar id={id} name={name} quality={quality} />}
      </td>
      {(["upstream", "downstream", "beside"] as const).map((direction) => (
        <td key={direction}>
          <div className="line-up" data-wrap>
            {relations
              .filter((relation) => relation.direction === direction)
              .map((relation) => (
                <RelationLink key={relation.id} relation={relation} />
              ))}
          </div>
        </td>
      ))}
    </tr>
  );
}

function RelationLink({ relation }: { relation: ColumnDetails["relations"][number] }) {
  const patch = usePatchDialog();
  const { id, other, type, effect, subtype } = relation;
  return (
    <button
      type="button"
      className="chip"
      data-indirect={(effect === "indirect" && type !== "related") || undefined}
      title={`${endName(other)} (${spaced(type === "derived_from" ? (subtype ?? effect) : type)}): show its origin queries`}
      onClick={() => patch({ relation: id })}
    >
      {type === "foreign_key" && (
        <KeyRound size={10} color="var(--rose)" role="img" aria-label="foreign key" />
      )}
      {!other.column && subtype && <i className="muted">{spaced(subtype)} </i>}
      {other.column && <span className="muted">{other.object.split(".").at(-1)}.</span>}
      {other.name}
    </button>
  );
}
