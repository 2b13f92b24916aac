/**
 * A board is a canvas or a drawing: cards on a plane, in groups, joined by arrows. It is stored as a Markdown note:
 *
 *     # Garden plan
 *
 *     ## South bed
 *
 *     The quince goes by the wall.
 *
 *     ## Arrows
 *
 *     - Quince → needs → Full sun
 */
import { linesOf } from "../../core/text/lines.ts";
import { plainText } from "../../core/text/markup.ts";
import { labelOf } from "../fields.ts";
import { markdownBlocks } from "../markdown/markdown-blocks.ts";

export interface Card {
  id: string;
  x: number;
  y: number;
  /** The card's Markdown, or a group's label. */
  text: string;
  /** The id of the innermost group that holds it. */
  group?: string;
}

export interface Arrow {
  from: string;
  to: string;
  label?: string;
  hasHeadAtStart: boolean;
  hasHeadAtEnd: boolean;
}

export interface Board {
  cards: Card[];
  groups: Card[];
  arrows: Arrow[];
}

const MAX_HEADING_LEVEL = 6;
const MAX_NAME_LENGTH = 100;

const byPlace = (left: Card, right: Card): number => left.y - right.y || left.x - right.x;

/** A board as Markdown, or undefined if it has no words. Cards are read from the top, and then from the left. */
export function boardAsMarkdown(title: string, { cards, groups, arrows }: Board): string | undefined {
  const [cardsIn, groupsIn] = [byGroup(cards), byGroup(groups)];
  const parts: string[] = [];

  const pending: { group?: Card; level: number }[] = [{ level: 1 }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { group, level } = next;
    parts.push(`${"#".repeat(level)} ${group ? (labelOf(group.text) ?? "Group") : title}`);
    for (const card of cardsUnder(cardsIn.get(group?.id) ?? [], level)) parts.push(card);
    for (const inner of (groupsIn.get(group?.id) ?? []).toReversed())
      pending.push({ group: inner, level: Math.min(level + 1, MAX_HEADING_LEVEL) });
  }

  const names = new Map([...cards, ...groups].map(({ id, text }) => [id, nameOf(text)]));
  const lines = arrows.flatMap((arrow) => arrowLine(arrow, names) ?? []);
  if (lines.length > 0) parts.push("## Arrows", lines.join("\n"));
  return parts.length > 1 ? `${parts.join("\n\n")}\n` : undefined;
}

function byGroup(cards: readonly Card[]): Map<string | undefined, Card[]> {
  const grouped = new Map<string | undefined, Card[]>();
  for (const card of cards.toSorted(byPlace)) {
    if (!grouped.has(card.group)) grouped.set(card.group, []);
    grouped.get(card.group)!.push(card);
  }
  return grouped;
}

/** Cards with headings come last, so that no card stands under the heading of another. */
function cardsUnder(cards: readonly Card[], level: number): string[] {
  const written = cards.filter(({ text }) => text.trim() !== "").map(({ text }) => contained(text.trim(), level));
  return written.sort((left, right) => left.rank - right.rank).map(({ text }) => text);
}

/** A card's Markdown, with its headings moved below `level` and any open code block closed. */
function contained(markdown: string, level: number): { text: string; rank: number } {
  const blocks = markdownBlocks(linesOf(markdown));
  const headings = new Set(blocks.filter(({ kind }) => kind === "heading").map(({ start }) => start));
  const text = markdown.replace(/^#{1,6}(?=\s)/gm, (marks, offset: number) =>
    headings.has(offset) ? "#".repeat(Math.min(marks.length + level, MAX_HEADING_LEVEL)) : marks,
  );

  const fences = markdown.match(/^`{3,}/gm) ?? [];
  const closing = fences.length % 2 === 1 && blocks.at(-1)?.kind === "code" ? `\n${fences.at(-1)}` : "";
  return { text: text + closing, rank: headings.size === 0 ? 0 : headings.has(0) ? 2 : 1 };
}

/** What an arrow calls a card: its link, its heading, or the start of its words. */
function nameOf(markdown: string): string {
  const text = markdown.trim();
  if (/^\[\[[^[\]\n]{1,300}\]\]$/.test(text)) return text;

  const words = plainText(/^#{1,6} .*/.exec(text)?.[0] ?? text);
  return words.length > MAX_NAME_LENGTH ? `${words.slice(0, MAX_NAME_LENGTH).replace(/\s\S*$|\p{Cs}$/u, "")}…` : words;
}

function arrowLine(arrow: Arrow, names: ReadonlyMap<string, string>): string | undefined {
  const { hasHeadAtStart, hasHeadAtEnd } = arrow;
  const ends = [names.get(arrow.from), names.get(arrow.to)];
  const [from, to] = hasHeadAtStart && !hasHeadAtEnd ? ends.reverse() : ends;
  const label = labelOf(arrow.label);
  if (!label && !(from && to)) return undefined;

  const sign = hasHeadAtStart && hasHeadAtEnd ? " ↔ " : hasHeadAtStart || hasHeadAtEnd ? " → " : " — ";
  return `- ${[from, label, to].filter(Boolean).join(sign)}`;
}
