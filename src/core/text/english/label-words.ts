import { rootOf } from "./inflections.ts";
import { BASIC_PREPOSITIONS } from "./word-classes.ts";

// The English words by which a question is matched to a column, a key or a list's name.

const split = (words: string): string[] => words.trim().split(/\s+/);
const roots = (words: string): Set<string> => new Set(split(words).map(rootOf));

/** Words that only make a question. "Not", "before" and "than" are not among them, since they change what is asked. */
export const FILLERS = new Set(
  split(`a an the is are was were be been am do does did has have had of for in on at to by from with and about
    what which who whom whose when where how i me my we our us you your it its there this that these those
    can could will would shall should must please again all`),
);

export const PREPOSITIONS = new Set([...BASIC_PREPOSITIONS, "about", "per"]);
export const NEGATIONS = new Set(
  split("no not never dont doesnt cannot cant without avoid except old former previous"),
);

/** A question with one of these is about someone whom it does not name. */
export const PRONOUNS = new Set(split("he him his she her hers they them their"));

/** Each line's words mean the same. Those after `>` may be meant by them, and do not mean them in turn. */
const SYNONYMS = `price cost fee charge > rate fare rent
  phone telephone tel > mobile cell landline
  number > phone telephone tel mobile
  mobile cell cellphone
  email mail
  website url homepage site web > link
  author writer write
  birthday born birth birthdate dob
  built build constructed
  collect empty pickup
  attend attendee attendance participant present
  absent absence absentee apologies regrets
  owner own
  director directed
  buy purchase
  sell sale
  pay payment
  due deadline
  expire expiry expiration
  start begin
  end finish
  weight weigh
  location loc located place venue > address
  live > address
  job role occupation position profession
  company employer organisation organization org
  quantity qty
  description describe meaning mean definition explanation purpose
  solve fix solution remedy workaround
  rating rated score
  publish publication released > year
  ingredient > need
  need require requirement prerequisite > ingredient
  step method instruction direction procedure`;

/** For the root of a question's word, the other words that it may stand for. */
export const MEANINGS = new Map<string, string[]>();
for (const line of SYNONYMS.split("\n")) {
  const [same = [], narrower = []] = line.split(">").map(split);
  for (const root of new Set(same.map(rootOf)))
    MEANINGS.set(root, [...(MEANINGS.get(root) ?? []), ...same, ...narrower]);
}

const PERSON = "who owner person name assignee assigned responsible";
const PLACE = "where location loc place venue address room city town";
const DATE = "when date day time";

/** The column or key that a question's opening asks for, where no other word names one. */
export const IMPLIED: Record<string, string[]> = {
  who: split(PERSON),
  "who is": split("role job occupation position profession"),
  when: split(DATE),
  where: split(PLACE),
  "what is": split("description meaning definition explanation purpose summary effect happens"),
  "how much": split("price cost fee charge fare rent amount quantity qty"),
  "how many": split("quantity qty count stock"),
  "how long": split("length duration time"),
  "how old": split("age"),
  "how big": split("size area capacity"),
  "how large": split("size area capacity"),
  "how tall": split("height"),
  "how high": split("height altitude elevation"),
  "how wide": split("width"),
  "how deep": split("depth"),
  "how heavy": split("weight"),
  "how far": split("distance"),
  "how fast": split("speed"),
  "how often": split("frequency interval"),
};

export const PERSON_LABELS = roots(`${PERSON} member employee student guest player contact author`);
export const PLACE_LABELS = roots(PLACE);
export const DATE_LABELS = roots(`${DATE} year month`);

/** These add nothing to the word beside them: "phone number", "default value", "email address". */
export const COMPANIONS = roots("number no address name value date count");

/** These only tie a thing to its value: "How much data does Plus include?" asks for no more than Plus's data. */
export const LINKING_VERBS = roots("include contain offer provide get got achieve reach take use carry hold come");

/** Beside an amount of money, these say only that it is a price, or what any price is paid for. */
export const PRICE_WORDS = roots("price cost fee charge fare pay buy hire rent book order send");

/** These say which of a person's phones or addresses it is. */
export const QUALIFIERS = roots("home work office personal main primary");

/** A section with only these in its name is about the same thing as the section that holds it. */
export const GENERIC = roots(`contact details info information about metadata properties overview summary facts profile
  general basics notes specs specifications recipe minutes meeting list checklist`);

/** A lead-in says nothing by these: "The following items are available:". */
export const LEAD_IN_WORDS =
  roots(`following below here as include available things items list checklist some several few
  main key two three four five six seven eight nine ten`);

/** These ask for a list, though they are not plural. */
export const LIST_WORDS = roots(`list checklist agenda method procedure need attend present absent pack bring equipment
  kit itinerary menu`);

/** The second column of a table of keys and values is called one of these, or nothing. */
export const VALUE_LABELS = roots("value details info information data");
