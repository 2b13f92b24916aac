/** Scores an answer against a labelled question of bench/domains. */
import { nameKey } from "../../src/core/model/graph/referent.ts";
import type { Answer } from "../../src/index.ts";

export interface DomainQuestion {
  id: string;
  question: string;
  kind: "count" | "sum" | "list" | "value" | "yesno" | "unanswerable";
  answer: number | string | boolean | string[] | null;
  also?: string[];
  restsOn: "records" | "prose";
}

/** `bound` is a lower bound that is under the truth. One that equals the truth is `right`. */
export type Verdict = "right" | "bound" | "refused" | "wrong";

const TOLERANCE = 0.005;

/** Quotes with no direct answer count as a refusal, even if they hold the answer. */
export function verdictOf(expected: DomainQuestion, given: Answer): Verdict {
  const { kind, answer: truth, restsOn } = expected;
  const isAnswered = given.status === "answered";
  if (kind === "unanswerable") return isAnswered ? "wrong" : "right";

  const isZero = truth === 0 || (Array.isArray(truth) && truth.length === 0);
  if (!isAnswered) return isZero && restsOn === "prose" && given.status === "refused" ? "right" : "refused";
  if (given.answer === null && !given.rows) return "refused";

  if (typeof truth === "boolean") return given.answer === (truth ? "yes" : "no") ? "right" : "wrong";
  if (typeof truth === "number") return verdictOfFigure(truth, given);
  return verdictOfNames(expected, given);
}

/** Whether an answer states a figure, a list, a yes or a no, with no qualification. */
export function isGivenAsExact({ kind, answer: truth }: DomainQuestion, given: Answer): boolean {
  const isFigure =
    given.count !== undefined || (given.answer !== null && (kind !== "value" || typeof truth === "number"));
  return isFigure && !given.atLeast && !given.uncertain;
}

function verdictOfFigure(truth: number, { answer, atLeast }: Answer): Verdict {
  const [written, ...others] = answer?.replace(/(?<=\d),(?=\d{3})/g, "").match(/-?\d+(?:\.\d+)?/g) ?? [];
  if (written === undefined || others.length > 0) return "wrong";
  if (Math.abs(Number(written) - truth) <= TOLERANCE) return "right";
  return atLeast && Number(written) < truth ? "bound" : "wrong";
}

function verdictOfNames({ kind, answer: truth, also = [] }: DomainQuestion, given: Answer): Verdict {
  const wanted = [truth as string | string[]].flat().map((name) => spellingsOf(name, also, kind === "value"));
  const named = namesIn(given, wanted.flat());
  const matches = (names: string[], spellings: string[]) => names.some((name) => spellings.includes(name));

  if (named.some((names) => !wanted.some((spellings) => matches(names, spellings)))) return "wrong";
  const found = wanted.filter((spellings) => named.some((names) => matches(names, spellings)));
  if (named.length > found.length) return "wrong";
  if (found.length === wanted.length) return "right";
  return given.atLeast ? "bound" : "wrong";
}

/** In a list, another spelling belongs to the name that holds it or that it holds. */
function spellingsOf(name: string, also: readonly string[], isOnlyName: boolean): string[] {
  const key = nameKey(name);
  const isOwn = (other: string) => isOnlyName || ` ${key} `.includes(` ${other} `) || ` ${other} `.includes(` ${key} `);
  return [key, ...also.map(nameKey).filter(isOwn)];
}

/** The things that an answer gives, each with all its names. */
function namesIn({ answer, rows, plan }: Answer, wanted: readonly string[]): string[][] {
  const isOfRows =
    rows && (answer === null || !(plan.show || plan.groupBy || plan.isYesOrNo || plan.shape === "count"));
  if (isOfRows)
    return rows.map(({ entity }) =>
      [entity.name, ...entity.aliases, ...Object.values(entity.identifiers)].map(nameKey),
    );
  return (wanted.includes(nameKey(answer!)) ? [answer!] : answer!.split(/, | and /)).map((name) => [nameKey(name)]);
}
