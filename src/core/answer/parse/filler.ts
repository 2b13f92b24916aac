// Finds the phrases by which an asker only means "on record": "in our fleet", "the vans we own".
import { nameKey } from "../../model/graph/referent.ts";
import { FILLER } from "../../model/ontology/general.ts";
import { spokenName } from "../../model/ontology/ontology.ts";
import { pastTenseOf } from "../../text/english/verb-forms.ts";
import type { NameResolver } from "./tagging/names.ts";
import { hasCue, hasSense, otherEnd, type Sense, type TaggedToken } from "./tagging/senses.ts";
import type { Vocabulary } from "./tagging/vocabulary.ts";

type Known = Pick<Vocabulary, "lexicon" | "valueIndex">;

const WHOLE = /\b(?:in|across|within|on|from|throughout) (my|our|the) (?:whole |entire )?(\p{L}+)\b(?!['’-])/giu;
const HAVING = new RegExp(
  String.raw`\b(we|i)(?: currently| still)? (${[...FILLER.having, ...FILLER.running].join("|")})\b`,
  "gi",
);
const SAVED = /(?<=^(?:how many|which|what) .+ )have i saved(?=\W*$)/i;
const HAPPENING = new RegExp(String.raw` (?:${FILLER.happening.join("|")})\b`, "gi");

/**
 * A question without its filler, and the phrases that were taken out. `tokens` are those of the question. Any other
 * phrase may be a condition and stays, as "in the north depot" and "in my garage" do.
 */
export async function withoutFiller(
  question: string,
  tokens: readonly TaggedToken[],
  names: NameResolver,
  known: Known,
): Promise<{ text: string; passed: string[] }> {
  const passed: string[] = [];
  let text = question;
  const pass = (phrase: string, replacement = "") => {
    passed.push(phrase.trim());
    text = text.replace(phrase, replacement);
  };
  if (!tokens.some((token) => hasSense(token, "type", "entity", "role", "field", "value"))) return { text, passed };

  for (const [phrase, owner, noun] of question.matchAll(WHOLE)) {
    // A longer run of unknown words, such as "library annex", names something else.
    const isAlone = tokens.some((token) => token.word === noun && token.senses.every(({ is }) => is === "pronoun"));
    // "The largest in the park" says what is compared, so the ontology's own subject needs no "our".
    const isCompared = isSubjectOf(noun!, known) && tokens.some((token) => hasCue(token, "largest", "smallest"));
    const isOwn = owner!.toLowerCase() !== "the" || isCompared;
    if (isAlone && (await meansEverything(noun!, isOwn, names, known))) pass(phrase);
  }
  for (const [phrase, asker, verb] of question.matchAll(HAVING))
    if (meansHaving(verb!.toLowerCase(), asker!.toLowerCase() === "we", tokens, known)) pass(phrase, `${asker} have`);

  // To save a place is to keep a note on it, unless some property says what is saved.
  const [saved] = (known.lexicon.ontology.isDerived && SAVED.exec(question)) || [];
  if (saved && tokens.some(({ word, senses }) => word === "saved" && senses.length === 0)) pass(saved, "do I have");

  // "When did INC-7 happen?" asks for its date, but "What happened in May?" is about no type.
  const isDated = tokens.some((token) => hasCue(token, "when", "date") || hasSense(token, "when"));
  if (isDated && !tokens.some((token) => hasSense(token, "pronoun") && !hasCue(token, "which")))
    for (const [phrase] of question.matchAll(HAPPENING)) if (isOfRecords(tokens, known)) pass(phrase);
  return { text, passed };
}

const isSubjectOf = (noun: string, { lexicon }: Known) => nameKey(spokenName(lexicon.ontology.name)).endsWith(noun);

/** Whether a noun stands for all that is on record. A word in some value or name may be one place among others. */
async function meansEverything(noun: string, isOwn: boolean, names: NameResolver, known: Known): Promise<boolean> {
  const { lexicon, valueIndex } = known;
  const isPlace = FILLER.places.includes(noun) || isSubjectOf(noun, known);
  if (!FILLER.collections.includes(noun) && !(isOwn && isPlace)) return false;
  if (valueIndex.hasValueWith(noun)) return false;

  const namesakes = isPlace ? await names.findByNameWords(noun) : [];
  return namesakes.every(({ type }) => lexicon.ontology.entities.get(type)?.madeFrom !== undefined);
}

/** Whether "we own" only means "we have". It is a condition if the records say what is owned, or who owns it. */
function meansHaving(verb: string, isWe: boolean, tokens: readonly TaggedToken[], known: Known): boolean {
  const { lexicon, valueIndex } = known;
  const types = tokens.flatMap(({ senses }) => senses.flatMap((sense) => (sense.is === "type" ? sense.type : [])));
  const isOfAsked = (sense: Sense) => {
    if (sense.is === "field" || sense.is === "value") return sense.types.some((type) => types.includes(type));
    if (sense.is !== "verb" || isWe) return false;

    // Where tasks have owners, so may the projects that they are part of.
    const objects = lexicon.ontology.relations.get(sense.relation)![otherEnd(sense.agent)];
    const wholes = [...lexicon.ontology.relations.values()]
      .filter(({ rule, from }) => rule === "within" && from.some((type) => objects.includes(type)))
      .flatMap(({ to }) => to);
    return [...objects, ...wholes].some((type) => types.includes(type));
  };
  const senses = [verb, pastTenseOf(verb)].flatMap((word) => [...lexicon.senses([word]), ...valueIndex.values(word)]);
  return (isWe || FILLER.having.includes(verb)) && !senses.some(isOfAsked);
}

/** Whether a question names a thing that has a single date, which is then the day on which it happened. */
function isOfRecords(tokens: readonly TaggedToken[], { valueIndex }: Known): boolean {
  const types = tokens.flatMap(({ senses: [sense] }) =>
    sense?.is === "type" ? sense.type : sense?.is === "entity" ? sense.entities[0]!.type : [],
  );
  return types.some((type) =>
    /^(?:date|day|occurred|happened|start(?:ed|s)?)\b/.test(spokenName(valueIndex.soleField(type, "date") ?? "")),
  );
}
