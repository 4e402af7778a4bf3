import type { Column, GraphObject } from "../api/types";
import { required } from "../graph/collections";
import type { Id, LoadedGraph } from "../graph/model";
import type { View } from "./view";

/** An object, or one of its columns. */
export interface Asset {
  id: Id;
  object: GraphObject;
  column: Column | null;
}

export interface Selection {
  asset: Asset;
  edge: { source: Id; target: Id } | null;
}

function findAsset(graph: LoadedGraph, id: Id | undefined): Asset | undefined {
  if (id === undefined) return undefined;
  const object = graph.objects.get(id);
  if (object) return { id, object, column: null };
  const found = graph.columns.get(id);
  return found && { id, object: found.owner, column: found.column };
}

/** An id that the graph no longer has, as in an old link, selects the root. */
export function selectionOf(graph: LoadedGraph, view: Pick<View, "select" | "from" | "to">): Selection {
  const root = { id: graph.root, object: required(graph.objects, graph.root), column: null };
  const { from: source, to: target } = view;
  return { asset: findAsset(graph, view.select) ?? root, edge: source && target ? { source, target } : null };
}
