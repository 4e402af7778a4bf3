import type { Id, Link, Side } from "../model";

/** Names a card. A node's first full copy has the node's own id; any other is negative. */
export type Key = number;

/** One appearance of a node. */
export interface Stand {
  node: Id;
  side: Side;
  /** Set on a tile: the full copy that it stands in for. */
  twin: Key | null;
}

/** A link, between the two cards that it is drawn at. */
export interface Wire {
  link: Link;
  from: Key;
  to: Key;
}

/** Past this many cards, few are ever seen together, and further sweeps cost more than they show. */
export const LARGE = 2000;

/** A place in a layer: a card, or a lane that long edges pass along. */
export interface Slot {
  node: Key | null;
  layer: number;
  order: number;
  left: Slot[];
  right: Slot[];
  /** Working space for ordering and placing: where it is, or would like to be. */
  centre: number;
}

export interface Arrangement {
  layers: Slot[][];
  nodes: Map<Key, Slot>;
  /** All long edges that leave a card share its lanes, which keeps a hub to one trunk. */
  trunks: Map<Slot, Slot[]>;
  /** Cards with no edges. */
  loose: Key[];
}

/** What a layout decides before any card's height is known. */
export interface Plan {
  stands: Map<Key, Stand>;
  wires: Wire[];
  arrangement: Arrangement;
}

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** What any layout gives the scene. */
export interface Layout {
  boxes: Map<Key, Box>;
  /** The left end of each lane that an edge between two nodes passes along, from left to right. */
  lanes(left: Key, right: Key): Point[];
}

export const slotAt = (node: Key | null, layer: number, order: number): Slot => ({
  node,
  layer,
  order,
  left: [],
  right: [],
  centre: 0,
});

export function join(left: Slot, right: Slot): void {
  left.right.push(right);
  right.left.push(left);
}
