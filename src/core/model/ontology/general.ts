// The vocabulary that every ontology builds on. An ontology's own declarations take precedence over it. It is no part
// of any ontology's hash, so a change here alters how questions are read, and nothing that is stored.
import type { Adjectives, QuestionWords } from "./ontology.ts";

/** An attribute that many domains have. A field of one of its names is treated as if it had declared the rest. */
export interface CommonAttribute extends Partial<Adjectives> {
  /** The words in which such a field's name ends. */
  names: string[];
  /** Other words by which a question may ask for it. */
  words?: string[];
  /** What its units measure. */
  measure?: string;
  /** The unit of a field that gives none. */
  unit?: string;
  /** A qualified name means something else, as "minimum age" does. */
  needsExactName?: boolean;
}

export const COMMON_ATTRIBUTES: readonly CommonAttribute[] = [
  { names: ["weight", "mass"], words: ["weigh"], measure: "mass", high: ["heavy"], low: ["light"] },
  { names: ["height"], measure: "length", high: ["tall", "high"], low: ["short", "low"] },
  { names: ["altitude", "elevation"], measure: "length", high: ["high"], low: ["low"] },
  { names: ["length"], measure: "length", high: ["long"], low: ["short"] },
  { names: ["width", "breadth"], measure: "length", high: ["wide", "broad"], low: ["narrow"] },
  { names: ["depth"], measure: "length", high: ["deep"], low: ["shallow"] },
  { names: ["thickness"], measure: "length", high: ["thick"], low: ["thin"] },
  { names: ["distance"], measure: "length", high: ["far", "distant", "long"], low: ["near", "close", "short"] },
  { names: ["area"], measure: "area", high: ["large", "big"], low: ["small"] },
  { names: ["size", "capacity", "volume"], high: ["large", "big"], low: ["small"] },
  { names: ["duration", "runtime", "time"], measure: "time", high: ["long"], low: ["short", "brief", "quick"] },
  { names: ["pages"], high: ["long"], low: ["short"], needsExactName: true },
  { names: ["age"], measure: "time", unit: "years", high: ["old"], low: ["young", "new"], needsExactName: true },
  { names: ["speed"], measure: "speed", high: ["fast", "quick"], low: ["slow"] },
  { names: ["temperature"], measure: "temperature", high: ["hot", "warm"], low: ["cold", "cool"] },
  { names: ["price", "cost"], high: ["expensive", "costly", "pricey", "dear"], low: ["cheap"] },
  { names: ["rating", "stars"], high: ["good"], low: ["bad"], needsExactName: true },
];

/** The dates from which a thing's age is counted, by a word of the field's name. A person's is counted from a birth. */
export const ORIGIN = {
  names: /\b(?:built|made|manufactured?|founded|established|opened|launch(?:ed)?|released?|published|created|^year$)\b/,
  birth: /\b(?:born|dob|birth\w*)\b/,
  high: ["young", "new"],
  low: ["old"],
};

/** Matches the name of a field that holds money. */
export const MONEY_FIELD =
  /amount|price|cost|value|total|salary|fee|pay|wage|budget|revenue|rent|charge|sum|balance|spend|worth|net|gross/i;

/** Words for any organisation, which ask for whatever a relation leads to: "Which company does Dana work for?" */
export const ORGANISATIONS = ["company", "firm", "business", "organisation", "organization"];

/** The words of phrases that add no condition: "in our fleet", "the vans we own", "when did it happen". */
export const FILLER = {
  collections: `collection catalogue catalog inventory portfolio fleet database records register registry vault dataset
    data files documents`.split(/\s+/),
  /** These may also be one place among others, so they stand for everything only after "my" or "our". */
  places: ["library", "estate", "archive", ...ORGANISATIONS],
  having: ["own", "keep", "possess"],
  /** What "we" manage is all on record, but what "I" manage may be one person's share. */
  running: ["run", "operate", "manage", "track"],
  happening: ["happen", "happened", "occur", "occurred", "take place", "took place"],
};

const MONEY_QUANTITIES = [
  "worth",
  "money",
  "cost",
  "costs",
  "price",
  "spend",
  "spent",
  "spending",
  "spend buying",
  "spent buying",
];
const DEAREST = ["most expensive", "most valuable"];
const CHEAPEST = ["cheapest", "cheaper", "least expensive", "least valuable"];

export const GENERAL_QUESTIONS: QuestionWords = {
  synonyms: {
    person: ["individual", "contact", "colleague"],
    state: ["status"],
    status: ["state"],
    email: ["email address", "e-mail", "e-mail address", "mail address"],
    country: ["nation", "nationality"],
    born: ["birthday", "date of birth", "birth date"],
  },
  cues: { quantity: MONEY_QUANTITIES, largest: DEAREST, smallest: CHEAPEST },
  money: [...MONEY_QUANTITIES, ...DEAREST, ...CHEAPEST],
  ignored: ["in the register", "on the register", "on our register"],
  occasions: ["meeting", "report", "review", "presentation", "records"],
  rewrites: {},
};

/** Matches the name of a field that answers "where". */
export const PLACE_FIELD = /^(?:address|location|loc|city|town|place|region|country|venue|site)$/i;
