/** The loaded graph: what the server sent, indexed. The first stage of graph > filters > layout > scene. */
import type { Column, GraphObject, GraphRelation, Neighbourhood } from "../api/types";

export type Id = number;

export interface LoadedGraph {
  root: Id;
  objects: Map<Id, GraphObject>;
  columns: Map<Id, { column: Column; owner: GraphObject }>;
  relations: GraphRelation[];
}

/** What colours an edge. Flows are `source` upstream of the root and `target` downstream of it. */
export type EdgeType = "source" | "target" | "foreign_key" | "relation";
export type Side = "root" | "upstream" | "downstream" | "beside";

export interface Link {
  relation: GraphRelation;
  type: EdgeType;
}

export interface VisibleObject {
  object: GraphObject;
  side: Side;
  /** Set where the walk upstream ended because no source is known, rather than at a limit or a filter. */
  beginning: "certain" | "unknown" | null;
}

/** What is left of a loaded graph after the filters. */
export interface VisibleGraph {
  root: Id;
  objects: Map<Id, VisibleObject>;
  links: Link[];
}

export function loadGraph(data: Neighbourhood): LoadedGraph {
  const columns: LoadedGraph["columns"] = new Map();
  for (const owner of data.objects) {
    for (const column of owner.columns) columns.set(column.id, { column, owner });
  }
  const objects = new Map(data.objects.map((object) => [object.id, object]));
  return { root: data.root_id, objects, columns, relations: data.relations };
}

export const sourceOf = (relation: GraphRelation): Id =>
  relation.source_column_id ?? relation.source_object_id;
export const targetOf = (relation: GraphRelation): Id =>
  relation.target_column_id ?? relation.target_object_id;

export const isFlow = ({ type }: Pick<GraphRelation, "type">): boolean =>
  type === "derived_from" || type === "copied_from" || type === "transformed_by";

/** Whether its known sources may not be all of them. */
export const isDoubtful = (object: GraphObject): boolean => object.problems > 0 || !object.declared;

export const isInternal = (relation: GraphRelation): boolean =>
  relation.source_object_id === relation.target_object_id;

/** Whether a relation runs between two assets, each a column or a whole object. */
export function runsBetween(relation: GraphRelation, source: Id, target: Id): boolean {
  const runs = (from: Id, to: Id) =>
    (relation.source_object_id === from || relation.source_column_id === from) &&
    (relation.target_object_id === to || relation.target_column_id === to);
  return runs(source, target) || (relation.type === "related" && runs(target, source));
}
