import { Link } from "@tanstack/react-router";
import {
  ChevronDown,
  ChevronUp,
  CircleHelp,
  CornerDownLeft,
  Ellipsis,
  House,
  Search,
  TriangleAlert,
} from "lucide-react";
import { memo } from "react";
import type { Highlight } from "../graph/highlight";
import { BADGES_HEIGHT, FIND_HEIGHT, HEADER_HEIGHT, ROW_HEIGHT, ROWS_PADDING } from "../graph/metrics";
import type { Id } from "../graph/model";
import type { Card } from "../graph/scene";
import { KindIcon, TypeGlyph } from "../ui/icons";
import { Tag } from "../ui/Tag";
import { counted, placeOf } from "../ui/words";
import { lineageOf } from "./view";

export interface CardActions {
  select(id: Id): void;
  toggle(id: Id): void;
  find(id: Id, text: string): void;
  listAll(id: Id): void;
}

interface Props {
  card: Card;
  highlight: Highlight | null;
  selected: Id | null;
  find: string;
  actions: CardActions;
  /** The pointer or the focus has come to a column or, with null, has left it. */
  onColumn(id: Id | null, owner: Id): void;
}

export const CardView = memo(function CardView(props: Props) {
  const { card, highlight, selected, find, actions } = props;
  const { object } = card;
  return (
    <section
      className="card"
      aria-label={object.name}
      data-card={object.id}
      data-root={card.side === "root" || undefined}
      data-selected={selected === object.id || undefined}
      data-light={highlight ? (highlight.assets.has(object.id) ? "lit" : "faded") : undefined}
      style={{ left: card.x, top: card.y, width: card.width, height: card.height }}
    >
      <Markers card={card} />
      <Header card={card} actions={actions} />
      {card.hasBadges && (
        <div className="card-badges" style={{ height: BADGES_HEIGHT }}>
          {object.problems > 0 && (
            <Tag tint="doubt">
              <TriangleAlert size={11} aria-hidden /> Incomplete: {counted(object.problems, "problem")}
            </Tag>
          )}
          {!object.declared && (
            <Tag tint="doubt" title="Nothing that was read defines it">
              <CircleHelp size={11} aria-hidden /> Not defined
            </Tag>
          )}
        </div>
      )}
      {card.hasFind && (
        <label className="card-find" style={{ height: FIND_HEIGHT }}>
          <Search size={12} aria-hidden />
          <input
            placeholder="Find column"
            aria-label={`Find column in ${object.name}`}
            value={find}
            onChange={(event) => actions.find(object.id, event.target.value)}
          />
          {card.rows.length === 0 && "No match"}
        </label>
      )}
      {card.rows.length > 0 && <Rows {...props} />}
    </section>
  );
});

function Header({ card, actions }: Pick<Props, "card" | "actions">) {
  const { object } = card;
  const Chevron = card.expanded ? ChevronUp : ChevronDown;
  return (
    <div className="card-header" style={{ height: HEADER_HEIGHT }}>
      <button
        type="button"
        className="card-select"
        aria-label={`Details of ${object.name}`}
        onClick={() => actions.select(object.id)}
      />
      <KindIcon kind={object.kind} />
      <div className="card-title">
        <Link
          {...lineageOf(object.id)}
          className="card-name clip"
          title={`Open the lineage of ${object.name}`}
          draggable={false}
        >
          {object.name}
        </Link>
        <div className="card-place clip">{placeOf(object)}</div>
      </div>
      {object.columns.length > 0 && (
        <button
          type="button"
          className="card-toggle"
          aria-expanded={card.expanded}
          aria-label={`Columns of ${object.name}`}
          title={counted(object.columns.length, "column")}
          onClick={() => actions.toggle(object.id)}
        >
          {object.columns.length}
          <Chevron size={13} aria-hidden />
        </button>
      )}
    </div>
  );
}

function Rows({ card, highlight, selected, actions, onColumn }: Props) {
  const owner = card.object.id;
  const leave = () => onColumn(null, owner);
  return (
    <div className="card-rows" style={{ paddingBlock: ROWS_PADDING }}>
      {card.rows.map(({ id, name, data_type }) => (
        <button
          key={id}
          type="button"
          className="card-row"
          style={{ height: ROW_HEIGHT }}
          title={data_type ? `${name}: ${data_type}` : name}
          aria-label={name}
          aria-pressed={selected === id}
          data-lit={highlight?.assets.has(id) || undefined}
          onClick={() => {
            leave();
            actions.select(selected === id ? owner : id);
          }}
          onMouseEnter={() => onColumn(id, owner)}
          onFocus={() => onColumn(id, owner)}
          onMouseLeave={leave}
          onBlur={leave}
        >
          <TypeGlyph type={data_type} />
          <span className="clip">{name}</span>
          <span className="card-type clip">{data_type?.toLowerCase()}</span>
        </button>
      ))}
      {card.omitted > 0 && (
        <button
          type="button"
          className="card-row card-more"
          style={{ height: ROW_HEIGHT }}
          onClick={() => actions.listAll(owner)}
        >
          Show {card.omitted} more
        </button>
      )}
    </div>
  );
}

/** What hangs on a card's outside. */
function Markers({ card }: { card: Card }) {
  const { object } = card;
  const more = (side: "upstream" | "downstream") => (
    <Link
      {...lineageOf(object.id)}
      className="card-marker"
      data-more={side}
      title={`More ${side}: open its own lineage`}
    >
      <Ellipsis size={12} aria-hidden />
    </Link>
  );
  return (
    <>
      {card.side === "root" && (
        <span className="card-home">
          <House size={10} aria-hidden /> Home
        </span>
      )}
      {card.beginning && (
        <span className="card-beginning" data-beginning={card.beginning}>
          {card.beginning === "certain" ? "Nothing upstream" : "Could not tell"}
        </span>
      )}
      {card.hasInternal && card.rows.length === 0 && (
        <span className="card-marker" data-internal title="Some of its columns are related to each other">
          <CornerDownLeft size={10} aria-hidden />
        </span>
      )}
      {object.more_upstream && more("upstream")}
      {object.more_downstream && more("downstream")}
    </>
  );
}
