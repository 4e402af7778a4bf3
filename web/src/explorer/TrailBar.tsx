import { Switch } from "@mantine/core";
import { X } from "lucide-react";
import { IconButton } from "../ui/IconButton";
import type { Asset } from "./selection";
import { useView, useViewActions } from "./useView";

/** Says what is lit. In a wide graph most of it is off the screen, so the rest can be hidden. */
export function TrailBar({ asset }: { asset: Asset }) {
  const { tab, closed, only } = useView();
  const { set, select } = useViewActions();
  const impact = tab === "impact" && !closed;
  return (
    <div className="floating trail-bar">
      <span className="clip">
        <span className="muted">{impact ? "Impact of" : "Path of"}</span>{" "}
        {asset.column?.name ?? asset.object.name}
      </span>
      <Switch
        size="xs"
        label="Hide the rest"
        checked={only === true}
        onChange={() => set({ only: only ? undefined : true })}
      />
      <IconButton
        icon={X}
        label="Stop tracing"
        onClick={() => select(asset.object.id, { only: undefined, closed, tab: impact ? undefined : tab })}
      />
    </div>
  );
}
