import { append, groupBy } from "../../../algorithms/groups.ts";
import { nameKey } from "../../../model/graph/referent.ts";
import type { View } from "../../../store/view.ts";
import type { ViewTransaction } from "../../../store/view-transaction.ts";
import { loadEnglishWords } from "../../../text/english/dictionary.ts";
import { type Entry, nounKey, TAGS } from "../entries/entry.ts";
import { type Entries, readEntries } from "../entries/read-entries.ts";
import { Kind, kindsOf, NOTE } from "./kinds.ts";
import { type PropertyLink, resolveLinks } from "./links.ts";

/** A text that some entry has as the value of a field. */
export interface HeldValue {
  entry: Entry;
  field: string;
  value: string;
}

/** A field that links, with the kinds that it links from and to. */
export interface PropertyRelation {
  links: PropertyLink[];
  targets: Set<Entry>;
  from: Set<Kind>;
  to: Set<Kind>;
}

const MAX_VALUE_LENGTH = 100;

const graphs = new WeakMap<View, { version: number; graph: PropertyGraph }>();

/**
 * The kinds, fields and relations that the notes and spreadsheets of one view have by themselves. It is worked out when
 * first needed and never stored, since each part of it depends on which documents the caller may read.
 */
export class PropertyGraph {
  /** The kinds, by the `nounKey` of each noun for them. */
  readonly kinds: ReadonlyMap<string, Kind>;
  /** The kind that every note is of. */
  readonly notes: Kind;
  /** The notes that link and that nothing gives a kind. No word names them, but links pass through them. */
  readonly others: Kind;
  readonly relations = new Map<string, PropertyRelation>();
  readonly byId = new Map<string, Entry>();
  /** The entries, by the `nameKey` of each name and alias. */
  readonly byName = new Map<string, Entry[]>();
  /** The values that have a letter, by `nameKey`. */
  readonly values = new Map<string, HeldValue[]>();
  readonly #kindsOf = new Map<Entry, Kind[]>();

  private constructor(entries: Entries, isEnglish: (word: string) => boolean) {
    this.kinds = kindsOf(entries, isEnglish);
    this.notes = this.kinds.get(nounKey(NOTE))!;
    for (const kind of new Set(this.kinds.values()))
      for (const entry of kind.entries) append(this.#kindsOf, entry, kind);

    const links = resolveLinks(this.notes);
    const linking = [...links.values()].flat().map(({ source }) => source);
    this.others = new Kind(
      "Other note",
      linking.filter((entry) => this.mainKindsOf(entry).length === 0),
    );
    for (const entry of this.others.entries) append(this.#kindsOf, entry, this.others);

    for (const [field, own] of links) {
      const kindsAt = (end: "source" | "target") => new Set(own.flatMap((link) => this.mainKindsOf(link[end])));
      this.relations.set(field, {
        links: own,
        targets: new Set(own.map(({ target }) => target)),
        from: kindsAt("source"),
        to: kindsAt("target"),
      });
    }

    const targets = [...links.values()].flat().map(({ target }) => target);
    for (const entry of new Set([...this.#kindsOf.keys(), ...targets])) this.#index(entry);
  }

  static async of(transaction: ViewTransaction, signal?: AbortSignal): Promise<PropertyGraph> {
    const { view, state } = transaction;
    const known = graphs.get(view);
    if (known?.version === state.version) return known.graph;

    const graph = new PropertyGraph(await readEntries(transaction, signal), await loadEnglishWords());
    graphs.set(view, { version: state.version, graph });
    return graph;
  }

  kindsOf(entry: Entry): Kind[] {
    return this.#kindsOf.get(entry) ?? [];
  }

  /** The kinds that relations join. A tag or a folder that mostly holds notes of declared kinds would join them all. */
  mainKindsOf(entry: Entry): Kind[] {
    return this.kindsOf(entry).filter((kind) => kind !== this.notes && !kind.isMixed);
  }

  #index(entry: Entry): void {
    this.byId.set(entry.id, entry);
    for (const key of groupBy([entry.name, ...entry.aliases], nameKey).keys()) append(this.byName, key, entry);

    for (const [field, written] of entry.fields) {
      const texts = written.flatMap(({ value }) =>
        typeof value === "string" && value.length <= MAX_VALUE_LENGTH ? value : [],
      );
      for (const value of field === TAGS ? texts.flatMap(withParentTags) : texts)
        if (/\p{L}/u.test(value)) append(this.values, nameKey(value), { entry, field, value });
    }
  }
}

/** A note with the tag `garden/roses` has the tag `garden` too. */
export function withParentTags(tag: string): string[] {
  return tag.split("/").map((_, at, parts) => parts.slice(0, at + 1).join("/"));
}
