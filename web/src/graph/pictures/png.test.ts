import { expect, test } from "vitest";
import { pngScale } from "./png";

test.each([
  [{ width: 1000, height: 500 }, 2],
  [{ width: 100, height: 327_670 }, 0.1],
  [{ width: 16_384, height: 16_384 }, 0.5],
])("%j is drawn at %d times its size", (size, scale) => {
  expect(pngScale(size)).toBeCloseTo(scale);
});
