// Takes the data of pictures and drawings out of a note before it is stored, so that no quote or prompt can hold it.
// Every line keeps its number.
import { MAX_DOCUMENT_BYTES } from "../limits.ts";
import { isDrawing, wordsOfDrawing } from "./excalidraw-note.ts";

const HEAD = String.raw`\bdata:[\w.+-]{0,40}/?[\w.+-]{0,80}(?:;[\w=.-]{1,60}){0,4}`;

/** A further line of wrapped Base64. The last may be short, and is told from prose by the mark that closes the address. */
const WRAPPED_LINE = /\r?\n[ \t]{0,16}(?:[A-Za-z\d+/]{60}[A-Za-z\d+/=]*|[A-Za-z\d+/=]{0,60}(?=["')>]))/y;

const DATA_URL = new RegExp(
  [
    String.raw`${HEAD};base64, ?(?=\r?\n?[\w+/%-]{16})[\w+/=%-]*`,
    String.raw`${HEAD},%[\w+/=%.,:;~!*-]{40}[\w+/=%.,:;~!*-]*`,
  ].join("|"),
  "g",
);

/** A note's text, in which each `data:` address is `data:…`, and a drawing has only its words. */
export function withoutEmbeddedData(text: string, key: string): string {
  return withoutDataUrls(isDrawing(key, text) ? wordsOfDrawing(text) : text, "data:…");
}

/** The bytes of a file that is over the size limit, less its embedded data. Any encoding that extends ASCII is kept. */
export function shrinkOversized(bytes: Buffer, key: string): Buffer {
  if (bytes.length <= MAX_DOCUMENT_BYTES) return bytes;

  // The address that is left still counts as data, so that it is shortened like any other once the text is decoded.
  const text = withoutDataUrls(bytes.toString("latin1"), `data:;base64,${"A".repeat(16)}`);
  return Buffer.from(isDrawing(key, text) ? wordsOfDrawing(text) : text, "latin1");
}

function withoutDataUrls(text: string, replacement: string): string {
  let [kept, from, owedLineEnds] = ["", 0, ""];

  // The line ends of wrapped data are put back after the line on which it stood, so that its tag is not torn apart.
  const keepUpTo = (end: number) => {
    const part = text.slice(from, end);
    const lineEnd = owedLineEnds ? part.search(/\r?\n/) : -1;
    kept += lineEnd < 0 ? part : part.slice(0, lineEnd) + owedLineEnds + part.slice(lineEnd);
    if (lineEnd >= 0) owedLineEnds = "";
  };

  for (const { 0: address, index } of text.includes("data:") ? text.matchAll(DATA_URL) : []) {
    keepUpTo(index);
    kept += replacement;
    from = index + address.length;

    for (WRAPPED_LINE.lastIndex = from; WRAPPED_LINE.test(text); from = WRAPPED_LINE.lastIndex)
      owedLineEnds += text[from] === "\r" ? "\r\n" : "\n";
  }

  keepUpTo(text.length);
  return kept;
}
