/** An edge's shape is a list of points, joined by cubic curves that leave and arrive level. */
import type { Box, Point } from "./layout/types";

export type Curve = readonly [from: Point, leave: Point, arrive: Point, to: Point];

export function curvesThrough(points: readonly Point[]): Curve[] {
  return points.slice(1).map((to, index) => {
    const from = points[index] ?? to;
    const middle = (from.x + to.x) / 2;
    return [from, { x: middle, y: from.y }, { x: middle, y: to.y }, to];
  });
}

/** Between two rows of one card, or two cards of one layer, bulging out to the right. */
export function bracket(from: Point, to: Point): Curve[] {
  const x = from.x + Math.min(56, 22 + Math.abs(to.y - from.y) / 8);
  return [[from, { x, y: from.y }, { x, y: to.y }, to]];
}

export function pointAt([a, b, c, d]: Curve, t: number): Point {
  const u = 1 - t;
  const blend = (axis: "x" | "y") =>
    u * u * u * a[axis] + 3 * u * u * t * b[axis] + 3 * u * t * t * c[axis] + t * t * t * d[axis];
  return { x: blend("x"), y: blend("y") };
}

/** Of points, or of boxes. */
export function boundsOf(things: readonly (Point & Partial<Box>)[]): Box {
  let left = Infinity;
  let top = Infinity;
  let right = -Infinity;
  let bottom = -Infinity;
  for (const { x, y, width = 0, height = 0 } of things) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export const overlaps = (a: Box, b: Box): boolean =>
  a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;

export const around = ({ x, y }: Point, radius: number): Box => ({
  x: x - radius,
  y: y - radius,
  width: 2 * radius,
  height: 2 * radius,
});

const CHORDS = 24;

export function distanceToCurve(point: Point, curve: Curve): number {
  let nearest = Infinity;
  let from = curve[0];
  for (let step = 1; step <= CHORDS; step++) {
    const to = pointAt(curve, step / CHORDS);
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const along = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy || 1);
    const t = Math.max(0, Math.min(1, along));
    nearest = Math.min(nearest, Math.hypot(from.x + t * dx - point.x, from.y + t * dy - point.y));
    from = to;
  }
  return nearest;
}
