import { describe, expect, test } from "vitest";
import { cardsInView, fitted, opening, windowOf } from "./camera";
import { around, overlaps, pointAt } from "./geometry";
import { tracerFor } from "./highlight";
import { cardAt, edgeAt } from "./hit";
import { cardToward } from "./neighbours";
import { sample } from "./testing";

const drawn = (graph, edges) => edges.map((e) => `${graph.name(e.source)} ${e.line} ${graph.name(e.target)}`);
const pair = sample("b", ["a.x > b.x", "a.y > b.y", "a.z ~ b"]);
const SCREEN = { width: 1000, height: 800 };

test("cards whose names differ only past the cut keep their ends", () => {
  const [status, solved] = ["int_helpdesk__ticket_status", "int_helpdesk__ticket_solved"];
  const graph = sample("mart_helpdesk__ticket_metrics", [
    `${status} > mart_helpdesk__ticket_metrics`,
    `${solved} > ${status}`,
  ]);
  const keeping = [...graph.scene().cards.values()].filter((card) => card.keepsEnd);
  expect(keeping.map((card) => card.object.name).sort()).toEqual([solved, status]);
});

describe("edges", () => {
  test("attach to a row where it shows, and otherwise merge on the header", () => {
    expect(drawn(pair, pair.scene().edges)).toEqual(["a solid b"]);
    expect(drawn(pair, pair.scene(["a"]).edges)).toEqual(["a.x solid b", "a.y solid b", "a.z dotted b"]);
    const open = pair.scene(["a", "b"]);
    expect(drawn(pair, open.edges)).toEqual(["a.x solid b.x", "a.y solid b.y", "a.z dotted b"]);
    expect(drawn(pair, open.overview)).toEqual(["a solid b"]);
  });

  test("a join shares the edge of a flow, whichever way it is stored", () => {
    const graph = sample("b", ["a.x > b.x", "b.id = a.id"]);
    expect(drawn(graph, graph.scene().edges)).toEqual(["a solid b"]);
    expect(tracerFor(graph.visible()).between(graph.id("a"), graph.id("b")).relations.size).toBe(2);
  });

  test("a collapsed card reveals just the traced column", () => {
    const path = tracerFor(pair.visible()).column(pair.id("b.y"), pair.id("b"));
    const scene = pair.scene([], { revealed: path.assets }, path.relations);
    expect(scene.cards.get(pair.id("a")).rows.map((row) => row.name)).toEqual(["y"]);
    expect(drawn(pair, scene.edges)).toEqual(["a solid b", "a.y solid b.y"]);
  });

  test("a relation inside one object is a marker when collapsed and a bracket when expanded", () => {
    const graph = sample("t", ["t.net > t.gross", "t.id = t.parent"]);
    expect(graph.scene()).toMatchObject({ edges: [], root: { hasInternal: true } });
    expect(graph.scene(["t"]).edges).toMatchObject([
      { internal: true, arrow: true },
      { internal: true, arrow: false },
    ]);
  });

  test("are found under the pointer, and not beside it", () => {
    const scene = pair.scene(["a", "b"]);
    for (const edge of scene.edges) expect(edgeAt(scene.edges, pointAt(edge.curves[0], 0.05), 6)).toBe(edge);
    expect(edgeAt(scene.edges, { x: 300, y: scene.bounds.y - 20 }, 6)).toBeUndefined();
  });
});

test("a long card lists its first columns, and finds the others", () => {
  const wide = sample(
    "t",
    Array.from({ length: 50 }, (_, n) => `t.c${n} > u.c`),
  );
  expect(wide.scene(["t"]).root).toMatchObject({ hasFind: true, omitted: 20 });
  const found = wide.scene(["t"], { finds: new Map([[wide.id("t"), " C49"]]) }).root;
  expect(found).toMatchObject({ rows: [{ name: "c49" }], omitted: 0 });
});

describe("the merged layout", () => {
  function tangle(seed, objects, relations) {
    let state = seed;
    const pick = (count) => {
      state = (state * 48271) % 2147483647;
      return state % count;
    };
    const end = () => `t${pick(objects)}.c${pick(4)}`;
    return sample("t0", [
      "t0.c0 > t1.c0",
      ...Array.from({ length: relations }, () => `${end()} ${">>>~="[pick(5)]} ${end()}`),
    ]);
  }

  test.each([1, 2, 3, 4, 5, 6, 7, 8])(
    "keeps cards apart and edges out of them, with cycles (seed %i)",
    (seed) => {
      const scene = tangle(seed, 25, 70).scene(["t0", "t1"]);
      const cards = [...scene.cards.values()];
      expect(cards.length).toBeGreaterThan(10);
      for (const card of cards) expect(cards.filter((other) => overlaps(card, other))).toEqual([card]);
      const points = scene.edges.flatMap((edge) =>
        edge.curves.flatMap((c) => [0.1, 0.5, 0.9].map((t) => pointAt(c, t))),
      );
      expect(points.filter((point) => cardAt(scene, point))).toEqual([]);
    },
  );

  test("puts sources left and targets right, each next to what it feeds", () => {
    const graph = sample("root", ["a > b", "b > root", "near > root", "root > c", "c key root"]);
    const scene = graph.scene();
    const layers = ["a", "b", "near", "root", "c"].map((name) => scene.cards.get(graph.id(name)).x / 360);
    expect(layers).toEqual([0, 1, 1, 2, 3]);
  });

  test("uncrosses edges", () => {
    const graph = sample("root", ["a > z", "b > y", "y > root", "z > root"]);
    const { cards } = graph.scene();
    const above = (one, other) => cards.get(graph.id(one)).y < cards.get(graph.id(other)).y;
    expect(above("a", "b")).toBe(above("z", "y"));
  });

  test("takes a chain deeper than the call stack", () => {
    const chain = sample(
      "t0",
      Array.from({ length: 15_000 }, (_, n) => `t${n} > t${n + 1}`),
    );
    expect(chain.scene().cards.get(chain.id("t15000")).x).toBe(15_000 * 360);
  }, 60_000);
});

describe("the camera", () => {
  const hub = sample(
    "hub",
    Array.from({ length: 500 }, (_, n) => `hub > v${n}`),
  );
  const scene = hub.scene();

  test("opens a large graph on its root, at a readable zoom, with few DOM cards", () => {
    const camera = opening(scene, SCREEN);
    expect(camera.k).toBeGreaterThan(0.7);
    expect(overlaps(windowOf(camera, SCREEN), around(scene.root, 0))).toBe(true);
    expect(cardsInView(scene, camera, SCREEN)).toContain(scene.root);
    expect(cardsInView(scene, camera, SCREEN).length).toBeLessThan(25);
    expect(cardsInView(scene, fitted(scene.bounds, SCREEN), SCREEN)).toEqual([]);
  });

  test("arrow keys lead along edges and within a layer", () => {
    const next = cardToward(scene, scene.root, "right");
    expect(cardToward(scene, next, "left")).toBe(scene.root);
    expect(cardToward(scene, cardToward(scene, next, "down"), "up")).toBe(next);
    expect(cardToward(scene, scene.root, "left")).toBeUndefined();
  });
});
