/**
 * What Notion's Markdown export adds to Markdown. A database's page has its properties under its title:
 *
 *     # Loft
 *
 *     Created: March 5, 2024 3:12 PM
 *     Related: Garden (Garden%200a1b2c3d4e5f46778899aabbccddeeff.md)
 */
import type { Link } from "../../core/model/document.ts";
import type { Block, Property } from "../../core/model/structure.ts";
import { linesOf } from "../../core/text/lines.ts";
import { EXTERNAL_URL, linkableText, relativeLink } from "../markdown/markdown-links.ts";
import { notionIdOf } from "./export-names.ts";

const PROPERTY = /^([^\s:#>|*`[!<-][^:]{0,59}): (.+)$/;

/** A lone line with a longer value, or with a full stop, is the page's first sentence. */
const MAX_LONE_VALUE_LENGTH = 60;

/** The address of a page in brackets, after a link's words or a related page's title. */
const TARGET = / ?\(((?:[^\s()]|\([^\s()]{0,60}\)){1,600})\)/g;
const NOTION_URL = /^https:\/\/(?:[\w-]+\.)?notion\.(?:so|site|com)\/[^?#]*?([\da-f]{32})(?:[?#]|$)/;

/** The properties in the block under a page's title, if all its lines are properties. */
export function notionProperties(text: string, [title, block]: readonly Block[]): Property[] {
  if (title?.level !== 1 || block?.kind !== "paragraph") return [];

  const lines = linesOf(text.slice(block.start, block.end));
  const properties = lines.flatMap(({ start, end, text: line }): Property[] => {
    const [, name, value] = PROPERTY.exec(line.trimEnd()) ?? [];
    return name ? [{ name, values: [withoutTargets(value!)], start: block.start + start, end: block.start + end }] : [];
  });

  const first = String(properties[0]?.values[0]);
  const isSentence = lines.length === 1 && (first.length > MAX_LONE_VALUE_LENGTH || /[.!?]$/.test(first));

  // The lines of a value that has several do not look like properties, but the first line always does.
  const areProperties = properties[0]?.start === block.start && properties.length * 2 > lines.length;
  return areProperties && !isSentence ? properties : [];
}

const withoutTargets = (value: string): string =>
  value.replace(TARGET, (written, target: string) => (pageIdOf(target) ? "" : written)).trim();

const pageIdOf = (target: string): string | undefined =>
  EXTERNAL_URL.test(target) ? NOTION_URL.exec(target)?.[1] : notionIdOf(target.split("#")[0]!);

/** Where a link in a Notion page leads, if it names a page. The page's id finds it wherever its file is. */
export function notionTarget(target: string, key: string): Omit<Link, "start" | "end"> | undefined {
  const id = pageIdOf(target);
  if (!id) return undefined;
  return EXTERNAL_URL.test(target) ? { address: id } : { address: relativeLink(target, key).address, otherwise: id };
}

/** A page's Markdown links, with those of its relations and those that Notion wrote as web addresses. */
export function withNotionLinks(links: readonly Link[], text: string, blocks: readonly Block[], key: string): Link[] {
  const linkable = linkableText(text);
  const byEnd = new Map(links.map((link) => [link.end, link]));

  for (const block of blocks.filter(({ kind }) => kind !== "code")) {
    for (const { 0: written, 1: target, index } of linkable.slice(block.start, block.end).matchAll(TARGET)) {
      const found = notionTarget(target!, key);
      const [start, end] = [block.start + index, block.start + index + written.length];
      if (found) byEnd.set(end, { start: byEnd.get(end)?.start ?? labelStart(linkable, start), end, ...found });
    }
  }
  return [...byEnd.values()].sort((left, right) => left.start - right.start);
}

/** Where the words before a target start: at a link's bracket, or after the colon or comma before a related page. */
function labelStart(text: string, target: number): number {
  const before = text.slice(Math.max(0, target - 200), target);
  const label = before.endsWith("]") ? /\[[^[\]]*\]$/ : /(?<=: |\), )(?:(?!\), )[^\n])*$/;
  return target - (label.exec(before)?.[0].length ?? 0);
}
