import { posix } from "node:path";
import type { Link } from "../../core/model/document.ts";
import type { Block } from "../../core/model/structure.ts";
import { decodePercent } from "../../core/text/decode.ts";
import { blankSpans, unassertedSpans } from "../../core/text/hidden.ts";
import { addressOf, anchorOf } from "../../core/text/names/addresses.ts";

const LINK = new RegExp(
  [
    String.raw`(?<!\\)(?:(?<=^|\s)#)?\[\[(?<wiki>[^[\]\n]{1,300})\]\]`,
    String.raw`\(\((?<block>[0-9a-f-]{36})\)\)`,
    String.raw`(?<!\\)\[(?:[^[\]]|\[[^[\]]{0,300}\]){0,300}\]` +
      String.raw`\((?:<(?<spaced>[^<>\n]{1,500})>|(?<target>(?:[^\s()[\]]|\([^\s()[\]]{0,60}\)){1,500}))(?: ["'][^\n]{0,200}?["'])?\)`,
    String.raw`\[(?<reference>[^[\]\n^][^[\]\n]{0,100})\](?![(:]|\[(?!\]))`,
    String.raw`(?<=^|\s)#(?<tag>[\p{N}_/-]{0,20}\p{L}[\p{L}\p{M}\p{N}_/-]{0,60})`,
    // Code, in which nothing is a link: a span, or a fenced block within a quote.
    String.raw`(?<ticks>\x60{1,2})[^\x60\n][^\n]{0,1000}?(?:\n[^\n\x60]{1,200}?)??(?<!\x60)\k<ticks>(?!\x60)`,
    String.raw`(?<fence>\x60{3,8}|~~~)[^]{0,10000}?\k<fence>`,
    String.raw`\bstyle="[^"\n]{0,500}"`, // where #fff is a colour
  ].join("|"),
  "gu",
);

const DEFINITION = /^ {0,3}\[([^[\]\n]{1,100})\]: +(\S{1,500})/gm;
export const PLACEHOLDER = /\{\{|<%/;
export const EXTERNAL_URL = /^(?:[a-z][a-z0-9+.-]*:|\/\/)/i;

/** Wikilinks, relative Markdown links, block references and tags, as written in the note at `key`. */
export function markdownLinks(written: string, blocks: readonly Block[], key: string): Link[] {
  const text = linkableText(written);
  const prose = blocks.filter(({ kind }) => kind !== "code");
  const definitions = new Map(
    (text.includes("]: ") ? prose : []).flatMap(({ start, end }) =>
      Array.from(
        text.slice(start, end).matchAll(DEFINITION),
        ([, label, path]) => [label!.toLowerCase(), path!.replace(/^<(.*)>$/, "$1")] as const,
      ),
    ),
  );
  const links: Link[] = [];

  for (const block of prose) {
    for (const match of text.slice(block.start, block.end).matchAll(LINK)) {
      const { wiki, block: id, spaced, target, reference, tag } = match.groups!;
      const path = spaced ?? target ?? definitions.get(reference?.toLowerCase() ?? "");

      let found: Omit<Link, "start" | "end"> | undefined;
      if (wiki) found = wikilink(wiki, key);
      else if (id) found = { address: "", anchor: anchorOf(`^${id}`) };
      else if (tag) found = { address: addressOf(tag) };
      else if (path && !EXTERNAL_URL.test(path)) found = relativeLink(path, key);

      const start = block.start + match.index;
      if (found && !PLACEHOLDER.test(wiki ?? path ?? "")) links.push({ start, end: start + match[0].length, ...found });
    }
  }

  return links;
}

/**
 * Blanks a note's comments, struck-out text and queries, which hold no links. Embeds stay, since an embed is a link.
 */
export function linkableText(text: string): string {
  const spans = unassertedSpans(text).flatMap((span) => {
    if (span.kind !== "placeholder") return span.kind === "embed" ? [] : [span];

    // A template placeholder keeps its opening `{{` or `<%`, so that a link that contains one can be recognised and
    // dropped.
    return [{ start: span.start + 2, end: span.end }];
  });
  return blankSpans(text, spans);
}

function wikilink(written: string, key: string): Omit<Link, "start" | "end"> {
  const [name = "", ...fragments] = written.split(/\\?\|/)[0]!.split("#");
  const address = name.trim() === "" || /^\.\.?\//.test(name) ? pathFrom(key, name.trim()) : name;
  return withAnchor(address, fragments.at(-1));
}

/**
 * Resolves a Markdown link from the note's folder. Obsidian may write a note's name or its path from the vault, so
 * `otherwise` holds that reading.
 */
export function relativeLink(written: string, key: string): Omit<Link, "start" | "end"> {
  const [path = "", fragment] = written.split("#").map(decodePercent);
  return { ...withAnchor(pathFrom(key, path), fragment), ...(/^[^./]/.test(path) && { otherwise: addressOf(path) }) };
}

export function pathFrom(key: string, path: string): string {
  return path === "" ? `/${key}` : posix.resolve("/", posix.dirname(key), path);
}

function withAnchor(address: string, fragment: string | undefined): Omit<Link, "start" | "end"> {
  const anchor = fragment && anchorOf(fragment.trim());
  return { address: addressOf(address), ...(anchor && { anchor }) };
}
