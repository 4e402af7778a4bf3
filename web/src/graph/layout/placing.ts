/** Gives ordered layers their heights. Order is settled first, so that expanding a card never reshuffles the others. */
import { mean, required } from "../collections";
import { CARD_GAP, CARD_WIDTH, LANE_GAP, LAYER_GAP } from "../metrics";
import type { Arrangement, Box, Key, Layout, Slot } from "./types";

const PLACE_SWEEPS = 6;
/** Straight trunks read better than centred cards, so lanes pull harder. */
const LANE_WEIGHT = 2;
const PITCH = CARD_WIDTH + LAYER_GAP;

export function place({ layers, nodes, trunks, loose }: Arrangement, heightOf: (key: Key) => number): Layout {
  const height = (slot: Slot) => (slot.node === null ? 0 : heightOf(slot.node));
  const offsets = layers.map((layer) => packedCentres(layer, height));
  const centres = offsets.map((layer) => layer.map((offset) => offset - (layer.at(-1) ?? 0) / 2));
  const centre = (slot: Slot) => centres[slot.layer]?.[slot.order] ?? 0;

  const settle = (index: number) => {
    const wishes = (layers[index] ?? []).map((slot) => {
      return {
        at: slot.neighbours.length ? mean(slot.neighbours, centre) : centre(slot),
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
    x: slot.layer * PITCH,
    y: Math.round(centre(slot) - height(slot) / 2),
  });
  const boxes = new Map<Key, Box>();
  for (const [id, slot] of nodes) boxes.set(id, { ...corner(slot), width: CARD_WIDTH, height: height(slot) });
  shelve(loose, layers.length, heightOf, boxes);
  return {
    boxes,
    lanes: (left, right) => {
      const crossed = required(nodes, right).layer - required(nodes, left).layer - 1;
      const trunk = trunks.get(left) ?? [];
      return trunk.length < crossed ? [] : trunk.slice(0, crossed).map(corner);
    },
  };
}

/** Nodes with no edges go in rows beneath the others, where they would otherwise make one tall layer. */
function shelve(loose: Key[], layers: number, heightOf: (key: Key) => number, boxes: Map<Key, Box>): void {
  const across = Math.max(layers, Math.ceil(Math.sqrt(loose.length / 3)));
  let y = [...boxes.values()].reduce((lowest, box) => Math.max(lowest, box.y + box.height), 0) + 2 * CARD_GAP;
  for (let first = 0; first < loose.length; first += across) {
    const row = loose.slice(first, first + across);
    row.forEach((key, index) => {
      boxes.set(key, { x: index * PITCH, y, width: CARD_WIDTH, height: heightOf(key) });
    });
    y += Math.max(...row.map(heightOf)) + CARD_GAP;
  }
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
  const centres: number[] = [];
  for (const { sum, weight, size } of pools) {
    for (let n = 0; n < size; n++) centres.push(sum / weight + (offsets[centres.length] ?? 0));
  }
  return centres;
}
