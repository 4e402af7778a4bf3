import { Button, type ButtonProps, Checkbox, Group, Popover, Stack } from "@mantine/core";
import { Funnel } from "lucide-react";
import { schemaKey } from "../graph/filters";
import type { EdgeType, LoadedGraph } from "../graph/model";
import { Line } from "./Legend";
import { useView, useViewActions } from "./useView";
import { EDGE_TYPES, toggled } from "./view";

const TYPE_LABELS: Record<EdgeType, string> = {
  source: "Source",
  target: "Target",
  relation: "Relation",
  foreign_key: "Foreign Key",
};

export function FilterMenu({ graph, button }: { graph: LoadedGraph; button: ButtonProps }) {
  const view = useView();
  const { set } = useViewActions();
  const narrows = Boolean(view.hide || view.hideConnections || view.hideSchemas) || view.indirect === false;
  const objects = [...graph.objects.values()];
  const places = [
    { title: "Connections", key: "hideConnections", names: objects.map((object) => object.connection) },
    { title: "Schemas", key: "hideSchemas", names: objects.map(schemaKey) },
  ] as const;

  return (
    <Popover position="bottom-end" width={260} shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <Button
          {...button}
          {...(narrows && { variant: "light", color: "green", c: "var(--green)" })}
          leftSection={<Funnel size={14} fill={narrows ? "currentColor" : "none"} />}
        >
          {narrows ? "Filtered" : "Filter"}
        </Button>
      </Popover.Target>
      <Popover.Dropdown mah="75vh" style={{ overflowY: "auto" }}>
        <Stack gap={9}>
          <h2 className="eyebrow">Type</h2>
          {EDGE_TYPES.map((type) => (
            <Group key={type} justify="space-between">
              <Checkbox
                size="xs"
                label={TYPE_LABELS[type]}
                checked={!view.hide?.includes(type)}
                onChange={() => set({ hide: toggled(view.hide, type) })}
              />
              <Line type={type} line={type === "source" || type === "target" ? "solid" : "dashed"} />
            </Group>
          ))}
          <Group justify="space-between">
            <Checkbox
              size="xs"
              label="Indirect relations"
              checked={view.indirect !== false}
              onChange={() => set({ indirect: view.indirect === false ? undefined : false })}
            />
            <Line type="target" line="dotted" />
          </Group>
          {places.map(({ title, key, names }) => (
            <Stack key={key} gap={9} mt={6}>
              <h2 className="eyebrow">{title}</h2>
              {[...new Set(names)].sort().map((name) => (
                <Checkbox
                  key={name}
                  size="xs"
                  label={name}
                  checked={!view[key]?.includes(name)}
                  onChange={() => set({ [key]: toggled(view[key], name) })}
                />
              ))}
            </Stack>
          ))}
          <Button
            variant="default"
            size="xs"
            mt={6}
            onClick={() => set({ hide: [], hideConnections: [], hideSchemas: [], indirect: undefined })}
          >
            Reset all filters
          </Button>
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
