import type { GraphObject } from "../api/types";

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** `group_by` reads as `group by`. */
export const spaced = (word: string): string => word.replaceAll("_", " ");

export const placeOf = (object: Pick<GraphObject, "connection" | "database" | "schema">): string =>
  [object.connection, object.database, object.schema].filter(Boolean).join(" › ");

export const fileAndLine = (file: string | null, line: number | null): string =>
  [file, line].filter((part) => part !== null).join(":");
