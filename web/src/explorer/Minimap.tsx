import { type PointerEvent, useCallback } from "react";
import { centredOn, fitted, toGraph, windowOf } from "../graph/camera";
import type { Highlight } from "../graph/highlight";
import type { Box } from "../graph/layout/types";
import type { Scene } from "../graph/scene";
import { type Draw, useCanvas } from "./useCanvas";
import type { Viewport } from "./viewport";

const SIZE = { width: 168, height: 108 };

export function Minimap({
  viewport,
  scene,
  highlight,
}: {
  viewport: Viewport;
  scene: Scene;
  highlight: Highlight | null;
}) {
  const draw: Draw = useCallback(
    (context, palette) => {
      const { x, y, k } = fitted(scene.bounds, SIZE, 8);
      const small = (box: Box) =>
        [box.x * k + x, box.y * k + y, Math.max(2, box.width * k), Math.max(1, box.height * k)] as const;
      context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
      context.clearRect(0, 0, SIZE.width, SIZE.height);
      for (const card of scene.cards.values()) {
        const lit = highlight ? highlight.assets.has(card.object.id) : card === scene.root;
        context.fillStyle = lit ? palette.lit : palette.border;
        context.fillRect(...small(card));
      }
      const view = small(windowOf(viewport.camera, viewport.size));
      context.fillStyle = context.strokeStyle = palette.lit;
      context.globalAlpha = 0.06;
      context.fillRect(...view);
      context.globalAlpha = 0.6;
      context.strokeRect(...view);
      context.globalAlpha = 1;
    },
    [viewport, scene, highlight],
  );
  const look = ({ buttons, nativeEvent }: PointerEvent) => {
    if (buttons !== 1) return;
    const point = toGraph(fitted(scene.bounds, SIZE, 8), { x: nativeEvent.offsetX, y: nativeEvent.offsetY });
    viewport.moveTo(centredOn(point, viewport.camera.k, viewport.size));
  };
  return (
    <div className="floating minimap">
      <canvas
        ref={useCanvas(viewport, draw)}
        style={SIZE}
        role="img"
        aria-label="Minimap"
        onPointerDown={look}
        onPointerMove={look}
      />
    </div>
  );
}
