/** The state of the lineage screen. All of it lives in the URL, so that any view can be shared. */
import { linkOptions } from "@tanstack/react-router";
import { type Filters, NO_FILTERS } from "../graph/filters";
import type { EdgeType, Id } from "../graph/model";

export const TABS = ["overview", "columns", "sql", "impact"] as const;
export type Tab = (typeof TABS)[number];
export const EDGE_TYPES: readonly EdgeType[] = ["source", "target", "relation", "foreign_key"];
export const FIRST_IMPACT_DEPTH = 10;
/** No walk is this deep: it meets the size limit first. */
export const EVERY_LEVEL = 1_000_000;

export interface View {
  /** The object or column in the panel, by default the root. A column's path is pinned. */
  select?: Id;
  /** The two ends of the edge in the panel, which comes before `select`. */
  from?: Id;
  to?: Id;
  tab?: Tab;
  /** Whether the panel is closed. */
  closed?: true;
  /** Expanded cards. */
  open?: Id[];
  /** After "Open all", every card is expanded but those in `shut`: a list of them all is too long for a URL. */
  all?: true;
  shut?: Id[];
  /** Whether objects off the pinned path, or outside the impact, are hidden rather than faded. */
  only?: true;
  /** How far impact is followed. */
  depth?: number;
  hide?: EdgeType[];
  hideConnections?: string[];
  hideSchemas?: string[];
  indirect?: false;
}

const isId = (value: unknown): value is Id => Number.isSafeInteger(value) && (value as number) > 0;
const isText = (value: unknown): value is string => typeof value === "string";
const isEdgeType = (value: unknown): value is EdgeType => EDGE_TYPES.includes(value as EdgeType);
const idOrNone = (value: unknown) => (isId(value) ? value : undefined);

function listOrNone<T>(value: unknown, accepts: (item: unknown) => item is T): T[] | undefined {
  const items = [value].flat().filter(accepts);
  return items.length ? items : undefined;
}

/** Whatever is malformed falls back to its default, and defaults stay out of the URL. */
export function parseView(search: Record<string, unknown>): View {
  return {
    select: idOrNone(search.select),
    from: idOrNone(search.from),
    to: idOrNone(search.to),
    tab: TABS.find((tab) => tab === search.tab && tab !== "overview"),
    closed: search.closed === true || undefined,
    open: listOrNone(search.open, isId),
    all: search.all === true || undefined,
    shut: listOrNone(search.shut, isId),
    only: search.only === true || undefined,
    depth: idOrNone(search.depth),
    hide: listOrNone(search.hide, isEdgeType),
    hideConnections: listOrNone(search.hideConnections, isText),
    hideSchemas: listOrNone(search.hideSchemas, isText),
    indirect: search.indirect === false ? false : undefined,
  };
}

export const filtersOf = (view: View): Filters => ({
  hiddenTypes: view.hide ?? NO_FILTERS.hiddenTypes,
  hiddenConnections: view.hideConnections ?? NO_FILTERS.hiddenConnections,
  hiddenSchemas: view.hideSchemas ?? NO_FILTERS.hiddenSchemas,
  indirect: view.indirect ?? NO_FILTERS.indirect,
});

export function toggled<T>(items: readonly T[] | undefined, item: T): T[] {
  return items?.includes(item) ? items.filter((each) => each !== item) : [...(items ?? []), item];
}

/** The address of an object's lineage, with one of its columns pinned if `select` is not the object. */
export const lineageOf = (object: Id, select: Id = object) =>
  linkOptions({
    to: "/lineage/$assetId",
    params: { assetId: object },
    search: select === object ? {} : { select },
  });
