// Programs save RTF and HTML under the names `.doc` and `.txt`, and plain text under `.doc` and `.rtf`.
import { decode } from "../core/text/decode.ts";

type Signature = "zip" | "rtf" | "html" | "xml" | "mime";

const HEAD_BYTES = 2048;
const SIGNATURES: [Signature, RegExp][] = [
  ["zip", /^PK/],
  ["rtf", /^\{\\rtf/],
  ["html", /^(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->)[\s\S])*-->\s*)*<(?:!doctype html|html)\b/i],
  ["xml", /^</],
  ["mime", /^(?:[\w-]+:.*\r?\n)*mime-version:/i],
];

/** What a file's first bytes say that it is. */
export function signatureOf(bytes: Uint8Array): Signature | undefined {
  const head = Buffer.from(bytes.subarray(0, HEAD_BYTES))
    .toString("latin1")
    .replace(/^(?:\xEF\xBB\xBF|\xFF\xFE|\xFE\xFF)|\0/g, "")
    .trimStart();
  return SIGNATURES.find(([, pattern]) => pattern.test(head))?.[0];
}

/** The format to read a file in, given the one that its name says. */
export function trueFormatOf(named: "text" | "word", name: string, bytes: Uint8Array): "text" | "word" | "html" {
  const signature = signatureOf(bytes);
  if (signature === "rtf") return "word";
  if (named === "text") return signature === "html" ? "html" : named;

  // A `.docx` that holds a page or a few words is a failed download.
  if (!/\.(?:doc|rtf)$/i.test(name)) return named;
  if (signature === "html") return "html";
  return !signature && bytes.length > 0 && decode(bytes.subarray(0, HEAD_BYTES)) !== undefined ? "text" : named;
}
