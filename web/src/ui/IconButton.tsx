import { ActionIcon, type FloatingPosition, Tooltip } from "@mantine/core";
import type { LucideIcon } from "lucide-react";

interface Props {
  icon: LucideIcon;
  label: string;
  onClick: () => void;
  tip?: FloatingPosition;
}

export function IconButton({ icon: Icon, label, onClick, tip = "bottom" }: Props) {
  return (
    <Tooltip label={label} position={tip}>
      <ActionIcon variant="subtle" color="gray" c="dimmed" size={30} aria-label={label} onClick={onClick}>
        <Icon size={16} aria-hidden />
      </ActionIcon>
    </Tooltip>
  );
}
