import { select } from "d3-selection";
import { zoom, zoomIdentity } from "d3-zoom";
import { type RefObject, useLayoutEffect, useState } from "react";
import { type Camera, MAX_ZOOM, MIN_ZOOM, type Size } from "../graph/camera";

/** The camera lives outside React, so that a pan repaints without rendering. */
export class Viewport {
  camera: Camera = { x: 0, y: 0, k: 1 };
  size: Size = { width: 0, height: 0 };
  private element: HTMLElement | null = null;
  private readonly listeners = new Set<() => void>();
  private readonly gestures = zoom<HTMLElement, unknown>()
    .scaleExtent([MIN_ZOOM, MAX_ZOOM])
    .clickDistance(4)
    .filter((event) => event.type === "wheel" || (!event.button && !event.target.closest("input")))
    .on("zoom", ({ transform }) => {
      this.camera = transform;
      this.notify();
    });

  attach(element: HTMLElement): () => void {
    const measure = () => {
      this.size = { width: element.clientWidth, height: element.clientHeight };
      this.notify();
    };
    const observer = new ResizeObserver(measure);
    this.element = element;
    select(element).call(this.gestures).on("dblclick.zoom", null);
    observer.observe(element);
    measure();
    return () => {
      observer.disconnect();
      select(element).on(".zoom", null);
    };
  }

  subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  moveTo({ x, y, k }: Camera): void {
    if (this.element) this.gestures.transform(select(this.element), zoomIdentity.translate(x, y).scale(k));
  }

  /** In screen pixels. */
  panBy(dx: number, dy: number): void {
    this.moveTo({ k: this.camera.k, x: this.camera.x + dx, y: this.camera.y + dy });
  }

  zoomBy(factor: number): void {
    if (this.element) this.gestures.scaleBy(select(this.element), factor);
  }

  private notify(): void {
    for (const listener of this.listeners) listener();
  }
}

export function useViewport(surface: RefObject<HTMLElement | null>): Viewport {
  const [viewport] = useState(() => new Viewport());
  useLayoutEffect(
    () => (surface.current ? viewport.attach(surface.current) : undefined),
    [viewport, surface],
  );
  return viewport;
}
