import type { SourceType } from "../../domain/source.ts";

export type MemosSettings = object;

export function memosType(_settings: MemosSettings): SourceType {
  return { name: "memos", locate: () => undefined, open: () => Promise.reject(new Error()) };
}
