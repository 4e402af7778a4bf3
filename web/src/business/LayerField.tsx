import { NativeSelect } from "@mantine/core";
import type { AssetDetails } from "../api/types";
import { Refusal, useChange } from "../shell/dialogs";
import { LayerTag } from "./LayerTag";
import { useGoverns } from "./links";
import { assign, type Layer } from "./queries";
import { LAYER_CHOICES } from "./words";

/** For an asset whose kind has a layer. A column shows its parent's. */
export function LayerField({ asset: { id, layer, column, object_name } }: { asset: AssetDetails }) {
  const save = useChange((chosen: Layer | null) => assign({ ids: [id], layer: chosen }));
  if (!useGoverns() || column) {
    return (
      <span>
        {layer ? <LayerTag layer={layer} /> : <span className="muted">None</span>}
        {layer && column && <span className="muted"> from {object_name}</span>}
      </span>
    );
  }
  return (
    <>
      <NativeSelect
        size="xs"
        w={150}
        my={-5}
        aria-label="Layer"
        data={[{ value: "", label: "None" }, ...LAYER_CHOICES]}
        value={(save.isPending ? save.variables : layer) ?? ""}
        onChange={({ target }) => save.mutate((target.value as Layer) || null)}
      />
      <Refusal error={save.error} />
    </>
  );
}
