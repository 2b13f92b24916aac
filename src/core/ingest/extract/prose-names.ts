import { countWhile } from "../../algorithms/sorted.ts";
import type { Link, Span } from "../../model/document.ts";
import { nameKey, type Referent } from "../../model/graph/referent.ts";
import { type EntityType, takesNewNames } from "../../model/ontology/ontology.ts";
import { LEGAL_FORMS } from "../../text/english/legal-forms.ts";
import { COMMON_SUBJECTS, isFunctionWord, OPENERS, TITLES } from "../../text/english/prose-words.ts";
import { isDateLike } from "../../text/time/periods.ts";
import { type Definition, definitionsIn } from "./defined-terms.ts";
import type { DocumentExtraction } from "./document-extraction.ts";
import {
  type Identifier,
  IdentifierFinder,
  type NounPhrase,
  type Sentence,
  tokeniseSentence,
} from "./phrases/pieces.ts";
import type { Filler } from "./phrases/slots.ts";
import { type StandIns, termsOf, withStandIns } from "./phrases/stand-ins.ts";
import { tidyName } from "./referents.ts";
import { isQuotedAt, senderOf } from "./sender.ts";

/** How far back the full form of a short name may be, in characters. */
const MAX_FULL_NAME_DISTANCE = 3000;

/** Reads the names in one document's sentences, and makes their referents. */
export class ProseNames {
  readonly #extraction: DocumentExtraction;
  /**
   * The entities that this document gives both a name and an identifier, by name. Null marks a name that several share.
   */
  readonly #introduced = new Map<string, Referent | null>();

  readonly #finder: IdentifierFinder;
  #standIns: StandIns | undefined;
  #definitions: Definition[] | undefined;

  constructor(extraction: DocumentExtraction, finder = new IdentifierFinder(extraction.ontology)) {
    this.#extraction = extraction;
    this.#finder = finder;
  }

  /** The document's parties and defined terms. */
  get definitions(): Definition[] {
    const { assertedText, document, known } = this.#extraction;
    const tokenise = (span: Span) => {
      const identifiers = this.#finder.find(this.#extraction.assertedTextOf(span), span.start);
      return tokeniseSentence(document.text, span, identifiers, this.#linksIn(span), known).pieces;
    };
    this.#definitions ??= document.structure.symbols ? [] : definitionsIn(assertedText, tokenise);
    return this.#definitions;
  }

  /** Tokenises a sentence. A word that stands for a name, such as a message's "I", becomes that name's noun phrase. */
  tokenise(span: Span, identifiers: readonly Identifier[]): Sentence {
    const { document, known } = this.#extraction;
    const sentence = tokeniseSentence(document.text, span, identifiers, this.#linksIn(span), known);
    this.#standIns ??= { ...senderOf(document), terms: termsOf(this.definitions) };
    return {
      ...sentence,
      pieces: withStandIns(sentence.pieces, this.#standIns, (at) => isQuotedAt(document.text, at)),
    };
  }

  /** The referent of an identifier. If a name stands beside it, later uses of that name mean the same entity. */
  identified(identifier: Identifier, name?: string): Referent {
    const referent = this.#extraction.referents.identified(identifier.type, entityDescriptionOf(identifier, name));
    if (name === undefined) return referent;

    const earlier = this.#introduced.get(nameKey(name));
    const isOnly = earlier === undefined || String(earlier?.rungs) === String(referent.rungs);
    this.#introduced.set(nameKey(name), isOnly ? referent : null);
    return referent;
  }

  /** The referent of a name in a slot for these types. A new name makes an entity only if `isTypeClear`. */
  referentOf(
    { nounPhrase, readings, seemsPersonal, start }: Filler,
    types: string[],
    isTypeClear: boolean,
  ): Referent | undefined {
    const { referents, ontology } = this.#extraction;
    const identifier = nounPhrase.identifiers?.find(({ type }) => types.includes(type.name));
    if (identifier) return referents.identified(identifier.type, entityDescriptionOf(identifier, nounPhrase.name));
    if (nounPhrase.standsFor) return this.#senderAs(types, nounPhrase);
    if (nounPhrase.link) return referents.linked(types, nounPhrase.link, nounPhrase.name!, true);

    const nameable = types.filter((type) => ontology.entities.get(type)!.madeFrom !== "notes");
    if (nameable.length === 0) return undefined;
    if (nounPhrase.name === undefined) return referents.sought(nameable, readings);

    const name = expandName(
      nounPhrase.name,
      this.#extraction.document.text,
      start,
      types.every((type) => ontology.entities.get(type)!.personLike),
    );
    const introduced = this.#introduced.get(nameKey(name));
    if (introduced) return types.includes(introduced.types[0]!) ? introduced : undefined;

    const mayBeNew =
      isTypeClear && types.length === 1 && canBeNewName(ontology.entities.get(types[0]!)!, nounPhrase, seemsPersonal);
    return referents.named(nameable, name, {
      readings: name === nounPhrase.name ? readings : [nameKey(name), nameKey(nounPhrase.name)],
      mayBeNew,
      isGuessed: true,
    });
  }

  /** "We" may be a firm or one of its teams, so it makes a new entity only if the ontology has one such type. */
  #senderAs(allowed: readonly string[], { name = "", standsFor }: NounPhrase): Referent | undefined {
    const { referents, ontology } = this.#extraction;
    const isWriter = standsFor!.is === "writer";
    const fits = (type: EntityType) => type.personLike === isWriter && !type.madeFrom;
    const types = allowed.filter((type) => fits(ontology.entities.get(type)!));
    const type = ontology.entities.get(types[0] ?? "");
    if (!type || !standsFor) return undefined;

    if (standsFor.is === "writer") {
      const { email } = standsFor;
      return email && Object.hasOwn(type.identifiers, "email") && types.length === 1
        ? referents.identified(type, { name: name === email ? undefined : name, identifiers: { email } })
        : referents.named(types, name, { mayBeNew: takesNewNames(type) });
    }

    const kinds = [...ontology.entities.values()].filter((each) => fits(each) && takesNewNames(each));
    const mayBeNew = kinds.length === 1 && kinds[0] === type && name !== standsFor.label;
    return referents.named(types, name, { readings: [name, standsFor.label].map(nameKey), mayBeNew, isGuessed: true });
  }

  #linksIn(span: Span): Link[] {
    const links = this.#extraction.document.structure.links ?? [];
    return links.slice(
      countWhile(links, ({ start }) => start < span.start),
      countWhile(links, ({ end }) => end <= span.end),
    );
  }
}

/** Expands "Dana" to "Dana Reed", or "Acme" to "Acme Ltd", if the earlier text has just one such name. */
export function expandName(name: string, text: string, before: number, isPerson: boolean): string {
  if (!/^[\p{L} -]+$/u.test(name) || (isPerson && name.includes(" "))) return name;

  const earlier = text.slice(Math.max(0, before - MAX_FULL_NAME_DISTANCE), before).split(name);
  const found = earlier.slice(1).flatMap((after, index) => {
    const lead = earlier[index]!.slice(-40);
    if (/\p{L}$/u.test(lead) || /^\p{L}/u.test(after)) return [];
    const [first, last] = [/\p{Lu}[\p{L}'’-]+\s$/u.exec(lead)?.[0], /^,?\s\p{Lu}[\p{L}'’-]+/u.exec(after)?.[0]];
    return [
      ...(isPerson && first ? [first + name] : []),
      ...(last && !(isPerson && last.startsWith(",")) ? [name + last] : []),
    ];
  });

  const isName = (each: string) =>
    nameKey(each)
      .split(" ")
      .every((part) => !isFunctionWord(part) && !OPENERS.has(part) && !TITLES.has(part));
  const full = [...new Set(found.map(tidyName))].filter((each) =>
    isPerson ? isName(each) && !/['’]s$/.test(each) : hasLegalForm(each),
  );
  return full.length === 1 ? full[0]! : name;
}

function entityDescriptionOf({ field, value }: Identifier, name: string | undefined) {
  return { name, identifiers: { [field]: value } };
}

/** Whether an unknown name can be taken for a new entity of a type. */
function canBeNewName(type: EntityType, { name = "", isTitled, isListed }: NounPhrase, seemsPersonal = false): boolean {
  if (
    !takesNewNames(type) ||
    isDateLike(name) ||
    COMMON_SUBJECTS.has(name.toLowerCase()) ||
    LEGAL_FORMS.has(name.toLowerCase()) ||
    (isListed && !/\p{Lu}/u.test(name))
  )
    return false;

  if (type.personLike) return !hasLegalForm(name);
  return hasLegalForm(name) || !(isTitled || seemsPersonal);
}

export const hasLegalForm = (name: string): boolean => LEGAL_FORMS.has(nameKey(name).split(" ").at(-1)!);

/**
 * Makes a new name conditional on a fact's other end, since the words prove nothing if that end is unknown too.
 */
export function conditionalOn(referent: Referent, other: Referent): Referent {
  if (referent.standing !== "named" || other.standing !== "sought") return referent;
  return { ...referent, given: { types: other.types, readings: other.readings, link: other.link } };
}
