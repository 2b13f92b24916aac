// Finds what one document's statements refer to, and what that document alone shows of each thing's type.

import type { Span } from "../../../model/document.ts";
import { nameKey, type Referent } from "../../../model/graph/referent.ts";
import { type EntityType, spokenName } from "../../../model/ontology/ontology.ts";
import type { DocumentExtraction } from "../document-extraction.ts";
import { hasLegalForm } from "../prose-names.ts";
import {
  canBeName,
  type IsWord,
  isNumbered,
  mayBePredicate,
  opensSentence,
  withoutLeadingNoun,
} from "./name-shapes.ts";
import { fieldAt, type Statement } from "./statements.ts";

/** Something that a document refers to, under all of its spellings. */
export interface Thing {
  /** Its fullest name in the document, or its identifier. */
  name: string;
  /** The types that it may have. */
  types: string[];
  /** Whether the document shows that it has one of `types`. */
  isTyped: boolean;
  /** Whether it is surely a name. An ordinary word that only ever opens a sentence may not be. */
  isName: boolean;
  /** Its referent for each type, if it has an identifier. */
  identified?: Referent[];
  /** Whether a message's header names it. */
  isCorrespondent?: boolean;
  link?: string;
}

export interface Mention extends Span {
  thing: Thing;
  /** The name as the statement writes it. */
  written: string;
  /** The words that replace the mention in a premise, if it only stands for a name, as "I" does. */
  replacement?: string;
}

export class Things {
  /** The sender, if the document is a message. */
  readonly sender: Thing | undefined;
  readonly #extraction: DocumentExtraction;
  readonly #types: EntityType[];
  readonly #isWord: IsWord;
  /** The allowed values of attributes, such as a severity, which are written like names. */
  readonly #choices: Set<string>;
  readonly #byKey = new Map<string, Thing>();
  readonly #mentions = new Map<Statement, Mention[]>();

  constructor(extraction: DocumentExtraction, statements: readonly Statement[], isWord: IsWord) {
    this.#extraction = extraction;
    this.#isWord = isWord;
    this.#types = [...extraction.ontology.entities.values()].filter((type) => !type.madeFrom);
    const attributes = this.#types.flatMap((type) => Object.values(type.attributes));
    this.#choices = new Set(attributes.flatMap(({ choices = [] }) => choices.map(String)));
    this.sender = this.#addCorrespondents();

    for (const statement of statements)
      this.#mentions.set(
        statement,
        statement.pieces.flatMap((_, at) => this.#mentionAt(statement, at) ?? []),
      );
    this.#joinShortNames();
  }

  mentionsIn(statement: Statement): Mention[] {
    return this.#mentions.get(statement) ?? [];
  }

  /** The types that a noun names: "team", "incident". */
  typesCalled(noun = ""): string[] {
    const word = noun.toLowerCase();
    return this.#types.map(({ name }) => name).filter((name) => spokenName(name).split(" ").at(-1) === word);
  }

  isPersonal = (type: string): boolean => this.#extraction.ontology.entities.get(type)!.personLike;

  /** Adds the people in a message's headers, and returns the sender. */
  #addCorrespondents(): Thing | undefined {
    const { document, referents } = this.#extraction;
    const personal = this.#types.filter((type) => type.personLike);
    let sender: Thing | undefined;

    for (const { relation, target } of document.structure.facts ?? []) {
      if (typeof target === "number" || !("name" in target) || !target.name || target.type !== "Person") continue;

      const { name, identifiers: { email } = {} } = target;
      const thing = { name, types: personal.map((type) => type.name), isTyped: true, isName: true };
      const identified =
        email && personal.length === 1 && "email" in personal[0]!.identifiers
          ? [referents.identified(personal[0]!, { name, identifiers: { email } })]
          : undefined;
      this.#byKey.set(nameKey(name), { ...thing, identified, isCorrespondent: true });
      if (relation === "sentBy") sender = this.#byKey.get(nameKey(name));
    }
    return sender;
  }

  #mentionAt(statement: Statement, at: number): Mention | undefined {
    const { start, end, nounPhrase } = statement.pieces[at]!;
    if (!nounPhrase) return undefined;

    const { identifiers, link } = nounPhrase;
    const text = this.#extraction.textOf({ start, end });
    if (identifiers) {
      const name = nounPhrase.name ?? identifiers[0]!.value;
      const identified = identifiers.map(({ type, field, value }) =>
        this.#extraction.referents.identified(type, { name: nounPhrase.name, identifiers: { [field]: value } }),
      );
      const known = { types: identifiers.map(({ type }) => type.name), isTyped: true, isName: true, identified };
      const thing = Object.assign(this.#thingCalled(name), known);
      return { start, end, written: name, thing, replacement: text.includes(identifiers[0]!.value) ? undefined : name };
    }

    // A "we" whose organisation the message never names is left out.
    const { standsFor } = nounPhrase;
    if (standsFor?.is === "organisation" && standsFor.label === nounPhrase.name) return undefined;
    if (!link && nameKey(text) !== nameKey(nounPhrase.name!)) {
      const written = nounPhrase.name!;
      const thing = Object.assign(this.#thingCalled(written), { isName: true });
      return { start, end, written, thing, replacement: written };
    }
    return this.#nameAt(statement, at);
  }

  #nameAt(statement: Statement, at: number): Mention | undefined {
    const { pieces, fields, isRow } = statement;
    const { start, end, nounPhrase, opensLine, isJoined } = pieces[at]!;
    const { name, link } = nounPhrase!;

    const isOpening = !link && !isRow && opensSentence(pieces, at);
    const written = link ? name! : withoutLeadingNoun(name!, isOpening, this.#isWord);
    const isWord = !link && written === name && this.#isWord(name.toLowerCase());
    const isOrdinary = isWord && (isOpening || (opensLine && !isJoined));
    const isKey = fields && !fieldAt(statement, { start, end }) && name!.toLowerCase().split(" ").every(this.#isWord);
    const isDefinedTerm = pieces[at - 1]?.word === '"' && pieces[at + 2]?.word === ")";
    if (!canBeName(written) || this.#choices.has(written) || isKey || isDefinedTerm) return undefined;
    if (isOrdinary && !mayBePredicate(pieces[at + 1]) && !this.#byKey.has(nameKey(written))) return undefined;

    const thing = this.#thingCalled(written);
    thing.link ??= link;
    const isRole = isWord && pieces[at - 1]?.word === "the";
    thing.isName ||= !isOrdinary && !isRole && !isNumbered(written);
    this.#narrowTypes(thing, statement, at);
    return { start, end, written, thing };
  }

  #thingCalled(name: string): Thing {
    const key = nameKey(name);
    if (!this.#byKey.has(key)) {
      const listed = this.#extraction.known.find(name);
      const types = this.#types.filter(
        (type) => hasNames(type) && !(type.personLike && (hasLegalForm(name) || !/\p{Ll}/u.test(name))),
      );
      this.#byKey.set(key, {
        name,
        types: listed ? [listed.type] : types.map((type) => type.name),
        isTyped: listed !== undefined,
        isName: listed !== undefined,
      });
    }
    return this.#byKey.get(key)!;
  }

  /** Applies what a mention shows of a type: "Dr Reed", "the Platform team", or a column called Vendor. */
  #narrowTypes(thing: Thing, statement: Statement, at: number): void {
    const [before, piece, after] = [statement.pieces[at - 1], statement.pieces[at]!, statement.pieces[at + 1]];
    const nouns = [fieldAt(statement, piece)?.key, before?.word === "the" && after?.isJoined ? after.word : ""];
    const shown = piece.nounPhrase!.isTitled
      ? thing.types.filter(this.isPersonal)
      : nouns.flatMap((noun) => this.typesCalled(noun)).filter((type) => thing.types.includes(type));
    if (shown.length > 0) Object.assign(thing, { types: shown, isTyped: true, isName: true });
  }

  /** Makes "Reed" mean "Dana Reed", and "Acme" mean "Acme Ltd", if the document has just one such name. */
  #joinShortNames(): void {
    const longer = new Map<string, Set<Thing>>();
    for (const [key, thing] of this.#byKey) {
      const words = key.split(" ");
      const openings = words.slice(1).map((_, index) => words.slice(0, index + 1).join(" "));
      const hasSurname = words.length > 1 && thing.types.some(this.isPersonal);
      for (const short of /\d/.test(key) ? [] : [...openings, ...(hasSurname ? words.slice(-1) : [])])
        longer.set(short, (longer.get(short) ?? new Set()).add(thing));
    }

    for (const mention of [...this.#mentions.values()].flat()) {
      const [full, ...others] = longer.get(nameKey(mention.written)) ?? [];
      const { identified, link, types } = mention.thing;
      if (full && others.length === 0 && !identified && !link && full.types.some((type) => types.includes(type)))
        mention.thing = full;
    }
  }
}

const hasNames = ({ personLike, identity }: EntityType): boolean => personLike || identity.flat().includes("name");
