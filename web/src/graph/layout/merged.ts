/**
 * The merged layout draws each node once: layers, lanes for long edges, and barycentre sweeps.
 * Order is settled apart from heights, so that expanding a card never reshuffles the others.
 */
import { required } from "../collections";
import { CARD_GAP, CARD_WIDTH, LANE_GAP, LAYER_GAP } from "../metrics";
import type { Id } from "../model";
import { type Arc, assignLayers } from "./layers";
import type { Box, Layout } from "./types";

/** A place in a layer: a node, or a lane that long edges pass along. */
interface Slot {
  node: Id | null;
  layer: number;
  order: number;
  left: Slot[];
  right: Slot[];
}

export interface Arrangement {
  layers: Slot[][];
  nodes: Map<Id, Slot>;
  /** All long edges that leave a node share its lanes, which keeps a hub to one trunk. */
  trunks: Map<Id, Slot[]>;
}

const ORDER_SWEEPS = 4;
const PLACE_SWEEPS = 6;
/** Straight trunks read better than centred cards, so lanes pull harder. */
const LANE_WEIGHT = 2;

export function arrange(ids: readonly Id[], arcs: readonly Arc[], root?: Id): Arrangement {
  const layerOf = assignLayers(ids, arcs, root);
  const count = [...layerOf.values()].reduce((most, layer) => Math.max(most, layer + 1), 0);
  const layers: Slot[][] = Array.from({ length: count }, () => []);
  const addSlot = (node: Id | null, layer: number): Slot => {
    const slot = { node, layer, order: layers[layer]?.length ?? 0, left: [], right: [] };
    layers[layer]?.push(slot);
    return slot;
  };
  const join = (left: Slot, right: Slot) => {
    left.right.push(right);
    right.left.push(left);
  };

  const nodes = new Map(ids.map((id) => [id, addSlot(id, required(layerOf, id))]));
  const trunks = new Map<Id, Slot[]>(ids.map((id) => [id, []]));
  for (const { source, target } of arcs) {
    const pointsRight = required(layerOf, source) < required(layerOf, target);
    const from = required(nodes, pointsRight ? source : target);
    const to = required(nodes, pointsRight ? target : source);
    const trunk = required(trunks, pointsRight ? source : target);
    const crossed = to.layer - from.layer - 1;
    while (trunk.length < crossed) {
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
  return { layers, nodes, trunks };
}

/** Slots with no neighbour on that side keep their places; the others are sorted among themselves. */
function sortByNeighbours(layer: Slot[], side: "left" | "right"): void {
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

export function place({ layers, nodes, trunks }: Arrangement, heightOf: (id: Id) => number): Layout {
  const height = (slot: Slot) => (slot.node === null ? 0 : heightOf(slot.node));
  const offsets = layers.map((layer) => packedCentres(layer, height));
  const centres = offsets.map((layer) => layer.map((offset) => offset - (layer.at(-1) ?? 0) / 2));
  const centre = (slot: Slot) => centres[slot.layer]?.[slot.order] ?? 0;

  const settle = (index: number) => {
    const wishes = (layers[index] ?? []).map((slot) => {
      const neighbours = [...slot.left, ...slot.right];
      return {
        at: neighbours.length ? mean(neighbours, centre) : centre(slot),
        weight: slot.node === null ? LANE_WEIGHT : 1,
      };
    });
    centres[index] = nearestWithoutOverlap(wishes, offsets[index] ?? []);
  };
  for (let sweep = 0; sweep < PLACE_SWEEPS; sweep++) {
    for (let index = 0; index < layers.length; index++) settle(index);
    for (let index = layers.length - 1; index >= 0; index--) settle(index);
  }

  const corner = (slot: Slot) => ({
    x: slot.layer * (CARD_WIDTH + LAYER_GAP),
    y: Math.round(centre(slot) - height(slot) / 2),
  });
  const boxes = new Map<Id, Box>();
  for (const [id, slot] of nodes) boxes.set(id, { ...corner(slot), width: CARD_WIDTH, height: height(slot) });
  return {
    boxes,
    lanes: (left, right) =>
      required(trunks, left)
        .slice(0, required(nodes, right).layer - required(nodes, left).layer - 1)
        .map(corner),
  };
}

/** Each slot's centre when the layer is packed as tightly as it may be. */
function packedCentres(layer: Slot[], height: (slot: Slot) => number): number[] {
  let offset = 0;
  return layer.map((slot, index) => {
    const above = layer[index - 1];
    if (above) {
      const gap = above.node === null && slot.node === null ? LANE_GAP : CARD_GAP;
      offset += (height(above) + height(slot)) / 2 + gap;
    }
    return offset;
  });
}

/** The least-squares positions that keep the order and the packed distances (pool adjacent violators). */
function nearestWithoutOverlap(wishes: { at: number; weight: number }[], offsets: number[]): number[] {
  const pools: { sum: number; weight: number; size: number }[] = [];
  wishes.forEach(({ at, weight }, index) => {
    const pool = { sum: (at - (offsets[index] ?? 0)) * weight, weight, size: 1 };
    for (
      let last = pools.at(-1);
      last && last.sum / last.weight > pool.sum / pool.weight;
      last = pools.at(-1)
    ) {
      pool.sum += last.sum;
      pool.weight += last.weight;
      pool.size += last.size;
      pools.pop();
    }
    pools.push(pool);
  });
  return pools
    .flatMap((pool) => Array<number>(pool.size).fill(pool.sum / pool.weight))
    .map((shift, index) => shift + (offsets[index] ?? 0));
}

function mean<T>(items: T[], value: (item: T) => number): number {
  return items.reduce((sum, item) => sum + value(item), 0) / items.length;
}
