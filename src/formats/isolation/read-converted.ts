import type { FormatParser } from "../format.ts";
import { empty } from "../problems.ts";
import type { DocumentFile } from "./convert-document.ts";
import { convertInProcess } from "./isolate.ts";

/** The parser of a format whose whole document is made in the conversion process. */
export function convertedParser(format: DocumentFile["format"]): FormatParser {
  return async function* ({ key, uri, bytes }, { signal }) {
    yield bytes.length === 0 ? empty(uri) : await convertInProcess("document", { format, key, uri, bytes }, { signal });
  };
}
