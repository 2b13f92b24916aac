import { basename, extname } from "node:path";
import { ClewError, codeOf } from "../../core/model/errors.ts";
import type { Ontology } from "../../core/model/ontology/ontology.ts";
import { filePath } from "../../core/runtime/arguments.ts";
import type { Context } from "../../core/runtime/connection.ts";
import { formatOf } from "../../formats/file-formats.ts";
import { MAX_RDF_BYTES } from "../../formats/limits.ts";
import { BadFile } from "../../formats/problems.ts";
import { readSmallFile } from "../../sources/files/small-file.ts";
import { yamlText } from "../../sources/files/yaml-text.ts";

const MAX_ONTOLOGY_MB = 1;

export async function parseOntologyText(text: string, origin: string): Promise<Ontology> {
  return (await import("../../core/model/ontology/parse.ts")).parseOntology(text, origin);
}

export async function readOntologyFile(given: string, { cwd }: Context): Promise<{ text: string; ontology: Ontology }> {
  const { BUILT_IN } = await import("../../core/model/ontology/built-in.ts");
  const origin = BUILT_IN.has(given) ? given : filePath(given, cwd);
  const text =
    BUILT_IN.get(given) ??
    (formatOf(origin) === "rdf" ? await importRdf(origin) : yamlText(await readSmallFile(origin, MAX_ONTOLOGY_MB)));
  return { text, ontology: await parseOntologyText(text, origin) };
}

export async function importRdf(path: string): Promise<string> {
  const [{ parseRdf }, { SubjectIndex }, { ontologyFromRdf }] = await Promise.all([
    import("../../formats/rdf/parse-rdf.ts"),
    import("../../formats/rdf/subject-index.ts"),
    import("./from-rdf.ts"),
  ]);
  const triples = await parseRdf(await readSmallFile(path, MAX_RDF_BYTES / 1e6), path).catch((error: unknown) => {
    throw error instanceof BadFile ? new ClewError("bad-usage", `${path} cannot be read.`, error.message) : error;
  });

  const text = ontologyFromRdf(new SubjectIndex(triples), basename(path, extname(path)));
  if (text) return text;
  throw new ClewError("bad-usage", `${path} has no class.`, "Give RDFS, OWL, or data whose things have types.");
}

export async function readFirstTable(path: string) {
  const [{ readTables }, { NotATable }] = await Promise.all([
    import("../../formats/tables/read-tables.ts"),
    import("../../formats/tables/table.ts"),
  ]);
  try {
    return { path, table: (await readTables(path)).tables[0] ?? { rows: [] } };
  } catch (error) {
    if (!(error instanceof NotATable) && codeOf(error) === undefined) throw error;
    throw new ClewError(
      "source-missing",
      `${path} cannot be read as a register.`,
      error instanceof NotATable ? error.message : "Check the path.",
    );
  }
}
