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

const LINES = [
  ["solid", "values"],
  ["dotted", "indirect"],
  ["dashed", "key or join"],
] as const;

export function Legend() {
  return (
    <div className="floating legend">
      {LINES.map(([line, meaning]) => (
        <span key={line}>
          <Line type="relation" line={line} width={18} /> {meaning}
        </span>
      ))}
    </div>
  );
}
