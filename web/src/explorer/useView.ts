import { useNavigate, useSearch } from "@tanstack/react-router";
import { useMemo } from "react";
import type { Id } from "../graph/model";
import { parseView, toggled, type View } from "./view";

export const useView = (): View => useSearch({ from: "/app/lineage/$assetId" });

/** Changes within one lineage replace the history entry, so that Back returns to the lineage before. */
export function useViewActions() {
  const navigate = useNavigate({ from: "/lineage/$assetId" });
  return useMemo(() => {
    const change = (patch: (view: View) => View) =>
      navigate({ search: (view) => parseView({ ...view, ...patch(view) }), replace: true });
    const noEdge = { from: undefined, to: undefined };
    return {
      set: (patch: View) => change(() => patch),
      select: (select: Id, more: View = {}) =>
        change(() => ({ ...noEdge, select, closed: undefined, ...more })),
      selectEdge: (from: Id, to: Id, expand: Id[] = []) =>
        change((view) => ({
          from,
          to,
          closed: undefined,
          ...(view.all
            ? { shut: view.shut?.filter((id) => !expand.includes(id)) }
            : { open: [...new Set([...(view.open ?? []), ...expand])] }),
        })),
      leaveEdge: () => change(() => noEdge),
      closePanel: () => change(() => ({ ...noEdge, closed: true })),
      clearSelection: () => change(() => ({ ...noEdge, select: undefined, only: undefined })),
      toggleCard: (id: Id) =>
        change((view) => (view.all ? { shut: toggled(view.shut, id) } : { open: toggled(view.open, id) })),
    };
  }, [navigate]);
}
