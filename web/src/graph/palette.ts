/** The theme's colours, for what CSS does not draw. */
import type { Kind } from "../api/types";
import type { Edge } from "./scene";

const TOKENS = [
  "edge-source",
  "edge-target",
  "edge-foreign_key",
  "edge-relation",
  "canvas",
  "surface",
  "line",
  "border",
  "text",
  "muted",
  "font",
  "lit",
  "lit-text",
  "lit-wash",
  "doubt",
  "teal",
  "violet",
  "rose",
  "green",
] as const;

type Token = (typeof TOKENS)[number];
export type Palette = Record<Token, string>;

export function readPalette(): Palette {
  const style = getComputedStyle(document.documentElement);
  return Object.fromEntries(TOKENS.map((name) => [name, style.getPropertyValue(`--${name}`)])) as Palette;
}

export const colourOf = (edge: Edge, palette: Palette): string =>
  palette[`edge-${edge.internal ? "relation" : edge.type}`];

type KindTint = "teal" | "violet" | "green" | "rose" | "lit-text" | "muted";

export const PROCESS_KINDS: Kind[] = ["pipeline", "procedure", "function", "trigger", "macro", "script"];

const KINDS_BY_TINT: [KindTint, Kind[]][] = [
  ["teal", ["table"]],
  ["violet", ["view"]],
  ["green", ["file", "topic", "stage"]],
  ["rose", ["dataset_table", "report", "dashboard", "model"]],
  ["lit-text", PROCESS_KINDS],
];
const TINTS = new Map(KINDS_BY_TINT.flatMap(([tint, kinds]) => kinds.map((kind) => [kind, tint] as const)));

export const tintOf = (kind: Kind): KindTint => TINTS.get(kind) ?? "muted";
