import type { SourceType } from "../../domain/source.ts";

export type CaldavSettings = object;

export function caldavType(_settings: CaldavSettings): SourceType {
  return { name: "caldav", locate: () => undefined, open: () => Promise.reject(new Error()) };
}
