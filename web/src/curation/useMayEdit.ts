import { type Role, useRole } from "../shell/useRole";
import { useAsOf } from "../ui/address";

/** Nobody edits the past. */
export function useMayEdit(least: Role = "editor"): boolean {
  const [allowed, asOf] = [useRole(least), useAsOf()];
  return allowed && asOf === undefined;
}
