import type { Span } from "../../domain/document.ts";
import { Draft } from "../draft.ts";
import type { LineJoiner } from "./hyphens.ts";
import type { Paragraph } from "./paragraphs.ts";
import { cellsOf, textOfRow } from "./rows.ts";

/** Writes paragraphs, and the scanned pages among them, with a form feed for each page that is turned. */
export class PageWriter {
  readonly draft = new Draft();
  readonly references: Span[] = [];
  readonly #joiner: LineJoiner;
  readonly #scans: [page: number, text: string][];
  #page = 1;

  constructor(joiner: LineJoiner, scans: ReadonlyMap<number, string | undefined>) {
    this.#joiner = joiner;
    this.#scans = [...scans].flatMap(([page, text]) => (text ? [[page, text]] : []));
  }

  write({ role, lines }: Paragraph): void {
    this.#writeScansBefore(lines[0]!.page);
    this.draft.text += this.#turnTo(lines[0]!.page);

    if (role === "table") {
      this.draft.add(lines.map(({ row }) => cellsOf(row).map(textOfRow).join(" | ")).join("\n"), { kind: "table" });
    } else if (role === "heading") {
      const text = this.#joined(lines);
      const numbers = /^\d+(?:\.\d+)*/.exec(text)?.[0].split(".").length ?? 1;
      this.draft.heading(Math.min(6, numbers + 1), text);
    } else {
      const span = this.draft.add(this.#joined(lines));
      if (role === "reference") this.references.push(span);
    }
  }

  finish(): void {
    this.#writeScansBefore(Number.POSITIVE_INFINITY);
  }

  #writeScansBefore(next: number): void {
    while (this.#scans.length > 0 && this.#scans[0]![0] < next) {
      const [page, text] = this.#scans.shift()!;
      this.draft.text += this.#turnTo(page);
      this.draft.paragraphs(text);
    }
  }

  #joined([first, ...rest]: Paragraph["lines"]): string {
    const parts = [first!.text];
    for (const { text, page } of rest) {
      const last = parts.pop()!;
      const { dropped, gap } = this.#joiner.between(last, text);

      // A word that is broken over two pages is on the first.
      const turn = this.#turnTo(page);
      const next = !turn ? gap + text : gap ? turn + text : text.replace(/ |$/, turn);
      parts.push(last.slice(0, last.length - dropped), next);
    }
    return parts.join("");
  }

  #turnTo(page: number): string {
    const turns = Math.max(0, page - this.#page);
    this.#page += turns;
    return "\f".repeat(turns);
  }
}
