/** Which card an arrow key leads to. */
import type { Card, Scene } from "./scene";

export type Heading = "left" | "right" | "up" | "down";

/** Sideways, a connected card is preferred to a nearer one. */
export function cardToward(scene: Scene, from: Card, heading: Heading): Card | undefined {
  const ahead = {
    left: (card: Card) => card.x < from.x,
    right: (card: Card) => card.x > from.x,
    up: (card: Card) => card.x === from.x && card.y < from.y,
    down: (card: Card) => card.x === from.x && card.y > from.y,
  }[heading];
  const connected = new Set(
    scene.overview.flatMap((edge) => (edge.from === from ? edge.to : edge.to === from ? edge.from : [])),
  );
  const candidates = [...scene.cards.values()].filter(ahead);
  const linked = candidates.filter((card) => connected.has(card));
  const away = (card: Card, axis: "x" | "y") => Math.abs(card[axis] - from[axis]);
  return (linked.length ? linked : candidates).sort(
    (a, b) => away(a, "x") - away(b, "x") || away(a, "y") - away(b, "y"),
  )[0];
}
