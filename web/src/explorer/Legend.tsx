import type { EdgeType } from "../graph/model";
import { DASHES } from "../graph/paint";
import type { Edge } from "../graph/scene";

export function Line({ type, line, width = 40 }: { type: EdgeType; line: Edge["line"]; width?: number }) {
  return (
    <svg width={width} height={10} color={`var(--edge-${type})`} aria-hidden="true">
      <path
        d={`M0 5H${width}`}
        stroke="currentColor"
        strokeWidth={1.5}
        strokeDasharray={DASHES[line].join(" ")}
      />
      {type !== "relation" && <path d={`M${width} 5l-8 -4v8Z`} fill="currentColor" />}
    </svg>
  );
}

type Entry = [EdgeType, Edge["line"], string];

const ROOTED: Entry[] = [
  ["source", "solid", "source"],
  ["target", "solid", "target"],
];
const ROOTLESS: Entry[] = [["target", "solid", "flow"]];
const OTHERS: Entry[] = [
  ["target", "dotted", "indirect"],
  ["foreign_key", "dashed", "foreign key"],
  ["relation", "dashed", "relation"],
];

export function Legend({ rooted }: { rooted: boolean }) {
  return (
    <div className="floating legend">
      {[...(rooted ? ROOTED : ROOTLESS), ...OTHERS].map(([type, line, meaning]) => (
        <span key={meaning}>
          <Line type={type} line={line} width={24} /> {meaning}
        </span>
      ))}
    </div>
  );
}
