import { childOf, childrenOf, descendantsOf, type Element } from "../../archive/xml.ts";
import { formatNumber } from "../../content/number-formats.ts";
import type { PackagePart } from "../../office/package.ts";
import { integerAt, valueAt } from "./properties.ts";

export type NoteKind = "footnote" | "endnote" | "comment";

const DEFAULT_FORMATS = { footnote: "decimal", endnote: "lowerRoman" };

/** A file's footnotes, endnotes and comments, and the numbers that the first two are shown with. */
export class NoteParts {
  readonly #notes = new Map<string, { element: Element; part: PackagePart }>();
  readonly #counts = { footnote: 0, endnote: 0 };
  /** The numbering properties of the whole file, and then those of each section. */
  readonly #defaults: Map<string, Element | undefined>;
  readonly #sections: Element[];
  #section = 0;

  constructor(main: PackagePart, settings: Element | undefined, body: Element) {
    this.#sections = descendantsOf(body, "w:sectPr");
    this.#defaults = new Map(["footnote", "endnote"].map((kind) => [kind, childOf(settings, `w:${kind}Pr`)]));

    for (const kind of ["footnote", "endnote", "comment"]) {
      const part = main.byType(`${kind}s`)[0];
      if (!part) continue;
      for (const element of childrenOf(part.root, `w:${kind}`))
        this.#notes.set(`${kind} ${element.attribs["w:id"]}`, { element, part });
    }
  }

  get sections(): readonly Element[] {
    return this.#sections;
  }

  /** A note and the part that it is in. Each is given once, so a note that refers to itself ends. */
  take(kind: NoteKind, id: string | undefined): { element: Element; part: PackagePart } | undefined {
    const note = this.#notes.get(`${kind} ${id}`);
    this.#notes.delete(`${kind} ${id}`);
    return note;
  }

  nextNumber(kind: "footnote" | "endnote"): string {
    const count = (integerAt(this.#property(kind, "w:numStart")) ?? 1) + this.#counts[kind]++;
    return formatNumber(count, valueAt(this.#property(kind, "w:numFmt")) ?? DEFAULT_FORMATS[kind]);
  }

  endSection(): void {
    this.#section++;
    for (const kind of ["footnote", "endnote"] as const)
      if (valueAt(this.#property(kind, "w:numRestart")) === "eachSect") this.#counts[kind] = 0;
  }

  #property(kind: NoteKind, name: string): Element | undefined {
    return childOf(this.#sections[this.#section], `w:${kind}Pr`, name) ?? childOf(this.#defaults.get(kind), name);
  }
}
