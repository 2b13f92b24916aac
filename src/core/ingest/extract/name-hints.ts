import { idOfName, type NameHints, nameKey } from "../../model/graph/referent.ts";
import { type EntityType, type Ontology, takesNewNames } from "../../model/ontology/ontology.ts";
import { splitLegalForm } from "../../text/names/legal-form.ts";
import { FullNames } from "./full-names.ts";

/** Notes what one document shows about a name. Entity resolution weighs these hints when the graph is read. */
export class NameHinter {
  readonly #ontology: Ontology;
  readonly #text: string;
  /** What confines a person's name to the document's file. */
  readonly #file: readonly string[];
  #fullNames: FullNames | undefined;

  constructor(ontology: Ontology, text: string, file: readonly string[]) {
    this.#ontology = ontology;
    this.#text = text;
    this.#file = file;
  }

  /** The hints for the names of a record. */
  ofRecord(type: EntityType, names: readonly string[]): NameHints {
    if (type.personLike) return { nameOf: "person" };
    if (type.madeFrom) return {};

    const parts = names.map((name) => splitLegalForm(nameKey(name)));
    const longer = takesNewNames(type) ? parts.filter(({ stem }) => stem.includes(" ")) : [];
    return {
      stems: listOf(parts.filter(({ form }) => form).map(({ stem }) => stem)),
      firstWords: listOf(longer.map(({ stem }) => stem.split(" ")[0]!)),
    };
  }

  /** The hints for a bare name, given as `nameKey` gives it. Only a name in prose may be short for another. */
  ofName(type: EntityType, name: string, isInProse: boolean): NameHints {
    if (type.madeFrom || this.#isForTags(type)) return {};

    const hints: NameHints = { nameOf: "thing", ...this.ofRecord(type, [name]) };
    const isOneWord = !name.includes(" ");
    if (!isInProse || !(isOneWord || type.personLike)) return hints;

    this.#fullNames ??= new FullNames(this.#text);
    const fullNames = this.#fullNames;
    const [person, firm] = isOneWord ? [fullNames.ofPerson(name), fullNames.ofFirm(name)] : [];
    const full = type.personLike ? person : firm;
    return {
      ...hints,
      ...(full && { shortFor: { name: full, id: idOfName(type.name, full, ...(type.personLike ? this.#file : [])) } }),
      ...(type.personLike && fullNames.isTitled(name) && { isTitled: true }),
      ...(!type.personLike && firm && { wantsStems: [splitLegalForm(firm).stem] }),
      ...(!type.personLike && person && !firm && { mayBePerson: person }),
    };
  }

  /** A tag or a loose link may be any words, so it says nothing about a firm or a person of that name. */
  #isForTags({ name }: EntityType): boolean {
    const { relations, tags } = this.#ontology;
    return [...relations.values()].some(
      (relation) => (relation.rule === "looseLinks" || relation.name === tags["#*"]) && relation.to.includes(name),
    );
  }
}

/** The distinct words in order, or nothing if there are none, so that an empty list is not stored. */
const listOf = (words: readonly string[]): string[] | undefined =>
  words.length > 0 ? [...new Set(words)].sort() : undefined;
