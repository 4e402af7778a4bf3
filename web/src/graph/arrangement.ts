/** Turns a visible graph into the nodes and arcs that a layout orders. */
import { required } from "./collections";
import type { Arc } from "./layout/layers";
import { type Arrangement, arrange } from "./layout/merged";
import { isFlow, isInternal, type VisibleGraph } from "./model";

const byName = new Intl.Collator("en", { numeric: true }).compare;

export function arrangeGraph(graph: VisibleGraph): Arrangement {
  const arcs = new Map<string, Arc>();
  const between = graph.links.map((link) => link.relation).filter((relation) => !isInternal(relation));
  for (const { source_object_id: source, target_object_id: target } of between.filter(isFlow)) {
    arcs.set(`${source} ${target}`, { source, target });
  }
  // Keys and joins must not bend the flows: they follow the side that their object is already on.
  const keysFirst = ["foreign_key", "related"].flatMap((type) =>
    between.filter((each) => each.type === type),
  );
  for (const relation of keysFirst) {
    const other =
      relation.source_object_id === graph.root ? relation.target_object_id : relation.source_object_id;
    if (arcs.has(`${other} ${graph.root}`) || arcs.has(`${graph.root} ${other}`)) continue;
    const { side } = required(graph.objects, other);
    const references = relation.type === "foreign_key" && relation.target_object_id === other;
    const onRight = side === "downstream" || (side === "beside" && references);
    const arc = onRight ? { source: graph.root, target: other } : { source: other, target: graph.root };
    arcs.set(`${arc.source} ${arc.target}`, arc);
  }
  const ids = [...graph.objects.values()]
    .sort(
      (a, b) => Number(b.side === "root") - Number(a.side === "root") || byName(a.object.name, b.object.name),
    )
    .map(({ object }) => object.id);
  return arrange(ids, [...arcs.values()], graph.root);
}
