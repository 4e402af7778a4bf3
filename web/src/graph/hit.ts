/** Finds what is under the pointer, since a canvas cannot. */
import { around, boundsOf, distanceToCurve, overlaps } from "./geometry";
import type { Point } from "./layout/types";
import type { Card, Edge, Scene } from "./scene";

export function cardAt(scene: Scene, point: Point): Card | undefined {
  const spot = around(point, 0);
  return [...scene.cards.values()].find((card) => overlaps(card, spot));
}

/** The nearest edge within `radius`. A `preferred` edge wins over any other that is in reach. */
export function edgeAt(
  edges: readonly Edge[],
  point: Point,
  radius: number,
  preferred: (edge: Edge) => boolean = () => false,
): Edge | undefined {
  const spot = around(point, radius);
  let best: { edge: Edge; score: number } | undefined;
  for (const edge of edges) {
    if (!overlaps(edge.bounds, spot)) continue;
    for (const curve of edge.curves) {
      if (!overlaps(boundsOf(curve), spot)) continue;
      const distance = distanceToCurve(point, curve);
      const score = preferred(edge) ? distance - radius : distance;
      if (distance <= radius && (!best || score < best.score)) best = { edge, score };
    }
  }
  return best?.edge;
}
