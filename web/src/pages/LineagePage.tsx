import { useQuery } from "@tanstack/react-query";
import { Navigate, useParams } from "@tanstack/react-router";
import { neighbourhoodQuery } from "../api/queries";
import { Explorer } from "../explorer/Explorer";
import { lineageOf } from "../explorer/view";
import { Loaded, NotFound } from "../ui/states";

export function LineagePage() {
  const { assetId } = useParams({ from: "/app/lineage/$assetId" });
  return Number.isSafeInteger(assetId) ? <Lineage id={assetId} /> : <NotFound />;
}

function Lineage({ id }: { id: number }) {
  return (
    <Loaded query={useQuery(neighbourhoodQuery(id))} what="lineage">
      {(data) =>
        data.root_id === id ? (
          <Explorer key={id} data={data} />
        ) : (
          <Navigate {...lineageOf(data.root_id, id)} replace />
        )
      }
    </Loaded>
  );
}
