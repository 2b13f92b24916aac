// Reads numbering.xml. A paragraph names a `w:num`, which names a `w:abstractNum` and may override its levels.
import { childOf, childrenOf, descendantsOf, type Element } from "../../archive/xml.ts";
import { type Level, type List, ListCounter, MAX_LEVELS, type Marker } from "../list-counter.ts";
import { shownIn } from "../symbols.ts";
import { integerAt, isOn, valueAt } from "./properties.ts";
import { fontOf } from "./run-format.ts";
import type { Style, Styles } from "./styles.ts";

interface StyledLevel extends Level {
  /** The paragraph style whose paragraphs are at this level. */
  styleId?: string;
}

interface StyledList extends List {
  levels: (StyledLevel | undefined)[];
}

export class Numbering {
  readonly #lists = new Map<string, StyledList>();
  readonly #counter = new ListCounter();

  constructor(root: Element | undefined, styles: Styles) {
    const nums = new Map(childrenOf(root, "w:num").map((num) => [num.attribs["w:numId"] ?? "", num]));
    const definitionOf = new Map([...nums].map(([id, num]) => [id, valueAt(num, "w:abstractNumId") ?? ""]));
    const definitions = new Map(
      childrenOf(root, "w:abstractNum").map((each) => [
        each.attribs["w:abstractNumId"] ?? "",
        { levels: levelsOf(childrenOf(each, "w:lvl")), listStyle: valueAt(each, "w:numStyleLink") },
      ]),
    );

    for (const [id, num] of nums) {
      // A definition may only point to a list style, whose own list has the levels.
      const named = definitionOf.get(id)!;
      const listStyle = definitions.get(named)?.listStyle;
      const definition = (listStyle && definitionOf.get(styles.get(listStyle).listId ?? "")) || named;
      this.#lists.set(id, overridden(num, definition, definitions.get(definition)?.levels ?? []));
    }
  }

  /** Counts a paragraph, and gives its marker if it is in a list. */
  next(properties: Element | undefined, style: Style): Marker | undefined {
    const id = valueAt(properties, "w:numPr", "w:numId") ?? style.listId;
    const list = id && id !== "0" ? this.#lists.get(id) : undefined;
    if (!list) return undefined;

    const linked = style.ids
      .map((styleId) => list.levels.findIndex((level) => level?.styleId === styleId))
      .find((depth) => depth >= 0);
    return this.#counter.next(list, integerAt(properties, "w:numPr", "w:ilvl") ?? style.listDepth ?? linked ?? 0);
  }
}

function overridden(num: Element, definition: string, inherited: StyledList["levels"]): StyledList {
  const list: StyledList = { definition, levels: [...inherited], restarts: new Map() };
  for (const override of childrenOf(num, "w:lvlOverride")) {
    const [depth, written] = [depthOf(override), childOf(override, "w:lvl")];
    if (depth === undefined) continue;

    const level = written ? levelOf(written) : list.levels[depth];
    const start = integerAt(override, "w:startOverride");
    list.levels[depth] = level && { ...level, start: start ?? level.start };
    if (start !== undefined) list.restarts.set(depth, start);
  }
  return list;
}

function levelsOf(written: readonly Element[]): StyledList["levels"] {
  return Array.from({ length: MAX_LEVELS }, (_, depth) => {
    const level = written.find((each) => depthOf(each) === depth);
    return level && levelOf(level);
  });
}

function depthOf({ attribs }: Element): number | undefined {
  return /^[0-8]$/.test(attribs["w:ilvl"] ?? "") ? Number(attribs["w:ilvl"]) : undefined;
}

function levelOf(level: Element): StyledLevel {
  // A custom format comes first, and is followed by a standard one for older programs.
  const format = valueAt(descendantsOf(level, "w:numFmt").at(-1)) ?? "decimal";
  const pattern = isOn(childOf(level, "w:rPr", "w:vanish")) ? "" : (valueAt(level, "w:lvlText") ?? "");
  return {
    format,
    pattern: format === "bullet" ? shownIn(fontOf(childOf(level, "w:rPr", "w:rFonts")), pattern) : pattern,
    start: integerAt(level, "w:start") ?? 0,
    restartsAfter: integerAt(level, "w:lvlRestart"),
    isLegal: isOn(childOf(level, "w:isLgl")),
    styleId: valueAt(level, "w:pStyle"),
  };
}
