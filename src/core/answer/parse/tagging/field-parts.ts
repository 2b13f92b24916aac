/**
 * Reads a field of two words that a question names in parts. One part is the field's first word, and the other is a
 * word for what the field measures:
 *
 *   "the tallest mast"       is read as "the highest `mastHeight`"
 *   "spent on fuel"          is read as "`fuelCost`"
 *   "how tall is the mast"   is read as "`mastHeight`"
 *
 * The first word alone names nothing, since "how many masts" must not add up their heights.
 */
import { commonAttributeOf, coreName } from "../../../model/ontology/field-names.ts";
import { degreeOf } from "../../../text/english/degrees.ts";
import { rootOf } from "../../../text/english/inflections.ts";
import { cue, hasCue, hasSense, namesField, type Sense, type TaggedToken } from "./senses.ts";
import type { Vocabulary } from "./vocabulary.ts";

type FieldSense = Sense & { is: "field" };

const SPENDING = /^(?:spen[dt]|spending|costs?)$/;

/** Joins the parts, if the first is the question's only unknown word and opens the name of only one field. */
export function withFieldParts(tokens: TaggedToken[], vocabulary: Vocabulary): TaggedToken[] {
  const [part, ...unknown] = tokens.filter(({ senses }) => senses.length === 0);
  if (!part || unknown.length > 0 || !/^\p{Ll}+$/u.test(part.text)) return tokens;

  // "Spent on fuel in May" dates the spending, which a record's own date does not. "No mast" is a condition.
  if (tokens.some((token) => hasSense(token, "when", "part") || hasCue(token, "no", "not", "count"))) return tokens;

  const [sense, ...others] = fieldsOpenedBy(part.word, vocabulary);
  if (!sense || others.length > 0) return tokens;

  const rest = tokens.filter((token) => token !== part);
  const readings = rest.flatMap((token, at) => {
    const joined = joinedWith(token, { ...part, isPlural: false, isDetermined: false, senses: [sense] }, sense.field);
    return joined ? [rest.toSpliced(at, 1, ...joined)] : [];
  });
  return readings.length === 1 ? readings[0]! : tokens;
}

function fieldsOpenedBy(word: string, { lexicon, valueIndex }: Vocabulary): FieldSense[] {
  return [...lexicon.ontology.entities.values()].flatMap(({ name: type, attributes }) =>
    Object.keys(attributes).flatMap((field): FieldSense[] => {
      const words = coreName(field).split(" ");
      const isOpened = words.length === 2 && rootOf(words[0]!) === rootOf(word);
      return isOpened && valueIndex.has(type, field) && valueIndex.kindOf(type, field) === "number"
        ? [{ is: "field", field, types: [type], isMatched: true }]
        : [];
    }),
  );
}

/** The tokens that replace a word, if it says what the field measures. `named` is a token for the whole field. */
function joinedWith(token: TaggedToken, named: TaggedToken, field: string): TaggedToken[] | undefined {
  const { names = [], high = [], low = [] } = commonAttributeOf(coreName(field)) ?? {};
  if (namesField([token], field)) return [{ ...token, senses: named.senses, text: `${named.text} ${token.text}` }];
  if (names.includes("cost") && SPENDING.test(token.word)) return [named];

  const degree = degreeOf(token.word);
  const [isHigh, isLow] = [high, low].map((some) => degree?.adjectives.some((each) => some.includes(each)) ?? false);
  if (degree?.degree !== "superlative" || isHigh === isLow) return undefined;

  const isTop = isHigh !== Boolean(degree.isReversed);
  return [{ ...token, word: isTop ? "highest" : "lowest", senses: [cue(isTop ? "largest" : "smallest")] }, named];
}
