/** Narrows a loaded graph. A node that is filtered out takes along all that is reached only through it. */
import type { GraphObject, GraphRelation } from "../api/types";
import { groupBy, reach, required } from "./collections";
import type { Highlight } from "./highlight";
import {
  type EdgeType,
  type Id,
  isDoubtful,
  isFlow,
  isInternal,
  type Link,
  type LoadedGraph,
  type Side,
  type VisibleGraph,
  type VisibleObject,
} from "./model";

export interface Filters {
  hiddenTypes: readonly EdgeType[];
  hiddenConnections: readonly string[];
  /** As `schemaKey` spells them. */
  hiddenSchemas: readonly string[];
  indirect: boolean;
}

export const NO_FILTERS: Filters = {
  hiddenTypes: [],
  hiddenConnections: [],
  hiddenSchemas: [],
  indirect: true,
};

export const schemaKey = (object: GraphObject): string =>
  `${object.connection}:${[object.database, object.schema].filter(Boolean).join(".")}`;

export function applyFilters(graph: LoadedGraph, filters: Filters): VisibleGraph {
  const shows = (type: EdgeType) => !filters.hiddenTypes.includes(type);
  const relations = allowedRelations(graph, filters);
  const flows = relations.filter(isFlow);
  const upstream = walk(graph.root, shows("source") ? flows : [], "target_object_id", "source_object_id");
  const downstream = walk(graph.root, shows("target") ? flows : [], "source_object_id", "target_object_id");

  const typeOf = (relation: GraphRelation): EdgeType | undefined => {
    const { source_object_id: source, target_object_id: target } = relation;
    if (isFlow(relation)) {
      if (isInternal(relation)) return upstream.has(source) || downstream.has(source) ? "target" : undefined;
      if (shows("source") && upstream.has(target) && source !== graph.root) return "source";
      if (downstream.has(source)) return "target";
      return shows("source") && upstream.has(target) ? "source" : undefined;
    }
    // Keys and joins are shown one hop out from the root, and never walked through.
    if (source !== graph.root && target !== graph.root) return undefined;
    if (relation.type === "foreign_key") return "foreign_key";
    return relation.type === "related" ? "relation" : undefined;
  };
  const sideOf = (id: Id): Side =>
    id === graph.root ? "root" : upstream.has(id) ? "upstream" : downstream.has(id) ? "downstream" : "beside";

  const links: Link[] = [];
  const ids = new Set([graph.root, ...upstream, ...downstream]);
  for (const relation of relations) {
    const type = typeOf(relation);
    if (!type || !shows(type)) continue;
    links.push({ relation, type });
    ids.add(relation.source_object_id).add(relation.target_object_id);
  }
  const fed = new Set(
    graph.relations.filter((each) => isFlow(each) && !isInternal(each)).map((each) => each.target_object_id),
  );
  const describe = (id: Id): VisibleObject => {
    const object = required(graph.objects, id);
    const begins = upstream.has(id) && !fed.has(id) && !object.more_upstream;
    const beginning = isDoubtful(object) || object.suspect ? "unknown" : "certain";
    return { object, side: sideOf(id), beginning: begins ? beginning : null };
  };
  return { root: graph.root, objects: new Map([...ids].map((id) => [id, describe(id)])), links };
}

/** Only the root and the objects that are lit. */
export function isolate(graph: VisibleGraph, lit: Highlight): VisibleGraph {
  const objects = new Map([...graph.objects].filter(([id]) => id === graph.root || lit.assets.has(id)));
  const links = graph.links.filter(
    ({ relation }) => objects.has(relation.source_object_id) && objects.has(relation.target_object_id),
  );
  return { root: graph.root, objects, links };
}

function allowedRelations(graph: LoadedGraph, filters: Filters): GraphRelation[] {
  const allowed = new Set([graph.root]);
  for (const object of graph.objects.values()) {
    const hidden =
      filters.hiddenConnections.includes(object.connection) ||
      filters.hiddenSchemas.includes(schemaKey(object));
    if (!hidden) allowed.add(object.id);
  }
  return graph.relations.filter(
    (relation) =>
      allowed.has(relation.source_object_id) &&
      allowed.has(relation.target_object_id) &&
      (filters.indirect || relation.effect === "direct" || !isFlow(relation)),
  );
}

type ObjectEnd = "source_object_id" | "target_object_id";

function walk(root: Id, flows: GraphRelation[], from: ObjectEnd, to: ObjectEnd): Set<Id> {
  const leaving = groupBy(flows, (relation) => relation[from]);
  return reach([root], (id) => leaving.get(id)?.map((relation) => relation[to]) ?? []);
}
