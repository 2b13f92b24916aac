/**
 * Matches a question's one unknown word to a relation, a field or a type, by an entailment model.
 *
 * For "Which incidents hit Tillpoint?", each meaning is first tried in the planner, which leaves the relation
 * `affected`. The model is then asked whether "The incident affected the system" and "The incident hit the system" each
 * follow from the other. Asking both ways rules out a narrower word ("surgeon" for "doctor") and a wider one. An
 * embedder cannot do this job: it puts "rejected" nearer to "approved" than it puts "accepted".
 */
import type { Checker } from "../../../model/models.ts";
import type { Plan } from "../../../model/plan.ts";
import { bestReading } from "../planning/readings.ts";
import { hasCue, hasSense, type Sense, type TaggedToken } from "../tagging/senses.ts";
import type { Vocabulary } from "../tagging/vocabulary.ts";
import { type Candidate, candidatesFor } from "./candidates.ts";

const MAX_WORDS = 2;
const MAX_CANDIDATES = 10;

/**
 * The least log odds of entailment, by kind of sense. Synonyms score about 6. Related words score up to about 5, and
 * those of a field a little more: "floors" has 5.4 against "floor area".
 */
const MIN_SCORES: Partial<Record<Sense["is"], number>> = { verb: 5.5, type: 5.5, field: 5.9, cue: 4 };
/** How far the best meaning must be ahead of any that gives another plan. */
const MIN_MARGIN = 1.5;

/** A meaning of the unknown word, with the plan that it gives. */
export interface Match extends Candidate {
  plan: Plan;
  remarks: string[];
}

/** The meanings of a question's one unknown word that give a plan. This needs no model. */
export function possibleMatches(given: readonly TaggedToken[], vocabulary: Vocabulary): Match[] {
  const tokens = withGradedWords(given);
  const unknown = tokens.filter((token) => token.senses.length === 0);
  const [token, ...others] = unknown.length > 0 ? unknown : tokens.filter((each) => hasCue(each, "lightVerb"));

  // A word with a capital may be a name that is not on record.
  const isWord =
    token && /^(?:\p{Ll}[\p{Ll} -]+|\p{Lu}{2,4})$/u.test(token.text) && token.word.split(" ").length <= MAX_WORDS;
  if (!isWord || others.length > 0 || !tokens.some((each) => hasSense(each, "type", "entity", "role"))) return [];

  const at = tokens.indexOf(token);
  const matches = candidatesFor(tokens, at, vocabulary).flatMap((candidate) => {
    const senses = [{ ...candidate.sense, isMatched: true }];
    const { state, plan } = bestReading(tokens.with(at, { ...token, senses }), vocabulary);
    const isWhole = state && plan && state.unused.length === 0 && plan.shape !== "synthesis";
    const isClear = isWhole && state.nouns.every(({ named = [] }) => named.every((each) => each.length === 1));
    return isClear ? { ...candidate, plan, remarks: state.remarks, cost: state.totalCost } : [];
  });
  return matches.sort((left, right) => left.cost - right.cost).slice(0, MAX_CANDIDATES);
}

/** Joins "most" or "least" to an unknown word after it. */
function withGradedWords(tokens: readonly TaggedToken[]): TaggedToken[] {
  const at = tokens.findIndex(
    ({ word }, place) =>
      /^(?:most|least)$/.test(word) && tokens[place + 1]?.senses.length === 0 && !tokens[place + 1]!.isPlural,
  );
  const [grader, adjective] = [tokens[at], tokens[at + 1]];
  if (!grader || !adjective) return [...tokens];

  const word = `${grader.word} ${adjective.word}`;
  return tokens.toSpliced(at, 2, { ...grader, word, text: word, senses: [] });
}

/** The match that the model is sure of, if no match with another plan comes near it. */
export async function chooseMatch(
  matches: readonly Match[],
  checker: Checker,
  options: { signal?: AbortSignal },
): Promise<Match | undefined> {
  const scored: { match: Match; score: number }[] = [];
  for (const match of matches) scored.push({ match, score: await scoreOf(match, checker, options) });

  const [best, ...others] = scored.sort((left, right) => right.score - left.score);
  const rival = others.find(({ match }) => JSON.stringify(match.plan) !== JSON.stringify(best!.match.plan));
  return best && best.score >= 0 && (!rival || best.score - rival.score >= MIN_MARGIN) ? best.match : undefined;
}

/** How far a candidate's best paraphrase is above the least score. An adjective is tested one way only. */
async function scoreOf(
  { sense, paraphrases }: Candidate,
  checker: Checker,
  options: { signal?: AbortSignal },
): Promise<number> {
  const least = MIN_SCORES[sense.is]!;
  const entails = async (evidence: string, claim: string) =>
    (await checker.check([{ evidence, claim }], options))[0]! - least;

  let best = Number.NEGATIVE_INFINITY;
  for (const [known, asked] of paraphrases) {
    const onward = await entails(known, asked);
    const isSettled = sense.is === "cue" || onward < -MIN_MARGIN;
    best = Math.max(best, isSettled ? onward : Math.min(onward, await entails(asked, known)));
    if (best >= 0) break;
  }
  return best;
}
