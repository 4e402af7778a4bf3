/** The last stage: cards and edges with their places. Whatever draws the graph draws this. */
import type { GraphRelation } from "../api/types";
import { type CardContent, cardContent, type Disclosure } from "./cards";
import { groupBy, required } from "./collections";
import { boundsOf, bracket, type Curve, corners, curvesThrough } from "./geometry";
import { type Arrangement, place } from "./layout/merged";
import type { Box, Layout, Point } from "./layout/types";
import { CARD_WIDTH, HEADER_HEIGHT, ROW_HEIGHT } from "./metrics";
import {
  type EdgeType,
  type Id,
  isFlow,
  isInternal,
  type Link,
  type VisibleGraph,
  type VisibleObject,
} from "./model";

export interface Card extends Box, CardContent, VisibleObject {
  /** Whether two of its own columns are related. */
  hasInternal: boolean;
}

export interface Edge {
  /** The assets that it is drawn between: a column where its row shows, otherwise the object. */
  source: Id;
  target: Id;
  relations: GraphRelation[];
  type: EdgeType;
  line: "solid" | "dotted" | "dashed";
  arrow: boolean;
  /** A bracket between two rows of one card. */
  internal: boolean;
  curves: Curve[];
  bounds: Box;
}

export interface Scene {
  root: Card;
  cards: Map<Id, Card>;
  edges: Edge[];
  /** One edge for each pair of cards, for when rows are too small to see. */
  overview: Edge[];
  bounds: Box;
}

const STRONGEST_FIRST: EdgeType[] = ["source", "target", "foreign_key", "relation"];

/** Only the `traced` relations attach to a row that is merely revealed; the others stay on the header. */
export function buildScene(
  graph: VisibleGraph,
  arrangement: Arrangement,
  disclosure: Disclosure,
  traced: ReadonlySet<Id> = new Set(),
): Scene {
  const contents = new Map(
    [...graph.objects].map(([id, { object }]) => [id, cardContent(object, disclosure)]),
  );
  const layout = place(arrangement, (id) => required(contents, id).height);
  const withInternal = new Set(
    graph.links.filter((link) => isInternal(link.relation)).map((link) => link.relation.source_object_id),
  );

  const cards = new Map<Id, Card>();
  const ports = new Map<Id, Port>();
  for (const [id, node] of graph.objects) {
    const card = {
      ...node,
      ...required(contents, id),
      ...required(layout.boxes, id),
      hasInternal: withInternal.has(id),
    };
    cards.set(id, card);
    ports.set(id, { id, card, y: card.y + HEADER_HEIGHT / 2 });
    card.rows.forEach((column, index) => {
      ports.set(column.id, { id: column.id, card, y: card.y + card.rowsTop + (index + 0.5) * ROW_HEIGHT });
    });
  }

  const header: PortOf = (_relation, object) => required(ports, object);
  const row: PortOf = (relation, object, column) => {
    const port = column === null ? undefined : ports.get(column);
    return port && (port.card.expanded || traced.has(relation.id)) ? port : required(ports, object);
  };
  const edges = connect(graph.links, row, layout);
  const overview = ports.size === cards.size ? edges : connect(graph.links, header, layout);
  const bounds = boundsOf([...cards.values(), ...overview.map((edge) => edge.bounds)].flatMap(corners));
  return { root: required(cards, graph.root), cards, edges, overview, bounds };
}

/** Where edges attach: a card's header or one of its rows. */
interface Port {
  id: Id;
  card: Card;
  y: number;
}

type PortOf = (relation: GraphRelation, object: Id, column: Id | null) => Port;

function connect(links: Link[], portOf: PortOf, layout: Layout): Edge[] {
  const attached = links.map((link) => {
    const from = portOf(link.relation, link.relation.source_object_id, link.relation.source_column_id);
    const to = portOf(link.relation, link.relation.target_object_id, link.relation.target_column_id);
    // An undirected relation runs rightward, so that it shares an edge with the flows beside it.
    return link.type === "relation" && from.card.x > to.card.x
      ? { link, from: to, to: from }
      : { link, from, to };
  });
  const edges: Edge[] = [];
  for (const group of groupBy(attached, ({ from, to }) => `${from.id} ${to.id}`).values()) {
    const [first] = group;
    if (!first) continue;
    const { from, to } = first;
    const internal = from.card === to.card;
    if (internal && (from === to || from.id === from.card.object.id || to.id === to.card.object.id)) continue;
    const relations = group.map(({ link }) => link.relation);
    const type = STRONGEST_FIRST.find((each) => group.some(({ link }) => link.type === each)) ?? "relation";
    const curves = internal ? bracket(rightOf(from), rightOf(to)) : curvesThrough(route(from, to, layout));
    edges.push({
      source: from.id,
      target: to.id,
      relations,
      type,
      line: internal ? "dashed" : lineOf(relations),
      arrow: type !== "relation",
      internal,
      curves,
      bounds: boundsOf(curves.flat()),
    });
  }
  return edges;
}

function lineOf(relations: GraphRelation[]): Edge["line"] {
  const flows = relations.filter(isFlow);
  if (flows.length === 0) return "dashed";
  return flows.some((relation) => relation.effect === "direct") ? "solid" : "dotted";
}

const rightOf = (port: Port): Point => ({ x: port.card.x + port.card.width, y: port.y });

/** An edge that points back leaves on the left and arrives on the right, so it too stays between cards. */
function route(from: Port, to: Port, layout: Layout): Point[] {
  if (from.card.x > to.card.x) return route(to, from, layout).reverse();
  const lanes = layout.lanes(from.card.object.id, to.card.object.id);
  const along = lanes.flatMap((lane) => [lane, { x: lane.x + CARD_WIDTH, y: lane.y }]);
  return [rightOf(from), ...along, { x: to.card.x, y: to.y }];
}
