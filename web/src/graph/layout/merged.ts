/** The merged layout draws each node once: layers, lanes for long edges, and barycentre sweeps. */
import { mean, required } from "../collections";
import { type Id, isFlow, isInternal, type VisibleGraph } from "../model";
import { type Arc, assignLayers } from "./layers";
import { besideRoot, byName, keysFirst } from "./order";
import type { Arrangement, Plan, Slot } from "./types";

interface SidedSlot extends Slot {
  left: Slot[];
  right: Slot[];
}

const ORDER_SWEEPS = 4;
/** Lanes grow as nodes times layers. Past this many, the longest edges pass beneath the cards instead. */
const MOST_LANES = 30_000;

export function planMerged(graph: VisibleGraph): Plan {
  const { root } = graph;
  const ids = byName(graph).sort((a, b) => Number(b === root) - Number(a === root));
  return {
    stands: new Map([...graph.objects].map(([node, { side }]) => [node, { node, side, twin: null }])),
    wires: graph.links.map((link) => ({
      link,
      from: link.relation.source_object_id,
      to: link.relation.target_object_id,
    })),
    arrangement: arrange(ids, arcsOf(graph), root),
  };
}

/** The arcs that decide layers, and the other pairs of nodes that have an edge between them. */
function arcsOf(graph: VisibleGraph): { layering: Arc[]; others: Arc[] } {
  const [layering, others]: [Arc[], Arc[]] = [[], []];
  const targets = new Map([...graph.objects.keys()].map((id) => [id, new Set<Id>()]));
  const linked = new Set<Id>();
  const joined = (source: Id, target: Id) => required(targets, source).has(target);
  const add = (source: Id, target: Id, arcs = layering) => {
    if (joined(source, target)) return;
    required(targets, source).add(target);
    linked.add(source).add(target);
    arcs.push({ source, target });
  };
  const between = graph.links.map((link) => link.relation).filter((relation) => !isInternal(relation));
  for (const flow of between.filter(isFlow)) add(flow.source_object_id, flow.target_object_id);
  // Keys and joins must not bend the flows: they only place a node that nothing else has placed.
  for (const relation of between.filter((each) => !isFlow(each)).sort(keysFirst)) {
    const { source_object_id: source, target_object_id: target } = relation;
    if (joined(source, target) || joined(target, source)) continue;
    if (graph.root === null) {
      add(source, target, linked.has(source) && linked.has(target) ? others : layering);
      continue;
    }
    const { other, onRight } = besideRoot(graph, relation);
    if (onRight) add(graph.root, other);
    else add(other, graph.root);
  }
  return { layering, others };
}

function arrange(
  ids: readonly Id[],
  { layering, others }: ReturnType<typeof arcsOf>,
  root: Id | null,
): Arrangement {
  const linked = new Set([root, ...layering.flatMap((arc) => [arc.source, arc.target])]);
  const placed = ids.filter((id) => linked.has(id));
  const layerOf = assignLayers(placed, layering, root);
  const count = [...layerOf.values()].reduce((most, layer) => Math.max(most, layer + 1), 0);
  const layers: SidedSlot[][] = Array.from({ length: count }, () => []);
  const addSlot = (node: Id | null, layer: number): SidedSlot => {
    const slot = { node, layer, order: layers[layer]?.length ?? 0, neighbours: [], left: [], right: [] };
    layers[layer]?.push(slot);
    return slot;
  };
  const join = (left: SidedSlot, right: SidedSlot) => {
    left.right.push(right);
    left.neighbours.push(right);
    right.left.push(left);
    right.neighbours.push(left);
  };

  const nodes = new Map(placed.map((id) => [id, addSlot(id, required(layerOf, id))]));
  const trunks = new Map<Id, SidedSlot[]>(placed.map((id) => [id, []]));
  const spans = [...layering, ...others].map(({ source, target }) => {
    const [left, right] =
      required(layerOf, source) < required(layerOf, target) ? [source, target] : [target, source];
    const [from, to] = [required(nodes, left), required(nodes, right)];
    return { from, to, trunk: required(trunks, left), crossed: to.layer - from.layer - 1 };
  });
  let lanes = 0;
  for (const { from, to, trunk, crossed } of spans.sort((a, b) => a.crossed - b.crossed)) {
    if (from.layer === to.layer) continue;
    lanes += Math.max(0, crossed - trunk.length);
    while (lanes <= MOST_LANES && trunk.length < crossed) {
      const lane = addSlot(null, from.layer + trunk.length + 1);
      join(trunk.at(-1) ?? from, lane);
      trunk.push(lane);
    }
    join(trunk[crossed - 1] ?? from, to);
  }

  for (let sweep = 0; sweep < ORDER_SWEEPS; sweep++) {
    for (const layer of layers.toReversed()) sortByNeighbours(layer, "right");
    for (const layer of layers) sortByNeighbours(layer, "left");
  }
  return { layers, nodes, trunks, loose: ids.filter((id) => !linked.has(id)) };
}

/** Slots with no neighbour on that side keep their places; the others are sorted among themselves. */
function sortByNeighbours(layer: SidedSlot[], side: "left" | "right"): void {
  const movable = layer.filter((slot) => slot[side].length > 0);
  const places = movable.map((slot) => slot.order);
  movable
    .map((slot) => ({ slot, centre: mean(slot[side], (neighbour) => neighbour.order) }))
    .sort((a, b) => a.centre - b.centre)
    .forEach(({ slot }, index) => {
      slot.order = places[index] ?? 0;
      layer[slot.order] = slot;
    });
}
