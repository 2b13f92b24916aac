// Reads amounts that have a unit or an adjective: "over 20 kg", "longer than 2 hours", "under 10 years old".
import { type Degree, degreeOf, plainDegree } from "../../../text/english/degrees.ts";
import { NUMBER_WORDS } from "../../../text/english/numbers.ts";
import type { Token } from "../../../text/tokens.ts";
import { type Unit, unitOpening } from "../../../text/values/units.ts";
import { readAmount } from "./amounts.ts";
import { Scales } from "./scales.ts";
import { cue, type Sense } from "./senses.ts";
import type { TokenMatch, Vocabulary } from "./vocabulary.ts";

/** A token, with the number of the question's tokens that have been read once it has. */
type Placed = Token & { upTo: number };

const isFigure = (word = "") => /^\d|^(?:hundred|thousand|million)$/.test(word) || Object.hasOwn(NUMBER_WORDS, word);

/** The amount that some tokens open with, if it has a unit or an adjective. `isGraded` means that a field has that adjective. */
export function readQuantity(
  tokens: readonly Token[],
  { lexicon, valueIndex }: Vocabulary,
): (TokenMatch & { isGraded: boolean }) | undefined {
  if (!tokens.some(({ word }) => isFigure(word) || word === "than")) return undefined;

  const scales = new Scales(lexicon.ontology, valueIndex);
  const isGrading = (degree: Degree) => scales.typesGradedBy(degree).length > 0;
  const { plain, units } = withoutUnits(tokens, valueIndex.units);
  const comparative = takeComparative(plain, isGrading);

  if (units.length === 0 && !comparative) return undefined;

  const amount = readAmount(plain, valueIndex.currencies);
  const taken = amount?.written.split(" ").length ?? 0;
  const length = plain[taken - 1]?.upTo ?? 0;
  const [unit, ...others] = units.filter(({ at }) => at < length).map((each) => each.unit);
  if (!amount || others.some((other) => other.symbol !== unit!.symbol)) return undefined;

  const closing = tokens[length] && !comparative ? plainDegree(tokens[length].word) : undefined;
  const degree = comparative ?? (closing && unit && isAdjectiveOfSize(closing, isGrading) ? closing : undefined);

  // "Top 3 months" counts months, unless some field is measured in time.
  const isMeasured = unit && [...valueIndex.types].some((type) => scales.fieldsIn(unit, type).length > 0);
  if (!degree && !(unit && (isMeasured || amount.sense.is === "bounds"))) return undefined;
  return {
    length: length + Number(degree === closing && degree !== undefined),
    isGraded: degree !== undefined && isGrading(degree),
    senses: [{ ...amount.sense, ...(unit && { unit }), ...(degree && { degree }) }],
  };
}

/** "Old" is taken with any date, since "5 years old" can only be an age. */
const isAdjectiveOfSize = (degree: Degree, isGrading: (degree: Degree) => boolean) =>
  degree.adjectives.includes("old") || isGrading(degree);

/** Takes out each unit that follows a figure, and reads "an hour" as one hour. */
function withoutUnits(
  tokens: readonly Token[],
  declared: readonly Unit[],
): { plain: Placed[]; units: { unit: Unit; at: number }[] } {
  const plain: Placed[] = [];
  const units: { unit: Unit; at: number }[] = [];

  for (let at = 0; at < tokens.length; ) {
    const token = tokens[at]!;
    const [, digits, glued] = /^([\d.,]*\d)-?(\p{L}.*)$/u.exec(token.word) ?? [];
    const isOne = at > 0 && /^an?$/.test(token.word);
    const after = [...(glued ? [{ word: glued }] : []), ...tokens.slice(at + 1)];
    const found = isOne || isFigure(token.word) ? unitOpening(after, declared) : undefined;

    if (found) units.push({ unit: found.unit, at });
    at += found ? found.length + Number(!glued) : 1;
    plain.push({ ...token, upTo: at, ...(found && { word: isOne ? "1" : (digits ?? token.word) }) });
  }
  return { plain, units };
}

/** Replaces an opening "heavier than" or "no less expensive than" with "more than", in place. */
function takeComparative(tokens: Placed[], isGrading: (degree: Degree) => boolean): Degree | undefined {
  const start = Number(tokens[0]?.word === "no");
  const than = tokens.findIndex(({ word }) => word === "than");
  const words = tokens.slice(start, Math.max(than, 0)).map(({ word }) => word);
  const degree = degreeOf(words.join(" "));

  // "Higher than" and "larger than" compare any number, so they name no field.
  const isGeneral = /^(?:great|high|larg|bigg|low|small|few)er$/.test(words[0] ?? "");
  if (
    degree?.degree !== "comparative" ||
    isGeneral ||
    (!isAdjectiveOfSize(degree, isGrading) && !degree.adjectives.includes("new"))
  )
    return undefined;

  tokens.splice(start, words.length, { ...tokens[than - 1]!, word: "more" });
  return degree;
}

/** The senses that an adjective has by the fields that it grades: "heaviest" orders, and "how heavy" asks for a field. */
export function adjectiveSenses(phrase: string, { lexicon, valueIndex }: Vocabulary): Sense[] {
  const asked = /^how (\S+)$/.exec(phrase)?.[1];
  const degree = asked ? plainDegree(asked) : degreeOf(phrase);
  if (!degree || lexicon.phrasebook.cuesOf(phrase).length > 0) return [];

  const scales = new Scales(lexicon.ontology, valueIndex);
  const types = scales.typesGradedBy(degree);
  if (!asked) return types.length > 0 ? [cue("largest")] : [];

  return types.flatMap((type): Sense[] => {
    const field = scales.scaleOf(degree, type)?.field;
    return field && valueIndex.kindOf(type, field) === "number" ? [{ is: "field", field, types: [type] }] : [];
  });
}

/** Reads a unit with no figure, as in "how many kg" or "in metres", as each field that is kept in that very unit. */
export function unitSenses(run: readonly Token[], { lexicon, valueIndex }: Vocabulary): Sense[] {
  const found = valueIndex.units.length > 0 ? unitOpening(run, valueIndex.units) : undefined;
  if (found?.length !== run.length || lexicon.senses(run.map(({ word }) => word)).length > 0) return [];

  // "Per year" and "which month" speak of dates, and "has" of nothing.
  if (/^(?:year|month|week|day|second)$/.test(run[0]!.word)) return [];
  const scales = new Scales(lexicon.ontology, valueIndex);
  return [...valueIndex.types].sort().flatMap((type) =>
    scales
      .fieldsIn(found.unit, type)
      .filter((field) => scales.unitOf(type, field)?.symbol === found.unit.symbol)
      .map((field): Sense => ({ is: "field", field, types: [type], isUnit: true })),
  );
}
