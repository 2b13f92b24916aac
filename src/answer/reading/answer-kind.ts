/** Whether a quotation has the kind of thing that was asked for: a figure for "how many", and someone for "who". */
import { overlaps } from "../../domain/document.ts";
import { initialsOf } from "./names.ts";
import { formOf, holdsKind } from "./question-form.ts";
import type { Quotation } from "./quotation.ts";
import { proseOf } from "./statements.ts";

const NO_ONE_IN_PARTICULAR = /^(?:some(?:one|body)|an? (?:\w+ )?(?:person|guy|man|woman))\b/i;
const WANTS_A_NAME = /\bname of the (?:person|man|woman|guy)\b|\bby name\b/i;

/** A reading that is less likely than this is not what the quotation is taken to say. */
const MIN_PROBABILITY = 0.1;

export function lacksTheKind({ question, key, quoted, spans }: Quotation): boolean {
  const form = formOf(question.text);
  if (!holdsKind(form, proseOf(quoted), question.text)) return true;

  // A quote may have a figure or a name, and not as its answer. What the reader marks tells which.
  const read = spans.filter(({ probability }, place) => place === 0 || probability >= MIN_PROBABILITY);
  if (read.length === 0 || key.header) return false;
  if (form.wantsFigure) return !read.some(({ text }) => holdsKind(form, text, question.text));

  const [best] = read as [(typeof read)[number]];
  const holder = quoted.find((statement) => overlaps(statement, best));
  const isARole =
    holder !== undefined && /\bthe $/i.test(holder.written.slice(0, Math.max(0, best.start - holder.start)));
  if (WANTS_A_NAME.test(question.text) && (isARole || /^the /i.test(best.text))) return true;

  const spellsOutTheQuestion = initialsOf(best.text)
    .split(" ")
    .some((letters) => question.words.some(({ text }) => text === letters));
  return form.wants === "name" && (NO_ONE_IN_PARTICULAR.test(best.text) || spellsOutTheQuestion);
}
