import type { CallOptions } from "./progress.ts";

/** Narrows a read. Several values of one field mean any of them, and the fields must all hold. */
export interface Scope {
  collection?: string | readonly string[];
  project?: string | readonly string[];
  /** A source's path, as given to `add`. */
  source?: string | readonly string[];
  /** A kind of document, such as `markdown`, `pdf`, `code` or `mail`. docs/sources/files.md lists them. */
  kind?: string | readonly string[];
  /** `2024`, `2024-03`, `2024-03-05` or an ISO time. It is compared with a document's own date, else its modified time. */
  since?: string | Date;
  /** The inclusive end of the dates: `2024-03` reaches to the end of March. */
  until?: string | Date;
}

/** What every read takes. */
export interface ViewOptions extends Scope, CallOptions {}

/** A caller and a scope, resolved. Every read of documents goes through one. */
export interface ViewRequest {
  /**
   * The caller's name, which is absent for the store's owner, who may read everything. A source that is private to a
   * person is read only if `sources` has its address.
   */
  caller?: string;
  /**
   * The caller stands for people outside Clew, who are in these groups. They do not count as "every caller", so a
   * source with no readers is closed to them, except the source at `home`, which they come from.
   */
  outsiders?: { home: string; groups: string[] };
  collections?: string[];
  projects?: string[];
  /** Sources, each by its address or its name. */
  sources?: string[];
  kinds?: string[];
  from?: number;
  to?: number;
  /** @internal The id of a source that is read even if it is private to a person, because one of its documents was named. */
  opened?: string;
  /** @internal Leaves out what other people have shared, unless `sources` has its address. */
  withoutShared?: boolean;
  /** @internal The names that the user gave. The read is refused if the caller has nothing by one of them. */
  checked?: ScopeNames;
  /**
   * @internal Only units whose stated day is in this range are in scope. The range narrows passages, and not the graph.
   */
  days?: { from?: string; to?: string };
}

/** The names in a scope. A source has each address that its name may stand for. */
export interface ScopeNames extends Pick<ViewRequest, "collections" | "projects" | "kinds"> {
  sources?: { given: string; spellings: string[] }[];
}

/** The kinds of document that Clew's own sources give. */
export const KINDS =
  "markdown canvas evernote org text jsonl record statement pdf entry rdf word odt slides epub notebook spreadsheet html web mail quoted-mail image code commit issue repository memo task conversation".split(
    " ",
  );
