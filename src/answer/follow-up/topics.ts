import type { Ontology } from "../../domain/ontology/ontology.ts";
import { Analyzer } from "../../text/analyzer.ts";
import { ENGLISH } from "../../text/language.ts";
import { capitalisedMentions } from "../../text/names.ts";
import { wordsOf } from "../../text/words.ts";
import type { Answer } from "../answer.ts";
import type { Routing } from "../plan/route.ts";
import { formOf } from "../reading/question-form.ts";

/** Something that a turn spoke of, as a later question would have to write it. */
export interface Topic {
  text: string;
  /** A `name` may be of a person or of a thing. A `party` is no person, and answers "who?", as a company does. */
  kind: "person" | "party" | "thing" | "name" | "place" | "many";
  /** Where it is an entity. */
  type?: string;
}

/** A question, whole, with how it was read and answered. */
export interface Turn {
  question: string;
  /** What its own pronouns were taken for. */
  meant: Topic[];
  routing: Routing;
  answer: Answer;
  ontology: Ontology;
  /** The answer is one entity, and another has the same name. */
  hasNamesake: boolean;
}

const MOST_WORDS_IN_A_PHRASE = 3;
const MOST_WORDS_IN_AN_ANSWER = 5;
const analyzer = new Analyzer(ENGLISH);

/** What a pronoun in the next question may mean, the likeliest first: the answer, then what was asked about. */
export function topicsOf(turn: Turn): Topic[] {
  const { question, meant, routing, answer, ontology } = turn;
  const ofEntity = ({ type }: { type: string }, text: string): Topic => {
    const { personLike, madeFrom } = ontology.entities.get(type)!;
    return { text, type, kind: personLike ? "person" : madeFrom === "notes" ? "name" : "thing" };
  };

  const { rows = [], plan } = answer;
  const isOfMany = (plan.of || routing.wanted) && !plan.show && rows.length !== 1;
  const many = isOfMany ? populationIn(question) : undefined;

  const member = rows.length === 1 ? rows[0]!.entity : undefined;
  const members = member
    ? [ofEntity(member, (turn.hasNamesake && Object.values(member.identifiers)[0]) || member.name)]
    : [];

  const all: Topic[] = [
    ...(many ? [{ text: many, kind: "many" } as const] : []),
    ...members.map(
      (topic): Topic => (topic.kind === "thing" && /^who/i.test(question) ? { ...topic, kind: "party" } : topic),
    ),
    ...fromPassages(turn),
    ...meant,
    ...routing.clues.flatMap(({ text, senses: [sense] }) =>
      sense?.is === "entity" ? [ofEntity(sense.entities[0]!, text)] : [],
    ),
    ...phrasesIn(question),
    ...answer.claims.flatMap(({ via }): Topic[] => (via ? [{ text: via, kind: "name" }] : [])),
  ];
  return all.filter(({ text }, place) => all.findIndex((other) => other.text === text) === place);
}

/** A date, a figure or a description is nothing that a pronoun stands for. */
function fromPassages({ question, answer: { answer, shape } }: Turn): Topic[] {
  if (!answer || shape !== "unit" || answer.split(" ").length > MOST_WORDS_IN_AN_ANSWER) return [];

  const { wants } = formOf(question);
  if (wants === "name")
    return /^\p{Lu}\S*(?:.* \p{Lu}\S*)?$/u.test(answer)
      ? [{ text: answer, kind: /\bwho/i.test(question) ? "person" : "name" }]
      : [];
  if (wants === "place") return [{ text: answer, kind: "place" }];
  return wants === "anything" && !/^\W*\d/.test(answer) ? [{ text: answer, kind: "thing" }] : [];
}

/** The names in a question, and then its phrases such as "the mainsail". */
export function phrasesIn(question: string): Topic[] {
  const words = wordsOf(question);
  const names = capitalisedMentions(question, words, analyzer)
    .filter(({ start }) => start > (words[0]?.start ?? 0))
    .map(({ start, end }): Topic => {
      const number = /^[-_]\d\w*/.exec(question.slice(end))?.[0] ?? "";
      return { text: question.slice(start, end).replace(/['’]s$/, "") + number, kind: number ? "thing" : "name" };
    });

  const phrases = words.flatMap((word, at): Topic[] => {
    if (!/^(?:the|my|our)$/.test(word.folded)) return [];
    const run = words.slice(at + 1, at + 1 + MOST_WORDS_IN_A_PHRASE);
    const length = run.findIndex(
      (each, place) => analyzer.isStopWord(each) || (place > 0 && /(?:ing|ed)$/.test(each.folded)),
    );
    const phrase = length < 0 ? run : run.slice(0, length);

    // In "What did the audit cost?", the last word is the verb.
    const followsDo = /^(?:do|does|did|will|can|should)$/.test(words[at - 1]?.folded ?? "");
    const last = followsDo && phrase.length > 1 ? phrase.at(-2) : phrase.at(-1);
    return last
      ? [{ text: question.slice(word.start, last.end), kind: /[^su]s$/.test(last.folded) ? "many" : "thing" }]
      : [];
  });
  return [...names, ...phrases];
}

const ASKS_FOR_MEMBERS =
  /^(?:how many|which|what|list|show(?: me)?|count)(?: (?:of|are|were))?(?: all)?(?: the)? (.+?)[.?!\s]*$/i;
const FIRST_VERB =
  /(?<! that| who) (?:(?:do|does|did)(?! not)|(is|are|was|were|has|have|had|do|does|did)) (?:there\b ?)?/i;

/** "How many invoices are overdue?" speaks of "the invoices that are overdue". */
function populationIn(question: string): string | undefined {
  const [, rest] =
    /\b(?:total|sum|average|amount|value)\b.*? of (?:all )?the (.+?)[.?!\s]*$/i.exec(question) ??
    ASKS_FOR_MEMBERS.exec(question) ??
    [];
  if (!rest) return undefined;

  const plain = rest.replace(/ (?:are there|do (?:i|we) have)\b/i, "");
  if (/ (?:that|who) /.test(plain))
    return `the ${plain.replace(/(?<= (?:that|who) \S+ .*\S)(?<! and) (?=(?:are|were|have) )/, " and ")}`;
  return `the ${plain.replace(FIRST_VERB, (_, verb) => ` that ${verb ? `${verb} ` : ""}`)}`;
}
