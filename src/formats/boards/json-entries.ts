// Reads the JSON of a board, in which any field may be missing or of the wrong type.

export type Entry = Record<string, unknown>;

export const isEntry = (value: unknown): value is Entry =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const entriesIn = (list: unknown): Entry[] => (Array.isArray(list) ? list.filter(isEntry) : []);

export const stringIn = (value: unknown): string => (typeof value === "string" ? value : "");

export const numberIn = (value: unknown): number => (typeof value === "number" ? value : 0);
