import { useQuery } from "@tanstack/react-query";
import { useParams, useSearch } from "@tanstack/react-router";
import { assetQuery } from "../../api/assets";
import { Loaded, NotFound } from "../../ui/states";
import { AssetFrame } from "./AssetFrame";
import { ColumnsTable } from "./ColumnsTable";
import { DependenciesTab } from "./DependenciesTab";
import { OverviewPage } from "./OverviewPage";
import { QualityTab } from "./QualityTab";

const CONTENTS = {
  overview: OverviewPage,
  columns: ColumnsTable,
  dependencies: DependenciesTab,
  quality: QualityTab,
};

export function AssetPage() {
  const { assetId } = useParams({ from: "/app/catalog/$assetId" });
  return Number.isSafeInteger(assetId) ? <Page key={assetId} id={assetId} /> : <NotFound />;
}

function Page({ id }: { id: number }) {
  const search = useSearch({ from: "/app/catalog/$assetId" });
  const query = useQuery(assetQuery(id, search.asOf));
  const tab = search.tab === "columns" && query.data?.column ? "overview" : (search.tab ?? "overview");
  const Content = CONTENTS[tab];
  return (
    <AssetFrame id={id} tab={tab}>
      <Loaded query={query} what="details">
        {(asset) => (
          <div className="asset-content">
            <Content asset={asset} />
          </div>
        )}
      </Loaded>
    </AssetFrame>
  );
}
