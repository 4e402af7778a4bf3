import { Button, Divider } from "@mantine/core";
import { ChevronsDownUp, ChevronsUpDown, PanelRight } from "lucide-react";
import type { LoadedGraph } from "../graph/model";
import type { Scene } from "../graph/scene";
import { IconButton } from "../ui/IconButton";
import { placeOf } from "../ui/words";
import { FilterMenu } from "./FilterMenu";
import { useView, useViewActions } from "./useView";

export function Toolbar({ graph, scene }: { graph: LoadedGraph; scene: Scene }) {
  const view = useView();
  const { set } = useViewActions();
  const { object } = scene.root;
  const count = (side: string) => [...scene.cards.values()].filter((card) => card.side === side).length;
  const quiet = {
    variant: "subtle",
    color: "gray",
    c: "var(--text)",
    size: "compact-sm",
    fw: 500,
    h: 30,
  } as const;
  return (
    <div className="toolbar">
      <span className="muted clip">{placeOf(object)} ›</span>
      <h1 className="clip" title={object.name}>
        {object.name}
      </h1>
      <span className="toolbar-counts muted clip">
        {count("upstream")} upstream · {count("downstream")} downstream
        {count("beside") > 0 && ` · ${count("beside")} by key or join`}
      </span>
      <Button
        {...quiet}
        leftSection={<ChevronsUpDown size={14} />}
        onClick={() => set({ all: true, open: [], shut: [] })}
      >
        Open all
      </Button>
      <Button
        {...quiet}
        leftSection={<ChevronsDownUp size={14} />}
        onClick={() => set({ all: undefined, open: [], shut: [] })}
      >
        Close all
      </Button>
      <FilterMenu graph={graph} button={quiet} />
      <Divider orientation="vertical" my={12} color="var(--line)" />
      <IconButton
        icon={PanelRight}
        label={view.closed ? "Show the panel" : "Hide the panel"}
        onClick={() => set({ closed: view.closed ? undefined : true })}
      />
    </div>
  );
}
