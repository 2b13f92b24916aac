import { count, scopeFields, text } from "../../runtime/fields.ts";
import { defineOperation } from "../../runtime/operation.ts";
import { renderExcerpt } from "../../terminal/documents/excerpt.ts";
import { type Excerpt, readExcerpt } from "./excerpt.ts";
import { requireDocument } from "./find-document.ts";

export const read = defineOperation({
  name: "read",
  summary: "Print a span of a document with what surrounds it, or a page of a PDF",
  access: "read",
  input: () => ({
    document: text("DOCUMENT", "its id, path, title or DOI"),
    start: count("where the span starts, as a citation gives it (default 0)", { min: 0 }),
    end: count("where it ends (default: where it starts)", { min: 0 }),
    around: count("how many more characters to give on each side", { default: 1000, min: 0, max: 50_000 }),
    page: count("in place of a span, this whole page of a PDF, or this slide, chapter or cell"),
    ...scopeFields(),
  }),
  positionals: ["document"],
  examples: ["boat.md --start 120 --end 180", "paper.pdf --page 3"],
  async run(caller, input, call): Promise<Excerpt> {
    const excerpt = await caller.readNamed(input.document, { ...input, ...call }, async (transaction, { cwd }) =>
      readExcerpt(transaction, await requireDocument(input.document, transaction, cwd), input),
    );
    caller.record("show", input.document, "found", [excerpt]);
    return excerpt;
  },
  render: renderExcerpt,
});
