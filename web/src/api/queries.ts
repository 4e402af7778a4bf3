import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, SESSION_KEY, unwrap } from "./client";

export const sessionQuery = queryOptions({
  queryKey: SESSION_KEY,
  queryFn: async () => {
    const call = api.GET("/api/v1/session");
    return (await call).response.status === 401 ? null : unwrap(call);
  },
});

export const summaryQuery = queryOptions({
  queryKey: ["summary"],
  queryFn: () => unwrap(api.GET("/api/v1/summary")),
});

export const searchQuery = (q: string) =>
  queryOptions({
    queryKey: ["search", q],
    queryFn: () => unwrap(api.GET("/api/v1/search", { params: { query: { q } } })),
    enabled: q !== "",
    placeholderData: keepPreviousData,
  });

export const assetQuery = (asset_id: number) =>
  queryOptions({
    queryKey: ["asset", asset_id],
    queryFn: () => unwrap(api.GET("/api/v1/assets/{asset_id}", { params: { path: { asset_id } } })),
  });

export const neighbourhoodQuery = (asset_id: number) =>
  queryOptions({
    queryKey: ["neighbourhood", asset_id],
    queryFn: () =>
      unwrap(api.GET("/api/v1/lineage/neighbourhood/{asset_id}", { params: { path: { asset_id } } })),
  });

export const impactQuery = (node_id: number, depth: number) =>
  queryOptions({
    queryKey: ["impact", node_id, depth],
    queryFn: () =>
      unwrap(
        api.GET("/api/v1/lineage/impact/{node_id}", { params: { path: { node_id }, query: { depth } } }),
      ),
  });

export const evidenceQuery = (target_id: number, source_id?: number) =>
  queryOptions({
    queryKey: ["evidence", target_id, source_id],
    queryFn: () =>
      unwrap(api.GET("/api/v1/lineage/evidence", { params: { query: { target_id, source_id } } })),
  });
