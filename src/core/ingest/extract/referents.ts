/**
 * A referent's `standing` says how well a document pins an entity down: it is `declared` by a row or a note,
 * `identified` by an identifier, `named`, or only `sought`, which counts if another document knows it. Its `rungs` are
 * its keys, one for each of the type's identity rules, and entity resolution joins referents by them.
 */
import type { Link } from "../../model/document.ts";
import { idOf, idOfName, linkKey, nameKey, type Referent } from "../../model/graph/referent.ts";
import { type EntityType, isIdentifier, type Ontology, type Value } from "../../model/ontology/ontology.ts";
import type { ExtractableDocument } from "../../store/graph/findings.ts";
import { addressOf } from "../../text/names/addresses.ts";
import { splitLegalForm } from "../../text/names/legal-form.ts";
import type { Gazetteer } from "./gazetteer.ts";
import { NameHinter } from "./name-hints.ts";

/** What one document says about an entity. */
export interface EntityDescription {
  name?: string;
  aliases?: string[];
  identifiers?: Record<string, string>;
  attributes?: Record<string, Value>;
}

interface Naming {
  /** Longer names that the surrounding words may form, normalised by `nameKey`. */
  readings?: string[];
  /** Whether the name makes a new entity if none is known by it. */
  mayBeNew: boolean;
  isGuessed?: boolean;
}

type ReferringDocument = Pick<ExtractableDocument, "id" | "source" | "itemKey" | "text">;

const MAX_NAME_LENGTH = 300;
const WIKILINK = /^!?\[\[([^[\]|#]*)[^[\]]*\]\]$/;

export const tidyName = (name: string): string =>
  name
    .slice(0, MAX_NAME_LENGTH * 2)
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, MAX_NAME_LENGTH)
    .replace(/\p{Cs}/gu, "");

/** Makes referents, which are one document's references to entities. No other document is consulted. */
export class Referents {
  readonly #ontology: Ontology;
  readonly #known: Gazetteer;
  readonly #document: ReferringDocument;
  readonly #hints: NameHinter;

  constructor(ontology: Ontology, known: Gazetteer, document: ReferringDocument) {
    this.#ontology = ontology;
    this.#known = known;
    this.#document = document;
    this.#hints = new NameHinter(ontology, document.text, [document.source, document.itemKey]);
  }

  /**
   * The referent of a row, a note or a task. With no identifying key it matches nothing else, and `place` makes it
   * unique.
   */
  declared(type: EntityType, description: EntityDescription, place = "", addresses?: readonly string[]): Referent {
    const referent = this.identified(type, description);
    const isFile = type.madeFrom === "notes";
    const rungs = isFile || (type.madeFrom && !referent.identifiers) ? [] : referent.rungs!;

    return {
      ...referent,
      standing: "declared",
      rungs: rungs.some(Boolean) ? rungs : [...rungs, idOf(type.name, this.#document.id, place)],
      addresses: addresses?.map((address) => linkKey(this.#document.source, address)),
      isFile: isFile || undefined,
    };
  }

  /** The referent of an RDF resource. It merges with another only by IRI or identifier, never by name. */
  resource(type: EntityType, description: EntityDescription, address: string): Referent {
    const referent = this.identified(type, description);
    const keys = referent.rungs!.map((rung, place) => (type.identity[place]!.includes("name") ? null : rung));
    const isFile = type.madeFrom === "notes" || undefined;
    return {
      ...referent,
      standing: "declared",
      rungs: [...keys, idOf(type.name, address)],
      addresses: [address],
      isFile,
    };
  }

  identified(type: EntityType, { name, aliases = [], identifiers = {}, attributes = {} }: EntityDescription): Referent {
    const keyOf = (field: string) => {
      if (field === "name") return name && nameKey(name);
      if (Object.hasOwn(identifiers, field))
        return identifiers[field]!.normalize("NFC").toLowerCase().replace(/\s+/g, "");
      return Object.hasOwn(attributes, field) ? nameKey(String(attributes[field])) : undefined;
    };
    const rungOf = (fields: readonly string[]) =>
      fields.every(keyOf) ? idOf(type.name, fields, fields.map(keyOf)) : null;

    return {
      types: [type.name],
      standing: "identified",
      name: name && tidyName(name),
      aliases: aliases.length > 0 ? [...new Set(aliases.map(tidyName))].sort() : undefined,
      identifiers:
        Object.keys(identifiers).length > 0 ? Object.fromEntries(Object.entries(identifiers).sort()) : undefined,
      rungs: type.identity.map(rungOf),
      ...this.#hints.ofRecord(type, [name ?? "", ...aliases].map(tidyName)),
    };
  }

  /**
   * Narrows the types that a bare name can have. Given a project or a task it is the project, since a parent task is
   * always given by address.
   */
  #nameable(types: readonly string[]): readonly string[] {
    const others = types.filter((type) => this.#ontology.entities.get(type)?.madeFrom !== "tasks");
    return others.length === 1 ? others : types;
  }

  named(allowed: readonly string[], written: string, { readings = [], mayBeNew, isGuessed }: Naming): Referent {
    const types = this.#nameable(allowed);
    const known = this.#known.find(written, types);
    const name = known?.name ?? tidyName(written);
    const key = nameKey(name);
    const all = [...new Set([...readings, key])].filter(Boolean);

    const type = this.#ontology.entities.get(known?.type ?? (types.length === 1 ? types[0]! : ""));
    if (!type || !key || !(mayBeNew || known)) return this.sought(types, all);

    // A person's name is taken to mean one person only within one file.
    const scope = type.personLike && !known ? [this.#document.source, this.#document.itemKey] : [];
    const rungs = [idOfName(type.name, key, ...scope)];
    return {
      types: [type.name],
      standing: "named",
      name,
      rungs,
      readings: all,
      isGuessed: (isGuessed && !known) || undefined,
      ...this.#hints.ofName(type, key, Boolean(isGuessed && !known)),
    };
  }

  /** The referent of a tag, which is the note of that name if there is one. */
  tag(types: readonly string[], name: string): Referent {
    const referent = this.named(types, name, { mayBeNew: true });
    const isLabel = referent.standing === "named" && !referent.nameOf;
    return isLabel ? { ...referent, page: linkKey(this.#document.source, addressOf(name)) } : referent;
  }

  sought(types: readonly string[], readings: readonly string[]): Referent {
    const stems = readings.map(splitLegalForm).flatMap(({ stem, form }) => (form ? stem : []));
    return {
      types: [...types],
      standing: "sought",
      readings: [...readings],
      wantsStems: stems.length > 0 ? stems : undefined,
    };
  }

  /**
   * The referent of a link's target. If no such note exists the target is a name, shared by all links to it in the
   * source.
   */
  linked(allowed: readonly string[], address: string, written: string, isGuessed = false): Referent {
    const types = this.#nameable(allowed);
    const link = linkKey(this.#document.source, address);
    const others = types.map((type) => this.#ontology.entities.get(type)!).filter((type) => type.madeFrom !== "notes");
    if (others.length === 0) return { ...this.sought(types, []), link };

    const name = written.slice(written.lastIndexOf("/") + 1);
    const referent = this.named(types, name, {
      mayBeNew: types.length === 1 && !(isGuessed ? others[0]!.knownOnly : others[0]!.madeFrom),
      isGuessed,
    });
    if (referent.rungs && others[0]!.personLike)
      referent.rungs = [idOfName(types[0]!, nameKey(name), this.#document.source)];
    return { ...referent, link, shortFor: undefined };
  }

  /**
   * The referent of a link's target, which counts only if the target exists. `near` is the folder of the linking note.
   */
  at(types: readonly string[], { address, otherwise }: Pick<Link, "address" | "otherwise">, near?: string): Referent {
    const { source } = this.#document;
    const isOpen = otherwise !== undefined || !address.startsWith("/");
    return {
      ...this.sought(types, []),
      link: linkKey(source, address),
      otherLink: otherwise && linkKey(source, otherwise),
      near: isOpen ? near : undefined,
    };
  }

  /** The referent that a cell or a property gives by a link, an identifier or a name. */
  written(allowed: readonly string[], text: string): Referent {
    const types = this.#nameable(allowed);
    const target = WIKILINK.exec(text)?.[1]?.trim();
    if (target) return this.linked(types, addressOf(target), target);

    const [, name, bracketed] = /^(.+?) ?[(<]([^()<>]+)[)>]$/.exec(text.slice(0, MAX_NAME_LENGTH)) ?? [];
    const found = this.identifierIn(types, text) ?? (bracketed ? this.identifierIn(types, bracketed) : undefined);
    if (found)
      return this.identified(found.type, {
        name: found.value === text ? undefined : name,
        identifiers: { [found.field]: found.value },
      });

    const isNamed = ({ madeFrom, identity, identifiers }: EntityType) =>
      !madeFrom && (identity.flat().includes("name") || !Object.values(identifiers).some(Boolean));
    return this.named(types, text, {
      mayBeNew: types
        .map((type) => this.#ontology.entities.get(type)!)
        .every((type) => type.personLike || isNamed(type)),
    });
  }

  identifierIn(
    types: readonly string[],
    value: string,
  ): { type: EntityType; field: string; value: string } | undefined {
    for (const type of value.length > MAX_NAME_LENGTH ? [] : types.map((name) => this.#ontology.entities.get(name)!)) {
      const [field] =
        Object.entries(type.identifiers).find(([, pattern]) => pattern && isIdentifier(pattern, value)) ?? [];
      if (field) return { type, field, value };
    }
    return undefined;
  }
}
