// Runs in the conversion process.
import { decode } from "../../core/text/decode.ts";
import { type Content, type Part, plain } from "../content/content.ts";
import { withTabbedTables } from "../content/tabbed-tables.ts";
import { BadFile } from "../problems.ts";
import { signatureOf } from "../true-format.ts";

export async function convertWord(bytes: Uint8Array): Promise<Content> {
  const content = await readFile(bytes, false);
  return { ...content, parts: withTabbedTables(content.parts) };
}

async function readFile(bytes: Uint8Array, isInserted: boolean): Promise<Content> {
  const signature = signatureOf(bytes);
  if (signature === "rtf") return (await import("./rtf/read-rtf.ts")).readRtf(bytes);
  if (signature !== "zip")
    throw new BadFile("damaged", "It is neither DOCX nor RTF, despite its name. Open it, and save it as .docx.");

  const { readDocx } = await import("./docx/read-docx.ts");
  return readDocx(bytes, isInserted ? async () => undefined : readInserted);
}

/** The parts of a file that a Word file holds whole, as an `altChunk`. Undefined if it cannot be read. */
async function readInserted(bytes: Uint8Array, path: string): Promise<Part[] | undefined> {
  const signature = signatureOf(bytes);
  if (signature === "zip" || signature === "rtf")
    return readFile(bytes, true).then(
      ({ parts }) => parts,
      () => undefined,
    );
  if (signature === "mime") return readMarkup((await (await import("postal-mime")).default.parse(bytes)).html);
  if (signature === "html" || /html?$/i.test(path)) return readMarkup(decode(bytes));

  const lines = /\.txt$/i.test(path) ? decode(bytes)?.split("\n") : undefined;
  return lines?.map((line) => ({ kind: "paragraph", inlines: plain(line) }));
}

async function readMarkup(html: string | undefined): Promise<Part[] | undefined> {
  const [{ partsOfHtml }, { parseHtml }] = await Promise.all([
    import("../html/html-parts.ts"),
    import("../html/parse.ts"),
  ]);
  return html === undefined ? undefined : partsOfHtml(parseHtml(html));
}
