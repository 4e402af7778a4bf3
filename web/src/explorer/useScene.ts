import { useQuery } from "@tanstack/react-query";
import { useCallback, useMemo, useState } from "react";
import { impactQuery } from "../api/queries";
import { arrangeGraph } from "../graph/arrangement";
import { applyFilters, isolate } from "../graph/filters";
import { highlightOf, tracerFor } from "../graph/highlight";
import type { Id, LoadedGraph } from "../graph/model";
import { buildScene } from "../graph/scene";
import type { Selection } from "./selection";
import { FIRST_IMPACT_DEPTH, filtersOf, type View } from "./view";

/** Runs the pipeline, repeating only the stages whose input has changed. */
export function useScene(graph: LoadedGraph, view: View, { asset, edge }: Selection) {
  const { hide, hideConnections, hideSchemas, indirect, open, all, shut } = view;
  const filtered = useMemo(
    () => applyFilters(graph, filtersOf({ hide, hideConnections, hideSchemas, indirect })),
    [graph, hide, hideConnections, hideSchemas, indirect],
  );
  const tracer = useMemo(() => tracerFor(filtered), [filtered]);

  const showsImpact = view.tab === "impact" && !view.closed;
  const { data: impact } = useQuery({
    ...impactQuery(asset.id, view.depth ?? FIRST_IMPACT_DEPTH),
    enabled: showsImpact,
  });
  const path = useMemo(
    () =>
      asset.column && filtered.objects.has(asset.object.id) ? tracer.column(asset.id, asset.object.id) : null,
    [tracer, filtered, asset],
  );
  const affected = useMemo(() => {
    if (!showsImpact || !impact) return null;
    const followed = new Set(impact.relations.map((relation) => relation.id));
    const relations = graph.relations.filter((relation) => followed.has(relation.id));
    return highlightOf(relations, [
      asset.id,
      asset.object.id,
      ...impact.nodes.flatMap((node) => [node.id, node.object_id]),
    ]);
  }, [showsImpact, impact, graph, asset]);
  const picked = useMemo(() => {
    const between = edge && tracer.between(edge.source, edge.target);
    return between?.relations.size ? between : null;
  }, [edge, tracer]);
  const trail = affected ?? path;
  const pinned = picked ?? trail;

  const isolated = view.only ? trail : null;
  const visible = useMemo(() => (isolated ? isolate(filtered, isolated) : filtered), [filtered, isolated]);
  const arrangement = useMemo(() => arrangeGraph(visible), [visible]);

  const [finds, setFinds] = useState<ReadonlyMap<Id, string>>(new Map());
  const [unabridged, setUnabridged] = useState<ReadonlySet<Id>>(new Set());
  const scene = useMemo(() => {
    // The rows of a pinned column's path stay while one of its edges is read, so that nothing jumps.
    const shown = [path, picked].filter((each) => each !== null);
    const revealed = new Set(shown.flatMap((each) => [...each.assets]));
    const traced = new Set(shown.flatMap((each) => [...each.relations]));
    const expanded = new Set(all ? [...visible.objects.keys()].filter((id) => !shut?.includes(id)) : open);
    return buildScene(visible, arrangement, { expanded, finds, unabridged, revealed }, traced);
  }, [visible, arrangement, open, all, shut, finds, unabridged, path, picked]);

  return {
    scene,
    tracer,
    trail,
    pinned,
    finds,
    find: useCallback((id: Id, text: string) => setFinds((before) => new Map(before).set(id, text)), []),
    listAll: useCallback((id: Id) => setUnabridged((before) => new Set(before).add(id)), []),
  };
}
