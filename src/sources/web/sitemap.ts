import { gunzipSync } from "node:zlib";
import { textIn } from "../html/main-content.ts";
import { elementsIn, parseHtml } from "../html/parse.ts";
import { FetchFailure } from "./http-cache.ts";

/** The protocol's own limit. */
export const LARGEST_SITEMAP_BYTES = 50_000_000;

/** The addresses in a sitemap, which are of other sitemaps if it is an index. */
export function readSitemap(bytes: Buffer): { isIndex: boolean; addresses: string[] } {
  const text = (bytes[0] === 0x1f && bytes[1] === 0x8b ? unpacked(bytes) : bytes).toString();
  if (!text.trimStart().startsWith("<")) return { isIndex: false, addresses: text.match(/^https?:\S+/gm) ?? [] };

  const written = Array.from(
    text.matchAll(/<loc>\s*(?:<!\[CDATA\[)?([^<\]]{1,2000})/g),
    ([, address]) => `<p>${address}</p>`,
  );
  return {
    isIndex: text.includes("<sitemapindex"),
    addresses: elementsIn(parseHtml(written.join(""))).map((element) => textIn(element).trim()),
  };
}

function unpacked(bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: LARGEST_SITEMAP_BYTES });
  } catch {
    throw new FetchFailure(
      "too-large",
      `is damaged, or unpacks to over the limit of ${LARGEST_SITEMAP_BYTES / 1e6} MB`,
    );
  }
}
