import type { Document } from "domhandler";
import type { Read, SourceDocument } from "../../core/model/source.ts";
import { parseDate } from "../../core/text/dates.ts";
import { decodeHtml } from "../../core/text/decode.ts";
import { addressesOf, noteNameOf } from "../../core/text/names/addresses.ts";
import { writtenDay } from "../../core/text/stated-day.ts";
import { type WriteOptions, writeContent } from "../content/write-content.ts";
import { readNotionPage } from "../exports/notion-html.ts";
import { labelOf } from "../fields.ts";
import { type FileContent, openingOf, verbatimOf } from "../format.ts";
import { EXTERNAL_URL, relativeLink } from "../markdown/markdown-links.ts";
import { binary } from "../problems.ts";
import { TextBuilder } from "../text-builder.ts";
import { partsOfHtml } from "./html-parts.ts";
import { mainContent, textIn } from "./main-content.ts";
import { elementsIn, parseHtml } from "./parse.ts";

export async function* readHtml({ key, uri, bytes }: FileContent): AsyncIterable<Read> {
  const html = await decodeHtml(bytes);
  if (html === undefined) return yield binary(uri);

  const parsed = parseHtml(html);
  const notionPage = readNotionPage({ key, uri }, parsed);
  if (notionPage) return yield* notionPage;

  const targetOf = (href: string) =>
    EXTERNAL_URL.test(href) ? undefined : { ...relativeLink(href.replace(/\?[^#]*/, ""), key), otherwise: undefined };
  const page = pageOf(parsed, noteNameOf(key), targetOf);
  yield page
    ? { ...page, key, uri, kind: "html", addresses: addressesOf(key, []) }
    : { skipped: "a page with no text of its own", uri };
}

/** A page's main content, with its links and the page that it says comes next. */
export function pageOf(
  parsed: Document,
  defaultTitle: string,
  targetOf: NonNullable<WriteOptions["targetOf"]>,
): Omit<SourceDocument, "key" | "uri" | "kind"> | undefined {
  const { root, isSkipped } = mainContent(parsed);
  const builder = new TextBuilder();
  const { links } = writeContent(partsOfHtml(root, { isSkipped }), builder, { targetOf });
  if (builder.blocks.length === 0) return undefined;

  const all = elementsIn(parsed);
  const element = all.find(
    ({ name, parent }) => name === "title" && !(parent && "name" in parent && parent.name === "svg"),
  );
  const named = element && labelOf(textIn(element));

  // The first heading is preferred, since `<title>` usually adds the site's name to the page's.
  const heading = builder.blocks.find(({ kind }) => kind === "heading");
  const isTitle =
    heading?.label &&
    (named ? named.includes(heading.label) || (heading.start === 0 && / [-|–—·] /.test(named)) : heading.level === 1);
  const title = isTitle ? heading.label! : (named ?? defaultTitle);

  const href = all.find(({ attribs }) => attribs.href && /\bnext\b/.test(attribs.rel ?? ""))?.attribs.href;
  const next = href && targetOf(href);
  const dated = all.find(({ attribs }) =>
    /^(?:article:published_time|date|dc\.date)$/i.test(attribs.property ?? attribs.name ?? ""),
  );

  return {
    title,
    line: 0,
    links,
    aliases: named && named !== title ? [named] : [],
    date: parseDate(dated?.attribs.content ?? ""),
    day: writtenDay(dated?.attribs.content ?? ""),
    entities: [{ type: "Page", name: title, ...openingOf(builder.text, builder.blocks) }],
    facts: next
      ? [
          {
            ...builder.fields({ next: href }).all,
            source: 0,
            relation: "precedes",
            target: { type: "Page", address: next.address },
          },
        ]
      : [],
    verbatim: verbatimOf(builder.blocks),
    ...builder,
  };
}
