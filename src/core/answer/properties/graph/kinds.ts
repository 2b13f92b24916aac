import { append, compareTexts, groupBy } from "../../../algorithms/groups.ts";
import { looksPlural, singularsOf } from "../../../text/english/inflections.ts";
import { type Entry, fieldKey, type KindClaim, nounKey } from "../entries/entry.ts";
import type { Entries } from "../entries/read-entries.ts";
import type { SheetTable } from "../entries/table-entries.ts";
import { type Column, columnOf } from "./columns.ts";

export const NOTE = "Note";
const MAX_NOUN_WORDS = 4;
const MAX_NAMED = 3;

type Origin = KindClaim["by"] | "table";

/** Entries that a question may call by one noun, such as "books". An entry may be of several kinds. */
export class Kind {
  /** The kind's name as a type of a plan: a singular noun with a capital. */
  readonly name: string;
  readonly entries: Set<Entry>;
  /** What puts entries in the kind. It is empty for the kind of all notes. */
  readonly origins: Origin[];
  /** The kind is a tag or a folder, and most of its notes declare other kinds. */
  readonly isMixed: boolean;
  /** Clauses that say why the kind may have more members than `entries`. */
  readonly gaps: string[] = [];
  /** The tables whose rows these are. */
  readonly places: string[] = [];
  readonly #columns = new Map<string, Column>();
  #fields: Set<string> | undefined;

  constructor(name: string, entries: Iterable<Entry>, origins: Origin[] = []) {
    this.name = name;
    this.entries = new Set(entries);
    this.origins = origins;
    this.isMixed = this.isLoose && [...this.entries].filter(declaresKind).length * 2 > this.entries.size;
  }

  /** Whether only tags or folders name the kind. Their names may be topics, and not what the notes are. */
  get isLoose(): boolean {
    return this.origins.length > 0 && this.origins.every((origin) => origin === "tag" || origin === "folder");
  }

  get fields(): ReadonlySet<string> {
    this.#fields ??= new Set([...new Set([...this.entries].flatMap(({ fields }) => [...fields.keys()]))].sort());
    return this.#fields;
  }

  column(field: string): Column {
    if (!this.#columns.has(field)) this.#columns.set(field, columnOf(field, [...this.entries]));
    return this.#columns.get(field)!;
  }
}

/** Finds the kinds of a view's entries, by the `nounKey` of each noun for them. */
export function kindsOf(entries: Entries, isEnglish: (word: string) => boolean): Map<string, Kind> {
  const kinds = kindsOfNotes(entries, isEnglish);
  const byTables = new Map<string, Kind>();

  for (const [key, named] of groupBy(entries.tables.flatMap(nounsOf), ({ noun }) => nounKey(noun))) {
    const tables = [...new Set(named.map(({ table }) => table))];
    if (kinds.get(key)?.isLoose === false || !tables.every((table) => areAlike(table, tables[0]!))) continue;

    const signature = tables.map(({ rows }) => rows[0]!.id).join();
    const kind = byTables.get(signature) ?? kindOfTables(typeName(named[0]!.noun, isEnglish), tables);
    byTables.set(signature, kind);
    kinds.set(key, kind);
  }
  return kinds.set(nounKey(NOTE), new Kind(NOTE, entries.notes));
}

const nounsOf = (table: SheetTable) =>
  table.rows.length > 0
    ? table.nouns.filter((noun) => nounKey(noun) !== nounKey(NOTE)).map((noun) => ({ noun, table }))
    : [];

/** Tables of one name are counted together if most of their columns are the same, as those of two years are. */
function areAlike({ fields }: SheetTable, other: SheetTable): boolean {
  const shared = fields.filter((field) => other.fields.includes(field));
  return fields[0] === other.fields[0] && shared.length * 2 > Math.max(fields.length, other.fields.length);
}

function kindOfTables(name: string, tables: readonly SheetTable[]): Kind {
  const kind = new Kind(
    name,
    tables.flatMap(({ rows }) => rows),
    ["table"],
  );
  kind.places.push(...new Set(tables.map(({ place }) => place)));
  kind.gaps.push(...new Set(tables.flatMap(({ gap }) => gap ?? [])));
  return kind;
}

function kindsOfNotes({ notes, strays, broken }: Entries, isEnglish: (word: string) => boolean): Map<string, Kind> {
  const claims = new Map<string, (KindClaim & { entry: Entry })[]>();
  for (const entry of notes)
    for (const claim of entry.claims) if (isNoun(claim.noun)) append(claims, nounKey(claim.noun), { ...claim, entry });

  const kinds = new Map<string, Kind>();
  for (const [key, all] of claims) {
    // Where `type: book` is in use, a note in Books with `type: author` is no book.
    const isDeclared = all.some(({ by }) => by === "property");
    const own = all.filter(({ by, entry }) => !isDeclared || by === "property" || !declaresKind(entry));
    const origins = [...new Set(own.map(({ by }) => by))].sort();
    const [noun] = own.map((claim) => fieldKey(claim.noun)).sort(compareTexts);

    const kind = new Kind(
      typeName(noun!, isEnglish),
      own.map(({ entry }) => entry),
      origins,
    );
    if (!isDeclared && origins.includes("folder") && strays.has(key))
      kind.gaps.push(`the folder also has subfolders or other files (${someOf(strays.get(key)!)})`);
    if (broken.has(key)) kind.gaps.push(`the front matter of ${someOf(broken.get(key)!)} cannot be read`);
    kinds.set(key, kind);
  }
  return kinds;
}

const declaresKind = ({ claims }: Entry): boolean => claims.some(({ by }) => by === "property");

const isNoun = (noun: string): boolean => /^\p{L}{2}/u.test(noun) && noun.split(/[\s_/-]+/).length <= MAX_NOUN_WORDS;

export function someOf(names: readonly string[]): string {
  return (
    names.slice(0, MAX_NAMED).join(", ") + (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "")
  );
}

/** "Board games" becomes "Board game". The dictionary tells "movies" from "companies". */
function typeName(noun: string, isEnglish: (word: string) => boolean): string {
  const words = fieldKey(noun).split(" ");
  const last = words.pop()!;
  const singular = looksPlural(last) ? (singularsOf(last).slice(1).find(isEnglish) ?? last.replace(/s$/, "")) : last;
  return [...words, singular].join(" ").replace(/^./u, (first) => first.toUpperCase());
}
