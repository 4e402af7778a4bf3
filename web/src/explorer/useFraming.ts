import { type RefObject, useLayoutEffect, useRef, useState } from "react";
import { cardsInView, opening } from "../graph/camera";
import type { Id } from "../graph/model";
import type { Scene } from "../graph/scene";
import type { Viewport } from "./viewport";

/**
 * Opens on the root, and from then on holds one card still whenever the layout changes: the one
 * in `anchor`, which is the last that was touched, or else the root.
 */
export function useSteadyCamera(viewport: Viewport, scene: Scene, anchor: RefObject<Id | null>): void {
  const previous = useRef<Scene | null>(null);
  useLayoutEffect(() => {
    const before = previous.current;
    previous.current = scene;
    if (!before || before.cards.size !== scene.cards.size)
      return viewport.moveTo(opening(scene, viewport.size));
    const id = anchor.current ?? scene.root.object.id;
    const [was, is] = [before.cards.get(id) ?? before.root, scene.cards.get(id) ?? scene.root];
    viewport.panBy((was.x - is.x) * viewport.camera.k, (was.y - is.y) * viewport.camera.k);
  }, [viewport, scene, anchor]);
}

/** The cards that have DOM elements. It changes only when one comes into view or leaves it. */
export function useCardsInView(viewport: Viewport, scene: Scene): ReadonlySet<Id> {
  const [ids, setIds] = useState<ReadonlySet<Id>>(new Set());
  useLayoutEffect(() => {
    const update = () => {
      const now = cardsInView(scene, viewport.camera, viewport.size).map((card) => card.object.id);
      setIds((before) =>
        before.size === now.length && now.every((id) => before.has(id)) ? before : new Set(now),
      );
    };
    update();
    return viewport.subscribe(update);
  }, [viewport, scene]);
  return ids;
}
