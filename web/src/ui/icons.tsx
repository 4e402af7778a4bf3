import {
  Binary,
  Boxes,
  Braces,
  Brain,
  Calendar,
  ChartColumn,
  Columns3,
  Database,
  Dot,
  Eye,
  FileCode,
  FileText,
  Hash,
  LayoutDashboard,
  type LucideIcon,
  Radio,
  SquareFunction,
  Table2,
  Tag as TagIcon,
  ToggleLeft,
  Type,
  Workflow,
  Zap,
} from "lucide-react";
import type { Kind } from "../api/types";
import { type Tint, tinted } from "./Tag";

const KINDS: Record<Kind, [LucideIcon, Tint]> = {
  space: [Boxes, "muted"],
  connection: [Database, "muted"],
  database: [Database, "muted"],
  schema: [Boxes, "muted"],
  table: [Table2, "teal"],
  view: [Eye, "violet"],
  file: [FileText, "green"],
  topic: [Radio, "green"],
  dataset_table: [Table2, "rose"],
  report: [ChartColumn, "rose"],
  dashboard: [LayoutDashboard, "rose"],
  model: [Brain, "rose"],
  stage: [Boxes, "green"],
  tag: [TagIcon, "muted"],
  pipeline: [Workflow, "lit-text"],
  procedure: [SquareFunction, "lit-text"],
  function: [SquareFunction, "lit-text"],
  trigger: [Zap, "lit-text"],
  macro: [Braces, "lit-text"],
  script: [FileCode, "lit-text"],
  column: [Columns3, "muted"],
  dataset_field: [Columns3, "muted"],
  sheet: [FileText, "muted"],
};

export function KindIcon({ kind, size = 28 }: { kind: Kind; size?: number }) {
  const [Icon, tint] = KINDS[kind];
  return (
    <span className="kind-icon tinted" style={{ ...tinted(tint), width: size, height: size }} title={kind}>
      <Icon size={Math.round(size * 0.56)} aria-hidden />
    </span>
  );
}

const TYPE_GLYPHS: [RegExp, LucideIcon][] = [
  [/json|struct|array|map|variant|object|\[\]/i, Braces],
  [/date|time|interval/i, Calendar],
  [/bool|^bit$/i, ToggleLeft],
  [/^(tiny|small|medium|big|huge|u)?int|num|dec|float|double|real|serial|money/i, Hash],
  [/char|text|string|uuid|clob/i, Type],
  [/binary|byte|blob/i, Binary],
];

export function TypeGlyph({ type }: { type: string | null }) {
  const Icon = TYPE_GLYPHS.find(([pattern]) => pattern.test(type ?? ""))?.[1] ?? Dot;
  return <Icon size={12} className="muted" style={{ flex: "none" }} aria-hidden />;
}
