import { useQuery } from "@tanstack/react-query";
import { FileCode } from "lucide-react";
import { evidenceQuery } from "../api/queries";
import type { Asset } from "../explorer/selection";
import { Loaded, Message } from "../ui/states";
import { counted } from "../ui/words";
import { Statements } from "./Statements";

export function SqlTab({ asset }: { asset: Asset }) {
  return (
    <Loaded query={useQuery(evidenceQuery(asset.id))} what="SQL">
      {({ statements, statements_omitted }) =>
        statements.length === 0 ? (
          <Message icon={FileCode} title="No SQL">
            No statement that was read defines it or writes to it.
          </Message>
        ) : (
          <>
            <Statements statements={statements} mark={asset.column !== null} />
            {statements_omitted > 0 && (
              <p className="muted">And {counted(statements_omitted, "more statement")}.</p>
            )}
          </>
        )
      }
    </Loaded>
  );
}
