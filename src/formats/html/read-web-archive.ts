import PostalMime from "postal-mime";
import type { Read } from "../../core/model/source.ts";
import type { FileContent } from "../format.ts";
import { MAX_DOCUMENT_BYTES } from "../limits.ts";
import { problem, tooLarge } from "../problems.ts";
import { readHtml } from "./read-html.ts";

/** Reads MHTML, in which a browser saves a page and its pictures as the parts of one MIME message. */
export async function* readWebArchive(content: FileContent): AsyncIterable<Read> {
  const { html } = await PostalMime.parse(content.bytes).catch(() => ({ html: undefined }));
  if (!html) return yield problem(content.uri, "damaged", "It holds no web page. Save it again from a browser.");
  if (html.length > MAX_DOCUMENT_BYTES) return yield tooLarge(content.uri, html.length, MAX_DOCUMENT_BYTES);

  // The byte-order mark overrules the page's `<meta>` tag, which names the encoding that it had before.
  yield* readHtml({ ...content, bytes: Buffer.from(`\ufeff${html}`) });
}
