import type { DocumentRef } from "../model/document.ts";
import { textOf, VisibleText } from "./visible-text.ts";

const MAX_HEADINGS = 2;

function withoutMarkup(text: string): string {
  const whole = { start: 0, end: text.length };
  return textOf(new VisibleText(text, { start: 0, end: 0 }).words(whole)) || text;
}

/** The date to show beside a title, unless the title already contains it, as a daily note's does. */
export const dateBeside = (title: string, date: string | undefined): string | undefined =>
  date && !title.includes(date) ? date : undefined;

/** A title and the innermost headings under it, without markup. A heading that repeats the one above it is left out. */
export function titleParts(title: string, headings: readonly string[] = []): [title: string, ...headings: string[]] {
  const all = [title, ...headings].map(withoutMarkup);
  const distinct = all.filter((part, place) => part.toLowerCase() !== all[place - 1]?.toLowerCase());
  return [all[0]!, ...distinct.slice(1).slice(-MAX_HEADINGS)];
}

/** Prefixes a title with the name of the person who shared the document. Being first, the name survives truncation. */
export const withSharer = (title: string, { sharedBy }: { sharedBy?: string }): string =>
  sharedBy === undefined ? title : `From ${sharedBy}: ${title}`;

/** A page in words, such as `page 3` or `slide 3`. */
export const pageLabel = ({ dividedInto }: Pick<DocumentRef, "dividedInto">, page: number): string =>
  `${dividedInto ?? "page"} ${page}`;
