import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, ArrowRight, Unlink } from "lucide-react";
import { evidenceQuery } from "../api/queries";
import type { End, Evidence } from "../api/types";
import { useViewActions } from "../explorer/useView";
import type { Id } from "../graph/model";
import { IconButton } from "../ui/IconButton";
import { Loaded, Message } from "../ui/states";
import { Tag } from "../ui/Tag";
import { counted, fileAndLine, spaced } from "../ui/words";
import { PanelHeader } from "./PanelHeader";
import { RelationTag } from "./RelationTag";
import { Statements } from "./Statements";

const nameOf = ({ object, column }: End) => (column ? `${object}.${column}` : object);

export function EdgePanel({ source, target }: { source: Id; target: Id }) {
  const { leaveEdge } = useViewActions();
  const query = useQuery(evidenceQuery(target, source));
  const { data } = query;
  return (
    <>
      <PanelHeader
        icon={<IconButton icon={ArrowLeft} label="Back" onClick={leaveEdge} />}
        title={data ? nameOf(data.target) : "Edge"}
      >
        {data?.source && `from ${nameOf(data.source)}`}
      </PanelHeader>
      <div className="panel-body" data-ruled key={`${source} ${target}`}>
        <Loaded query={query} what="the evidence">
          {(evidence) => <Proof evidence={evidence} />}
        </Loaded>
      </div>
    </>
  );
}

function Proof({ evidence: { relations, statements, statements_omitted } }: { evidence: Evidence }) {
  if (relations.length === 0) {
    return (
      <Message icon={Unlink} title="No relation">
        Nothing connects these two any more.
      </Message>
    );
  }
  return (
    <>
      {statements.length > 0 && (
        <section>
          <h3 className="eyebrow">SQL</h3>
          <Statements statements={statements} mark />
          {statements_omitted > 0 && (
            <p className="muted">And {counted(statements_omitted, "more statement")}.</p>
          )}
        </section>
      )}
      <section>
        <h3 className="eyebrow">{counted(relations.length, "relation")}</h3>
        {relations.map((relation) => (
          <Mapping key={relation.id} relation={relation} />
        ))}
      </section>
    </>
  );
}

function Mapping({ relation }: { relation: Evidence["relations"][number] }) {
  const { source, target, references } = relation;
  const whole = <i className="muted">{relation.columns_unknown ? "unknown columns" : "rows"}</i>;
  return (
    <div className="mapping">
      <div className="mapping-ends">
        <span className="clip" title={nameOf(source)}>
          {source.column ?? whole}
        </span>
        {relation.type === "related" ? "↔" : <ArrowRight size={13} className="muted" aria-label="to" />}
        <span className="clip list-name" title={nameOf(target)}>
          {target.column ?? whole}
        </span>
        {relation.stale && <Tag tint="doubt">stale</Tag>}
        <RelationTag {...relation} />
      </div>
      {references.map(({ id, expression, file, line, method }) => (
        <div key={id} className="reference">
          {expression && relation.subtype !== "identity" && <code title={expression}>{expression}</code>}
          <span className="location">
            {method === "sql" ? fileAndLine(file, line) : `${spaced(method)}: ${fileAndLine(file, line)}`}
          </span>
        </div>
      ))}
    </div>
  );
}
