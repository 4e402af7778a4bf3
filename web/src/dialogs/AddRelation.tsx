import { Code, Text } from "@mantine/core";
import type { AssetDetails } from "../api/types";

/** Opened by "Add a relation" in a column's menu. `asset` is that column. */
export function AddRelation({ asset }: { asset: AssetDetails }) {
  return (
    <Text size="sm">
      An admin adds a relation with <Code>POST /api/v1/lineage/edges</Code>. Give {asset.object_id} as the id
      of this end, and name {asset.name} in <Code>column_mappings</Code>.
    </Text>
  );
}
