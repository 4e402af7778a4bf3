import type { QueryOf } from "../../api/assets";
import type { Kind } from "../../api/types";
import { parseShared, type SharedState } from "../../dialogs/state";
import { flagOrNone, idOrNone, oneOrNone, type Search, textOrNone } from "../../ui/address";
import { ALL_KINDS } from "../../ui/icons";
import type { Sorting } from "../../ui/SortHeader";

export const PAGE = 50;
const SORTS = ["name", "kind", "connection", "schema", "object", "data_type"] as const;
export type CatalogSort = (typeof SORTS)[number];

export interface CatalogState extends SharedState, Sorting<CatalogSort> {
  /** By default Objects. */
  tab?: "attributes";
  q?: string;
  kind?: Kind;
  connection?: string;
  schema?: string;
  lineage?: "with" | "without";
  page?: number;
}

export const parseCatalog = (search: Search): CatalogState => ({
  ...parseShared(search),
  tab: oneOrNone(search.tab, ["attributes"] as const),
  q: textOrNone(search.q),
  kind: oneOrNone(search.kind, ALL_KINDS),
  connection: textOrNone(search.connection),
  schema: textOrNone(search.schema),
  lineage: oneOrNone(search.lineage, ["with", "without"] as const),
  sort: oneOrNone(search.sort, SORTS),
  descending: flagOrNone(search.descending),
  page: idOrNone(search.page),
});

export const NO_FILTERS: CatalogState = {
  q: undefined,
  kind: undefined,
  connection: undefined,
  schema: undefined,
  lineage: undefined,
};

export const isFiltered = (state: CatalogState): boolean =>
  Object.keys(NO_FILTERS).some((key) => state[key as keyof CatalogState] !== undefined);

export const requestOf = (state: CatalogState): QueryOf<"/api/v1/catalog"> => ({
  of: state.tab ?? "objects",
  q: state.q,
  kind: state.kind && [state.kind],
  connection: state.connection,
  schema: state.schema,
  has_lineage: state.lineage && state.lineage === "with",
  sort: state.sort,
  descending: state.descending,
  limit: PAGE,
  offset: ((state.page ?? 1) - 1) * PAGE,
  as_of: state.asOf,
});
