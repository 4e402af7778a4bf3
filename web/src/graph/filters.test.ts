import { expect, test } from "vitest";
import { isolate } from "./filters";
import { tracerFor } from "./highlight";
import { sample } from "./testing";

const shop = sample(
  "orders",
  [
    "raw.amount > staged.amount",
    "staged.amount > orders.amount",
    "orders.amount > revenue.total",
    "orders.status ~ open",
    "open.n > board.n",
    "customers.id key orders.customer_id",
    "regions.id key customers.region_id",
    "orders.day = calendar.day",
  ],
  { staged: { schema: "staging" } },
);
const shown = (filters) => shop.names(shop.visible(filters).objects.keys()).join(" ");

test("keys and joins are shown one hop out and never walked through", () => {
  expect(shown({})).toBe("board calendar customers open orders raw revenue staged");
});

test.each([
  [{ hiddenTypes: ["source"] }, "board calendar customers open orders revenue"],
  [{ hiddenTypes: ["target"] }, "calendar customers orders raw staged"],
  [{ hiddenTypes: ["relation", "foreign_key"] }, "board open orders raw revenue staged"],
  [{ indirect: false }, "calendar customers orders raw revenue staged"],
  [{ hiddenSchemas: ["default:staging"] }, "board calendar customers open orders revenue"],
  [{ hiddenConnections: ["default"] }, "orders"],
])("%j takes along all that is reached only through what it hides", (filters, expected) => {
  expect(shown(filters)).toBe(expected);
});

test("flows are sources before the root and targets after it, even in a cycle", () => {
  const loop = sample("a", ["a.x > b.x", "b.x > a.x"]);
  expect(loop.visible().links.map((link) => link.type)).toEqual(["target", "source"]);
});

test("a lineage begins for certain only at a defined object with no problem and nothing cut off", () => {
  const graph = sample("mart", ["clean > mart", "broken > mart", "undefined > mart", "cut > mart"], {
    broken: { problems: 1 },
    undefined: { declared: false },
    cut: { more_upstream: true },
  });
  const beginnings = [...graph.visible().objects.values()].map((each) => [each.object.name, each.beginning]);
  expect(Object.fromEntries(beginnings)).toEqual({
    mart: null,
    clean: "certain",
    broken: "unknown",
    undefined: "unknown",
    cut: null,
  });
});

test("hiding its sources does not make an object a beginning", () => {
  expect(shop.visible({ hiddenTypes: ["source"] }).objects.get(shop.id("orders")).beginning).toBeNull();
});

test("isolating a column's path keeps its objects and the root", () => {
  const path = tracerFor(shop.visible()).column(shop.id("open.n"), shop.id("open"));
  const only = isolate(shop.visible(), path);
  expect(shop.names(only.objects.keys())).toEqual(["board", "open", "orders"]);
  expect(only.links).toHaveLength(2);
});
