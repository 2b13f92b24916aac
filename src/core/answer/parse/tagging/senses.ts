import type { Entity } from "../../../graph/identity/entity.ts";
import type { Value } from "../../../model/ontology/ontology.ts";
import type { Bounds, DATE_PARTS } from "../../../model/plan.ts";
import type { Degree } from "../../../text/english/degrees.ts";
import type { Cue } from "../../../text/english/question-cues.ts";
import type { TimePhrase } from "../../../text/time/read-time.ts";
import type { Unit } from "../../../text/values/units.ts";

export type End = "from" | "to";
export const otherEnd = (end: End): End => (end === "from" ? "to" : "from");

/** What is written with a figure: a currency, a unit, or an adjective such as the "heavier" of "heavier than 5". */
interface Measured {
  currency?: string;
  unit?: Unit;
  degree?: Degree;
}

/** One possible meaning of a word or phrase in a question. */
export type Sense = Meaning & {
  /** The ontology does not list the word, so the reading says what it was taken for. */
  isMatched?: boolean;
};

type Meaning =
  | { is: "type"; type: string }
  /** A name. It has several entities if it is ambiguous. */
  | { is: "entity"; entities: Entity[] }
  /** "Who" or "what", which stands for the entity that is asked for. */
  | { is: "pronoun"; types: string[] }
  /** A noun for one end of a relation: "supplier". */
  | { is: "role"; relation: string; end: End }
  /** A verb for a relation. `agent` is the end that performs it. */
  | { is: "verb"; relation: string; agent: End }
  /** `isUnit` is set if the word is the field's unit, and not its name. */
  | { is: "field"; field: string; types: string[]; isUnit?: boolean }
  | { is: "value"; field: string; types: string[]; value: Value }
  | ({ is: "bounds"; bounds: Bounds } & Measured)
  | ({ is: "number"; value: number } & Measured)
  | { is: "when"; when: TimePhrase }
  | { is: "part"; part: (typeof DATE_PARTS)[number] }
  | { is: "text"; phrase: string }
  /** `scale` is what a superlative was matched to. */
  | { is: "cue"; cue: Cue; scale?: { type: string; field: string; isHigh: boolean } };

/** A word or phrase of a question, with its possible senses. A token with no senses was not understood. */
export interface TaggedToken {
  /** The words as written. */
  text: string;
  /** The words in lower case, after any synonym has been replaced. */
  word: string;
  senses: Sense[];
  isPlural: boolean;
  /** An article or a word such as "our" precedes the token. */
  isDetermined: boolean;
  /** The preceding word, even if that word is ignored. */
  wordBefore: string;
}

export const cue = (name: Cue): Sense => ({ is: "cue", cue: name });

export const hasSense = ({ senses }: TaggedToken, ...kinds: Sense["is"][]): boolean =>
  senses.some((sense) => kinds.includes(sense.is));
export const hasCue = ({ senses }: TaggedToken, ...cues: Cue[]): boolean =>
  senses.some((sense) => sense.is === "cue" && cues.includes(sense.cue));
export const namesField = (tokens: readonly TaggedToken[], field: string): boolean =>
  tokens.some(({ senses }) => senses.some((sense) => sense.is === "field" && sense.field === field));
