import { contentHash } from "../../text/hash.ts";
import { fold } from "../../text/words.ts";

/**
 * Something that a document refers to, as that document puts it. Which referents are one entity depends on what a
 * caller may read, so it is worked out on reading and never stored. docs/guides/review.md has the rules.
 */
export interface Referent extends NameHints {
  /** The referent's type. Only a `sought` referent may have several. */
  types: string[];
  /**
   * How the document refers to the entity:
   * - `declared`: a row, a note or a task is this entity.
   * - `identified`: a text gives its identifier.
   * - `named`: a text gives only its name. It is whatever is known by that name, or else an entity of its own.
   * - `sought`: a text gives only its name, and it is dropped unless that name is known.
   * - `apart`: a person has split it from the entity that it would otherwise be.
   */
  standing: "declared" | "identified" | "named" | "sought" | "apart";
  name?: string;
  aliases?: string[];
  identifiers?: Record<string, string>;
  /**
   * A hash of the referent's value for each of its type's identity keys, strongest first. An entity's strongest hash is
   * its id.
   */
  rungs?: (string | null)[];
  /**
   * For a referent that `isFirm` rejects: the names that its words may be, as `nameKey` gives them, likeliest first.
   */
  readings?: string[];
  /** The addresses by which links reach the referent, from `linkKey`. The first is its whole path. */
  addresses?: string[];
  /** The referent was written as a link to this address. */
  link?: string;
  /** The address to use if nothing has the first. */
  otherLink?: string;
  /** The folder of the note that holds the link. */
  near?: string;
  /** The referent is dropped if a link to this address resolves. */
  unlessLink?: string;
  /** The referent is dropped unless this other end of its phrase is known. */
  given?: Pick<Referent, "types" | "readings" | "link">;
  /** Only a phrase implies the type, so a declaration of another type overrules it. */
  isGuessed?: true;
  /** A person chose the entity, so the referent resolves first to whatever has the id in `rungs`. */
  isPinned?: true;
  /** The referent is a file, which only a link can reach, since a file's name need not be the name of its subject. */
  isFile?: true;
  /** The later `rungs` are further values of the first key, and a referent that shares any of them is the same entity. */
  isChained?: true;
}

/**
 * What a document shows about a name besides its spelling. No id or fingerprint depends on these, so decisions outlive
 * a change in them. Names here are as `nameKey` gives them.
 */
export interface NameHints {
  /** Whether the name is that of a `personLike` type or of another. A tag has neither. */
  nameOf?: "person" | "thing";
  /** Those of the referent's names that end in a legal form, without it: "paylane" for Paylane BV. */
  stems?: string[];
  /** The same for other names that the referent may stand for. */
  wantsStems?: string[];
  /** The first word of each of a thing's longer names: "corvane" for Corvane Software Ltd. */
  firstWords?: string[];
  /** For a name of one word: the only full name that its document gives for it, and the id that that name would have. */
  shortFor?: { name: string; id: string };
  /** For a thing's name of one word: the only name in its document that holds the word and could be a person's. */
  mayBePerson?: string;
  /** The document puts a title, such as "Dr", before the name. */
  isTitled?: true;
  /** For a tag: the address that its page would have, from `linkKey`. */
  page?: string;
}

/** A referent with the hash of its content, by which mentions and evidence point to it. */
export interface StoredReferent extends Referent {
  ref: string;
}

const MAX_KEY_LENGTH = 200;

export const idOf = (...parts: readonly unknown[]): string => contentHash(...parts).slice(0, 16);

export const isEntityId = (text: string): boolean => /^[0-9a-f]{16}$/.test(text);

/**
 * The id of an entity that has only a name, given as `nameKey` gives it. It is also the hash for the identity key
 * `name`.
 */
export const idOfName = (type: string, name: string, ...scope: string[]): string =>
  idOf(type, ["name"], [name], ...scope);

/** The form in which two spellings of a name compare equal. "C++" is not "C#", and "the" in front is nothing. */
export function nameKey(name: string): string {
  const words = name.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}'’]*(?:[+#]+(?![\p{L}\p{N}]))?|&/gu) ?? [];
  const keys = words.map((word) =>
    word === "&" ? "and" : fold(word.replace(/['’]/g, "")) + word.replace(/[^+#]/g, ""),
  );
  const key = (keys.length > 1 && keys[0] === "the" ? keys.slice(1) : keys).join(" ");
  return key.length > MAX_KEY_LENGTH ? `${key.slice(0, MAX_KEY_LENGTH).replace(/\p{Cs}/u, "")} ${idOf(key)}` : key;
}

/** Qualifies an address by its source, since it means nothing outside that source. */
export const linkKey = (source: string, address: string): string => `${source}:${address}`;

/** Whether a referent establishes an entity by itself, so that other referents may resolve to it. */
export function isFirm({ standing }: Referent): boolean {
  return standing === "declared" || standing === "identified";
}

/** Every name and identifier of a referent, as `nameKey` gives them. */
export function namesOf({ name, aliases = [], identifiers = {} }: Referent): string[] {
  return [...new Set([name ?? "", ...aliases, ...Object.values(identifiers)].map(nameKey))].filter(Boolean);
}

/** The hash by which a decision refers to a referent. It leaves out what a move of the file would change. */
export function fingerprintOf({ types, name, identifiers, readings, link }: Referent, ...context: string[]): string {
  return idOf(types, identifiers ?? name ?? readings, link?.slice(link.indexOf(":")), ...context);
}

/** Makes the keys by which referents are looked up. A hash in `rungs` is a key as it is. */
export const LookUp = {
  called: (name: string): string => `c:${name}`,
  wantsName: (name: string): string => `w:${name}`,
  withStem: (stem: string): string => `s:${stem}`,
  at: (address: string): string => `a:${address}`,
  wantsAddress: (address: string): string => `l:${address}`,
};

export function keysOf(referent: Referent): string[] {
  const { rungs = [], readings = [], addresses = [], link, otherLink, page, shortFor } = referent;
  const stems = [referent.stems, referent.wantsStems, referent.firstWords].flatMap((each) => each ?? []);
  const names = isFirm(referent) || referent.standing === "apart" ? namesOf(referent) : [];

  return [
    ...new Set([
      ...rungs.filter((rung) => rung !== null),
      ...names.map(LookUp.called),
      ...addresses.map(LookUp.at),
      ...readings.map(LookUp.wantsName),
      ...stems.map(LookUp.withStem),
      ...(shortFor ? [LookUp.wantsName(shortFor.name)] : []),
      ...[link, otherLink, page].filter((each) => each !== undefined).map(LookUp.wantsAddress),
    ]),
  ];
}

/** Whether a text holds a name's words in a row, however either is spelt. */
export function holdsName(text: string, name: string): boolean {
  return ` ${text.split(/\s+/).map(nameKey).filter(Boolean).join(" ")} `.includes(` ${nameKey(name)} `);
}
