import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { Extractor } from "../../core/ingest/extract/extractor.ts";
import { statementSpans } from "../../core/ingest/extract/phrases/pieces.ts";
import { openRecord } from "../../core/ingest/open-record.ts";
import { splitDocument } from "../../core/ingest/split/split-document.ts";
import { type Citation, overlaps, type Span, type Unit } from "../../core/model/document.ts";
import { ClewError } from "../../core/model/errors.ts";
import type { Findings } from "../../core/model/graph/findings.ts";
import type { Ontology } from "../../core/model/ontology/ontology.ts";
import type { SourceDocument } from "../../core/model/source.ts";
import { pathOf, sourceUri } from "../../core/model/source-uri.ts";
import { citer } from "../../core/store/citation.ts";
import { contentHash } from "../../core/text/hash.ts";
import { withoutSecrets } from "../../formats/secrets.ts";

const MAX_FILE_BYTES = 300_000;

/** A document that is read and not stored. */
export interface NewDocument extends SourceDocument {
  units: Unit[];
  /** The sentences of the document's prose. */
  sentences: Span[];
  findings: Findings;
  cite(span: Span): Citation;
}

/** Parses a file as `add` would, without storing it. Returns its documents, and a message for each part that failed. */
export async function readNewFile(
  path: string,
  records: string | undefined,
  ontology: Ontology,
  context: Parameters<typeof openRecord>[1],
): Promise<{ documents: NewDocument[]; problems: string[] }> {
  const uri = sourceUri(path, path);
  const source = await openRecord({ kind: "files", uri, options: { records } }, context);
  await source.identify?.();

  const item = (await stat(path)).isFile() ? await source.find?.(basename(pathOf(uri))) : undefined;
  if (!item) throw new ClewError("bad-usage", `${path} is a folder.`, "Give one file.");
  const tooLarge = new ClewError(
    "bad-usage",
    `${path} is over the limit of ${MAX_FILE_BYTES / 1000} kB for a correlation.`,
    "Give a part of it, or add it and ask.",
  );

  if (item.size > MAX_FILE_BYTES && !/\.(?:pdf|do[ct][xm]|rtf|pp[ts][xm]|f?od[tp]|epub|ipynb|eml)$/i.test(path))
    throw tooLarge;

  const extractor = new Extractor(ontology);
  const [documents, problems]: [NewDocument[], string[]] = [[], []];
  let size = 0;
  for await (const found of source.read(item, {})) {
    if ("failure" in found) problems.push(found.failure.message);
    if (!("text" in found)) continue;

    size += found.recordOf ? 0 : found.text.length;
    if (size > MAX_FILE_BYTES) throw tooLarge;
    documents.push(...splitAndExtract(withoutSecrets(found), extractor));
  }

  if (documents.length === 0)
    throw new ClewError("source-unsupported", `${path} cannot be read.`, problems[0] ?? "It has no words.");
  return { documents, problems };
}

function splitAndExtract(read: SourceDocument, extractor: Extractor): NewDocument[] {
  const { key, title, uri, text, line, verbatim = [], recordOf } = read;
  const { units } = splitDocument(read);
  if (units.length === 0) return [];

  const document = { id: contentHash("external", uri).slice(0, 16), key, title, uri };
  const cite = citer({ document, text, line: line ?? null, structure: read });
  const numbered = units.map(({ start, end }, id) => ({ start, end, id, hash: "" }));
  const isProse = (span: Span) => !recordOf && !verbatim.some((other) => overlaps(other, span));

  return [
    {
      ...read,
      units,
      sentences: units.flatMap(({ start, end }) => statementSpans(text.slice(start, end), start)).filter(isProse),
      findings: extractor.extract({
        id: document.id,
        source: "",
        itemKey: key,
        title,
        line: line ?? null,
        text,
        structure: read,
        units: numbered,
      }),
      cite: (span) => ({ ...cite(span), external: true }),
    },
  ];
}
