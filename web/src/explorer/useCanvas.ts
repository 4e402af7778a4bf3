import { useLayoutEffect, useRef } from "react";
import type { Size } from "../graph/camera";
import { type Palette, readPalette } from "../graph/palette";
import type { Viewport } from "./viewport";

export type Draw = (context: CanvasRenderingContext2D, palette: Palette, size: Size) => void;

/** Draws at once when `draw` changes, and at most once a frame when the camera or the theme does. */
export function useCanvas(viewport: Viewport, draw: Draw) {
  const ref = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const canvas = ref.current;
    const context = canvas?.getContext("2d");
    if (!canvas || !context) return;
    let palette = readPalette();
    let frame = 0;
    const render = () => {
      frame = 0;
      const size = { width: canvas.clientWidth, height: canvas.clientHeight };
      const [width, height] = [
        Math.round(size.width * devicePixelRatio),
        Math.round(size.height * devicePixelRatio),
      ];
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      draw(context, palette, size);
    };
    const schedule = () => {
      frame ||= requestAnimationFrame(render);
    };
    const theme = new MutationObserver(() => {
      palette = readPalette();
      schedule();
    });
    theme.observe(document.documentElement, { attributeFilter: ["data-mantine-color-scheme"] });
    const unsubscribe = viewport.subscribe(schedule);
    render();
    return () => {
      unsubscribe();
      theme.disconnect();
      cancelAnimationFrame(frame);
    };
  }, [viewport, draw]);
  return ref;
}
