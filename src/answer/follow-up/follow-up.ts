import { singleSpaced } from "../../text/markup.ts";
import type { Answer } from "../answer.ts";
import type { Routed } from "../plan-and-execute.ts";
import { mayChoose, withChoice } from "./choices.ts";
import { completions, fragmentOf, withMembers, withoutLinkingWords } from "./fragments.ts";
import { demonstrativeIn, loosePronounIn } from "./pronouns.ts";
import { type Topic, type Turn, topicsOf } from "./topics.ts";

/** How many earlier questions a follow-up can reach, and how many of the last hold what a pronoun may mean. */
export const MOST_EARLIER = 8;
const TURNS_IN_MIND = 3;
const MOST_TRIED = 6;

/** A longer question stands by itself, and is not followed up. */
const LONGEST_FOLLOW_UP = 300;

interface Asker {
  consult(question: string): Promise<Routed>;
  answer(question: string): Promise<Answer>;
}

/**
 * The whole question that a follow-up stands for, or nothing if it stands by itself. Only the earlier questions are
 * given, and they are answered again in the caller's view, so nothing need be kept between requests or taken on trust.
 */
export async function wholeQuestion(
  question: string,
  after: readonly string[],
  asker: Asker,
): Promise<string | undefined> {
  const earlier = after.slice(-MOST_EARLIER).map(singleSpaced);
  const usable = earlier.slice(earlier.findLastIndex((each) => each.length > LONGEST_FOLLOW_UP) + 1).filter(Boolean);
  return new Conversation([...usable, singleSpaced(question)], asker).resolve(usable.length);
}

class Conversation {
  readonly #questions: readonly string[];
  readonly #asker: Asker;
  readonly #turns: Promise<Turn>[] = [];
  /** By a whole question: the topics that were put in it. */
  readonly #meant = new Map<string, Topic[]>();

  constructor(questions: readonly string[], asker: Asker) {
    this.#questions = questions;
    this.#asker = asker;
  }

  async resolve(at: number): Promise<string | undefined> {
    const written = this.#questions[at]!;
    if (at === 0 || written.length > LONGEST_FOLLOW_UP) return undefined;

    const chosen = mayChoose(written) ? withChoice(written, await this.#turn(at - 1)) : undefined;
    if (chosen) return chosen;

    const fragment = fragmentOf(written);
    if (fragment !== undefined && !loosePronounIn(fragment)) {
      const { clues } = (await this.#asker.consult(fragment)).routing;
      return this.#firstThatFits(completions(fragment, clues, await this.#turn(at - 1)));
    }

    const question = fragment ?? withoutLinkingWords(written);
    const ofMany = withMembers(question);
    const isOfMany = ofMany !== question && (await this.#turn(at - 1)).answer.rows?.[1] !== undefined;
    const filled = await this.#filled(isOfMany ? ofMany : question, at);
    return filled === question || filled === ofMany ? undefined : filled;
  }

  /** "Did she sign it?" has two to fill. */
  async #filled(question: string, at: number, used: Topic[] = []): Promise<string> {
    const types = /\b(?:that|this|same) /i.test(question)
      ? [...(await this.#asker.consult(question)).ontology.entities.keys()]
      : [];
    const pronoun = used.length < 2 ? (loosePronounIn(question) ?? demonstrativeIn(question, types)) : undefined;
    this.#meant.set(question, used);
    if (!pronoun) return question;

    let topics: Topic[] = [];
    for (let back = at - 1; back >= Math.max(0, at - TURNS_IN_MIND) && topics.length === 0; back--)
      topics = pronoun.among(topicsOf(await this.#turn(back))).filter(({ text }) => !question.includes(text));

    const readings: string[] = [];
    for (const topic of topics.slice(0, MOST_TRIED))
      readings.push(await this.#filled(capitalised(pronoun.filledWith(topic)), at, [...used, topic]));
    return (await this.#firstThatFits(readings)) ?? question;
  }

  /**
   * The first whose words the graph can place, else the first whose verb suits what it names, else the first of all. Whether
   * it has an answer plays no part: "who paid it?" of an unpaid invoice must not move on to one that was paid.
   */
  async #firstThatFits(readings: readonly string[]): Promise<string | undefined> {
    const distinct = [...new Set(readings)];
    let suited: string | undefined;

    for (const reading of distinct.length > 1 ? distinct : []) {
      const { routing, ontology } = await this.#asker.consult(reading);
      const verbs = routing.clues.flatMap(({ senses }) =>
        senses.flatMap((sense) => (sense.is === "verb" ? [ontology.relations.get(sense.relation)!] : [])),
      );
      if (routing.plan && !routing.unclear) return reading;
      if (routing.anchors.some(({ type }) => verbs.some(({ from, to }) => [...from, ...to].includes(type))))
        suited ??= reading;
    }
    return suited ?? distinct[0];
  }

  #turn(at: number): Promise<Turn> {
    this.#turns[at] ??= (async () => {
      const question = (await this.resolve(at)) ?? this.#questions[at]!;
      const { routing, ontology } = await this.#asker.consult(question);
      const answer = await this.#asker.answer(question);

      const name = answer.rows?.length === 1 ? answer.rows[0]!.entity.name.slice(0, LONGEST_FOLLOW_UP) : undefined;
      const [sense] = (name && (await this.#asker.consult(name)).routing.clues[0]?.senses) || [];
      const hasNamesake = sense?.is === "entity" && sense.entities.length > 1;
      return { question, meant: this.#meant.get(question) ?? [], routing, ontology, answer, hasNamesake };
    })();
    return this.#turns[at];
  }
}

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
