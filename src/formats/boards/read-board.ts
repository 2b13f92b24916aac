import type { Read } from "../../core/model/source.ts";
import { jsonOf } from "../../core/text/json.ts";
import { noteNameOf } from "../../core/text/names/addresses.ts";
import { type FileContent, textOf } from "../format.ts";
import { MAX_DOCUMENT_BYTES } from "../limits.ts";
import { withoutEmbeddedData } from "../markdown/embedded-data.ts";
import { readNote } from "../markdown/notes.ts";
import { problem, tooLarge } from "../problems.ts";
import { boardAsMarkdown } from "./board.ts";
import { boardOfCanvas } from "./canvas.ts";
import { boardOfScene } from "./excalidraw.ts";
import { isEntry } from "./json-entries.ts";

/** Reads an Obsidian canvas or an Excalidraw drawing as a note. Obsidian leaves a new canvas empty, which is no fault. */
export async function* readBoard(content: FileContent): AsyncIterable<Read> {
  const { key, uri, bytes } = content;
  const json = bytes.length === 0 ? {} : jsonOf(textOf(content));
  if (!isEntry(json))
    return yield problem(uri, "damaged", "It is not the JSON of a canvas or a drawing. Open it and save it again.");

  const markdown = boardAsMarkdown(noteNameOf(key), "elements" in json ? boardOfScene(json) : boardOfCanvas(json));
  if (markdown === undefined) return yield { skipped: "a canvas or drawing with no words", uri };

  const text = withoutEmbeddedData(markdown, "");
  if (text.length > MAX_DOCUMENT_BYTES) return yield tooLarge(uri, text.length, MAX_DOCUMENT_BYTES);

  for await (const found of readNote(content, text))
    yield "text" in found ? { ...found, kind: "canvas", line: 0 } : found;
}
