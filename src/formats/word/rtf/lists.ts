// Most programs write each item's number beside it, in `\listtext`. For those that do not, the list table is counted.
import { type Level, type List, MAX_LEVELS } from "../list-counter.ts";
import type { HeaderTables } from "./header-tables.ts";
import { childGroup, type Group, groupsIn, valueIn } from "./parse-rtf.ts";

/** The format of each `\levelnfc`. The others are counted in digits. */
const FORMATS: Record<number, string> = {
  1: "upperRoman",
  2: "lowerRoman",
  3: "upperLetter",
  4: "lowerLetter",
  5: "ordinal",
  6: "cardinalText",
  7: "ordinalText",
  22: "decimalZero",
  23: "bullet",
  255: "none",
};

/** The lists by the numbers that `\ls` names them with. */
export function listsOf(root: Group, tables: HeaderTables): Map<number | undefined, List> {
  const definitions = new Map(
    groupsIn(childGroup(root, "listtable"), "list").map((list) => [
      valueIn(list, "listid"),
      groupsIn(list, "listlevel").map((level) => levelOf(level, tables)),
    ]),
  );

  const overrides = groupsIn(childGroup(root, "listoverridetable"), "listoverride");
  return new Map(
    overrides.map((override) => {
      const id = valueIn(override, "listid");
      const restarts = groupsIn(override, "lfolevel").flatMap((level, depth): [number, number][] => {
        const start = valueIn(level, "levelstartat");
        return start === undefined ? [] : [[depth, start]];
      });
      const levels = definitions.get(id)?.slice(0, MAX_LEVELS) ?? [];
      return [valueIn(override, "ls"), { definition: String(id), levels, restarts: new Map(restarts) }];
    }),
  );
}

/** A level's text opens with its length, and has the characters 0 to 8 where the counts go. */
function levelOf(level: Group, tables: HeaderTables): Level {
  const written = tables.textOf(childGroup(level, "leveltext")).slice(1).replace(/;$/, "");
  return {
    pattern: Array.from(written, (each) => (each < "\t" ? `%${each.charCodeAt(0) + 1}` : each)).join(""),
    format: FORMATS[valueIn(level, "levelnfc") ?? 0] ?? "decimal",
    start: valueIn(level, "levelstartat") ?? 1,
    restartsAfter: valueIn(level, "levelnorestart") ? 0 : undefined,
    isLegal: Boolean(valueIn(level, "levellegal")),
  };
}
