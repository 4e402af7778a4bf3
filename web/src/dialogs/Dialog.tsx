import { Modal } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  title: string;
  /** What it is about, after the title. */
  subject?: string;
  width: number;
  /** False while another dialog lies over it, so that Esc closes one at a time. */
  topmost?: boolean;
  onClose(): void;
  children: ReactNode;
}

export function Dialog({ title, subject, width, topmost = true, onClose, children }: Props) {
  return (
    <Modal.Root
      opened
      size={width}
      yOffset="7dvh"
      onClose={onClose}
      closeOnEscape={topmost}
      trapFocus={topmost}
    >
      <Modal.Overlay backgroundOpacity={0.4} />
      <Modal.Content className="dialog">
        <Modal.Header role="none">
          <Modal.Title className="clip">
            <strong>{title}</strong> <span className="muted">{subject}</span>
          </Modal.Title>
          <Modal.CloseButton aria-label="Close" />
        </Modal.Header>
        <Modal.Body className="dialog-body">{children}</Modal.Body>
      </Modal.Content>
    </Modal.Root>
  );
}
