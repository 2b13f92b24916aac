import type { Span } from "../../core/model/document.ts";
import type { Read, ReadOptions, SourceDocument } from "../../core/model/source.ts";
import type { StatedFact } from "../../core/model/structure.ts";
import { addressOf } from "../../core/text/names/addresses.ts";
import { type FileContent, textOf } from "../format.ts";
import { problem } from "../problems.ts";
import { TextBuilder } from "../text-builder.ts";
import { libraryEntryOf, paperOf, withCrossrefs } from "./entry.ts";
import { JabRefSettings, listIn } from "./jabref.ts";
import { fromLatex } from "./latex.ts";
import { namesFrom, surnameOf } from "./names.ts";
import { parseLibrary, type RawEntry } from "./syntax.ts";

const MAX_LISTED_FAULTS = 100;

/** Each entry of a BibTeX or biblatex file is a document, and a Paper. */
export async function* readLibrary(content: FileContent, { onShare }: ReadOptions): AsyncIterable<Read> {
  const { uri } = content;
  const { entries, comments, faults } = parseLibrary(textOf(content));
  if (entries.length + faults.length + comments.length === 0)
    return yield problem(
      uri,
      "bad-entry",
      "It holds no entry. Each starts a line, as in `@article{key, title = {…}}`.",
    );

  for (const { line, key, cause } of faults.slice(0, MAX_LISTED_FAULTS))
    yield problem(uri, "bad-entry", `The entry ${key ? `"${key}" ` : ""}on line ${line} ${cause}. Mend it, then sync.`);
  if (faults.length > MAX_LISTED_FAULTS)
    yield problem(uri, "bad-entry", `${faults.length - MAX_LISTED_FAULTS} more entries are broken.`);

  const settings = new JabRefSettings(comments);
  const firstLines = new Map<string, number>();

  for (const [index, entry] of withCrossrefs(entries).entries()) {
    onShare?.(index / entries.length);
    const { key, line } = entry;
    const first = firstLines.get(key);

    if (key === "") yield problem(uri, "bad-entry", `The entry on line ${line} has no key. Give it one.`);
    else if (first)
      yield problem(
        uri,
        "repeated-id",
        `Line ${line} repeats the key ${key} of line ${first}, which was kept. Give it its own.`,
      );
    else yield documentOf(entry, uri, settings.groupsOf(entry));
    firstLines.set(key, first ?? line);
  }
}

function documentOf(entry: RawEntry, library: string, groups: string[]): SourceDocument {
  const { key, line, fields } = entry;
  const known = libraryEntryOf(entry);
  const { title, year, venue, doi, arxiv, date } = known;
  const printed = (name: string) => fromLatex(fields.get(name) ?? "");
  const [authors, editors] = [namesFrom(fields.get("author") ?? ""), namesFrom(fields.get("editor") ?? "")];
  const [keywords, cites] = [listIn(fields.get("keywords")), listIn(fields.get("cites"))];

  const builder = new TextBuilder();
  const spans = builder.fields({
    title,
    authors: authors.join("; "),
    editors: editors.join("; "),
    year,
    venue,
    publisher: printed("publisher"),
    doi,
    arXiv: arxiv,
    keywords: keywords.join("; "),
    groups: groups.join("; "),
    cites: cites.join("; "),
    key,
  });

  // A heading starts a unit, so the abstract is embedded by itself.
  for (const [heading, names] of Object.entries({
    Abstract: ["abstract"],
    Notes: ["note", "annote", "annotation", "comment"],
  })) {
    const texts = names.map(printed).filter(Boolean);
    if (texts.length > 0) builder.heading(2, heading);
    for (const text of texts) builder.add(text);
  }

  const stated = (
    span: Span | undefined,
    relation: string,
    names: string[],
    targetOf: (name: string) => StatedFact["target"],
  ) =>
    names.map((name) => ({
      ...builder.narrow(span!, name),
      source: 0,
      relation,
      target: targetOf(name),
      when: relation === "filedUnder" ? undefined : year?.toString(),
    }));
  const paper = paperOf(known);
  const surname = authors[0] && surnameOf(authors[0]);

  return {
    key,
    uri: `${library}#${encodeURIComponent(key)}`,
    kind: "entry",
    title,
    ...builder,
    line,
    date,
    identifiers: Object.values(paper.identifiers!),
    addresses: [addressOf(`@${key}`)],
    entities: [
      {
        ...paper,
        aliases: surname && year ? [`${surname} ${year}`, `${surname} et al. ${year}`] : [],
        ...builder.narrow(spans.all, title),
      },
    ],
    facts: [
      ...stated(spans.authors, "authoredBy", authors, (name) => ({ type: "Person", name })),
      ...stated(spans.groups, "filedUnder", groups, (name) => ({ type: "Topic", name })),
      ...stated(spans.keywords, "filedUnder", keywords, (name) => ({ type: "Topic", name })),
      ...stated(spans.cites, "cites", cites, (name) => ({ type: "Paper", address: addressOf(`@${name}`) })),
    ],
    verbatim: [spans.all],
  };
}
