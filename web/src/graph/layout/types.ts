import type { Id } from "../model";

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
  boxes: Map<Id, Box>;
  /** The left end of each lane that an edge between two nodes passes along, from left to right. */
  lanes(left: Id, right: Id): Point[];
}
