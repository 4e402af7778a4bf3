import { Tag } from "../ui/Tag";
import type { Layer } from "./queries";
import { LAYERS } from "./words";

export function LayerTag({ layer }: { layer: Layer }) {
  return <Tag tint={LAYERS[layer].tint}>{LAYERS[layer].label}</Tag>;
}
