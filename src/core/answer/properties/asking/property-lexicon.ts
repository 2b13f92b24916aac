import type { Ontology } from "../../../model/ontology/ontology.ts";
import { rootOf } from "../../../text/english/inflections.ts";
import { LINKING_VERBS, MEANINGS } from "../../../text/english/label-words.ts";
import { Lexicon } from "../../parse/tagging/lexicon.ts";
import { cue, type Sense } from "../../parse/tagging/senses.ts";
import { ANY_NOTE, fieldKey, nounKey } from "../entries/entry.ts";
import type { Kind } from "../graph/kinds.ts";
import type { PropertyGraph } from "../graph/property-graph.ts";

const rootsOf = (words: string) => words.split(" ").map(rootOf).join(" ");
const meaningsOf = (phrase: string): string[] => (MEANINGS.get(rootsOf(phrase)) ?? []).map(rootOf);

/** What a question shows about its words. Each sense that it rules out spares the parser many readings. */
interface QuestionHints {
  /** The `nounKey` of the words that follow "the" or "my", and so are no verbs. */
  nouns: ReadonlySet<string>;
  /** The question is about notes of any kind. These have no relations, so a verb must name a field. */
  namesAnyNote: boolean;
}

/** The senses of kinds and properties. Unlike an ontology's words, one may be a kind, a relation and a field at once. */
export class PropertyLexicon extends Lexicon {
  readonly #graph: PropertyGraph;
  readonly #kinds: readonly Kind[];
  readonly #question: QuestionHints;

  constructor(ontology: Ontology, graph: PropertyGraph, kinds: readonly Kind[], question: QuestionHints) {
    super(ontology);
    this.#graph = graph;
    this.#kinds = kinds;
    this.#question = question;
  }

  override senses(words: readonly string[]): Sense[] {
    const phrase = fieldKey(words.join(" "));
    const ofRelations = [...this.ontology.relations.keys()].flatMap((relation) => relationSenses(phrase, relation));
    const isRole = ofRelations.some(({ is }) => is === "role");
    // A verb that names a relation names no field of links, but "owned" may be a checkbox beside a relation `owner`.
    const isVerb = ofRelations.length > 0 && !isRole && !this.#question.namesAnyNote;
    const isLink = (sense: Sense) => sense.is === "field" && this.#graph.relations.has(sense.field);
    const own = [
      ...this.#kindSenses(phrase),
      ...ofRelations.filter(({ is }) => is === "role" || !isRole || !this.#question.nouns.has(nounKey(phrase))),
      ...this.#fieldSenses(phrase).filter((sense) => !isVerb || !isLink(sense)),
    ];
    if (own.length > 0) return own;

    if (ANY_NOTE.test(phrase)) return [{ is: "type", type: this.#graph.notes.name }];
    if (LINKING_VERBS.has(rootOf(phrase)) && this.phrasebook.cuesOf(phrase).length === 0) return [cue("have")];
    return super.senses(words).filter(({ is }) => is === "field");
  }

  /** "Meeting notes" are meetings. */
  #kindSenses(phrase: string): Sense[] {
    const kind = [phrase, phrase.replace(/ (?:notes?|entry|entries)$/, "")]
      .map((noun) => this.#graph.kinds.get(nounKey(noun)))
      .find((each) => each && this.#kinds.includes(each));
    return kind ? [{ is: "type", type: kind.name }] : [];
  }

  /** A kind that lacks the field that a word names may have one of the same meaning: "published" for `year`. */
  #fieldSenses(phrase: string): Sense[] {
    const types = new Map<string, string[]>();
    const [root, meanings] = [rootsOf(phrase), meaningsOf(phrase)];

    for (const kind of this.#kinds) {
      const fields = [...kind.fields];
      const matches = [
        fields.filter((field) => field === phrase || field.replaceAll(" ", "") === phrase),
        fields.filter((field) => rootsOf(field) === root),
        fields.filter((field) => meanings.includes(rootsOf(field))),
      ].find((some) => some.length > 0);
      if (matches?.length === 1) types.set(matches[0]!, [...(types.get(matches[0]!) ?? []), kind.name]);
    }
    return Array.from(types, ([field, own]) => ({ is: "field", field, types: own }));
  }
}

/** The senses in which some words name a relation. For `director`, they are the role "director" and the verb "directed". */
export function relationSenses(phrase: string, relation: string): Sense[] {
  const name = relation.replace(/ (?:by|to|in|at|on|of|with)$/, "");
  if (phrase.split(" ").length !== name.split(" ").length) return [];

  const doing = /^(.{3,})(?:er|or)s?$/.exec(name)?.[1];
  const roots = [name, ...(doing ? [doing, `${doing}e`] : [])].map(rootsOf);
  const isSynonym = meaningsOf(phrase).includes(rootsOf(name));
  const isRole = nounKey(phrase) === nounKey(name) || (isSynonym && /(?:er|or|ion|ee|y)s?$/.test(phrase));
  const isVerb = (roots.includes(rootsOf(phrase)) || isSynonym) && !(doing && isRole);

  const agent = name === relation || relation.endsWith(" by") ? "to" : "from";
  return [
    ...(isRole ? [{ is: "role", relation, end: "to" } as const] : []),
    ...(isVerb ? [{ is: "verb", relation, agent } as const] : []),
  ];
}
