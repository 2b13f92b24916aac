import { messageOf } from "../../core/model/errors.ts";
import { decode } from "../../core/text/decode.ts";
import type { Content, Part } from "../content/content.ts";
import { BadFile } from "../problems.ts";
import { type JsonObject, objectOf, objectsOf, stringOf, withoutBase64 } from "./json-fields.ts";
import { partsOfMarkdown } from "./markdown-cell.ts";
import { partsOfOutputs } from "./outputs.ts";

/** A Jupyter notebook of nbformat 3 or 4, with a break after every cell, so that cells are counted from the top. */
export function convertNotebook(bytes: Uint8Array): Content {
  const notebook = parseNotebook(bytes);
  const metadata = objectOf(notebook.metadata);
  const language = stringOf(objectOf(metadata.language_info).name) || stringOf(objectOf(metadata.kernelspec).language);

  const cells = [notebook, ...objectsOf(notebook.worksheets)].flatMap((each) => objectsOf(each.cells));
  const parts = cells.flatMap((cell, index): Part[] =>
    index === 0 ? partsOfCell(cell, language) : [{ kind: "break" }, ...partsOfCell(cell, language)],
  );
  return { parts, title: stringOf(metadata.title) };
}

function parseNotebook(bytes: Uint8Array): JsonObject {
  const text = decode(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength)) ?? "";
  let notebook: JsonObject;
  try {
    notebook = objectOf(JSON.parse(text));
  } catch (error) {
    if (/^<{7} /m.test(text))
      throw new BadFile("damaged", "It has the marks of a merge conflict. Resolve the conflict.");

    // The parser's own message quotes the file, which may hold a secret.
    const place = /at position \d+/.exec(messageOf(error))?.[0];
    throw new BadFile("damaged", `It is not valid JSON${place ? ` ${place}` : ""}. Save it again from Jupyter.`);
  }

  if (Array.isArray(notebook.cells) || Array.isArray(notebook.worksheets)) return notebook;
  throw new BadFile("damaged", "It has no cells, so it is not a notebook. Save it again from Jupyter.");
}

function partsOfCell(cell: JsonObject, language: string): Part[] {
  const source = stringOf(cell.source ?? cell.input);
  if (cell.cell_type === "markdown" || cell.cell_type === "html") return partsOfMarkdown(source);
  if (cell.cell_type === "heading") {
    const level = Math.max(1, Math.min(6, Number(cell.level) || 1));
    return partsOfMarkdown(`${"#".repeat(level)} ${source.replaceAll("\n", " ")}`);
  }

  const text = withoutBase64(source);
  if (cell.cell_type !== "code") return [{ kind: "code", text }];
  return [
    { kind: "code", language: stringOf(cell.language) || language, text },
    ...partsOfOutputs(objectsOf(cell.outputs)),
  ];
}
