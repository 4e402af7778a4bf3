/** Draws a scene's edges, and the cards that have no DOM element, on a canvas. */
import { type Camera, DETAIL_ZOOM, type Size, windowOf } from "./camera";
import { overlaps } from "./geometry";
import type { Highlight } from "./highlight";
import { HEADER_HEIGHT } from "./metrics";
import type { EdgeType, Id } from "./model";
import type { Card, Edge, Scene } from "./scene";

export type Palette = Record<EdgeType | "lit" | "card" | "border" | "text" | "doubt" | "font", string>;

export interface Frame {
  scene: Scene;
  camera: Camera;
  size: Size;
  pixelRatio: number;
  palette: Palette;
  highlight: Highlight | null;
  hovered: Edge | null;
  /** Cards that the DOM draws. */
  skip: ReadonlySet<Id>;
}

const FADED = 0.16;
/** Past this many edges in view, they are hairlines: anything thicker strokes several times slower. */
const CROWD = 400;
const LABEL_ZOOM = 0.2;
export const DASHES: Record<Edge["line"], number[]> = { solid: [], dotted: [2, 4], dashed: [7, 4] };

export const edgesAtZoom = (scene: Scene, k: number): Edge[] =>
  k < DETAIL_ZOOM ? scene.overview : scene.edges;

export const isLit = (edge: Edge, highlight: Highlight | null): boolean =>
  highlight !== null && edge.relations.some((relation) => highlight.relations.has(relation.id));

export function paint(context: CanvasRenderingContext2D, frame: Frame): void {
  const { camera, pixelRatio, palette, highlight } = frame;
  const scale = camera.k * pixelRatio;
  context.resetTransform();
  context.clearRect(0, 0, context.canvas.width, context.canvas.height);
  context.setTransform(scale, 0, 0, scale, camera.x * pixelRatio, camera.y * pixelRatio);

  const view = windowOf(camera, frame.size);
  const edges = edgesAtZoom(frame.scene, camera.k).filter((edge) => overlaps(edge.bounds, view));
  const lit = new Set(edges.filter((edge) => isLit(edge, highlight)));
  const widthFor = (count: number, pixels: number) => (count > CROWD ? 1 / scale : pixels / camera.k);
  const detailed = camera.k >= LABEL_ZOOM;

  // Faded edges are opaque and washed out together, so that a shared trunk is no darker than one edge.
  context.lineWidth = widthFor(edges.length, 1.25);
  for (const edge of edges) {
    if (!lit.has(edge)) strokeEdge(context, edge, palette[edge.internal ? "relation" : edge.type], detailed);
  }
  if (highlight) {
    context.save();
    context.globalCompositeOperation = "destination-out";
    context.globalAlpha = 1 - FADED;
    context.fillRect(view.x, view.y, view.width, view.height);
    context.restore();
  }
  context.lineWidth = widthFor(lit.size, 1.75);
  for (const edge of lit) strokeEdge(context, edge, palette.lit, detailed);
  if (frame.hovered) {
    context.lineWidth = 3 / camera.k;
    strokeEdge(context, frame.hovered, palette.lit, detailed);
  }

  context.setLineDash([]);
  context.lineWidth = 1 / scale;
  context.font = `600 ${Math.min(34, 11 / camera.k)}px ${palette.font}`;
  context.textBaseline = "middle";
  for (const card of frame.scene.cards.values()) {
    if (!frame.skip.has(card.object.id) && overlaps(card, view)) paintCard(context, card, frame, detailed);
  }
  context.globalAlpha = 1;
}

function strokeEdge(context: CanvasRenderingContext2D, edge: Edge, colour: string, detailed: boolean): void {
  const [first] = edge.curves;
  const last = edge.curves.at(-1);
  if (!first || !last) return;
  context.strokeStyle = colour;
  if (detailed) context.setLineDash(DASHES[edge.line]);
  context.beginPath();
  context.moveTo(first[0].x, first[0].y);
  for (const [, leave, arrive, to] of edge.curves) {
    context.bezierCurveTo(leave.x, leave.y, arrive.x, arrive.y, to.x, to.y);
  }
  context.stroke();
  if (!edge.arrow || !detailed) return;

  const [, , arrive, tip] = last;
  const base = tip.x - 8 * Math.sign(tip.x - arrive.x);
  context.fillStyle = colour;
  context.beginPath();
  context.moveTo(tip.x, tip.y);
  context.lineTo(base, tip.y - 4);
  context.lineTo(base, tip.y + 4);
  context.fill();
}

function paintCard(context: CanvasRenderingContext2D, card: Card, frame: Frame, detailed: boolean): void {
  const { palette, highlight } = frame;
  const lit = highlight?.assets.has(card.object.id);
  const accent = lit || card.side === "root" ? palette.lit : card.hasBadges ? palette.doubt : null;
  context.globalAlpha = highlight && !lit ? 0.4 : 1;
  if (!detailed) {
    context.fillStyle = accent ?? palette.border;
    context.fillRect(card.x, card.y, card.width, card.height);
    return;
  }
  context.fillStyle = palette.card;
  context.strokeStyle = accent ?? palette.border;
  context.beginPath();
  context.roundRect(card.x, card.y, card.width, card.height, 8);
  context.fill();
  context.stroke();
  context.fillStyle = palette.text;
  context.fillText(
    shortened(context, card.object.name, card.width - 24),
    card.x + 12,
    card.y + HEADER_HEIGHT / 2,
  );
}

function shortened(context: CanvasRenderingContext2D, text: string, room: number): string {
  const { width } = context.measureText(text);
  return width <= room ? text : `${text.slice(0, Math.floor((text.length * room) / width) - 2)}…`;
}
