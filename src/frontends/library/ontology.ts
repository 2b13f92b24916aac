import type { OntologyChange } from "../../core/model/ontology/diff.ts";
import type { CallOptions } from "../../core/model/progress.ts";
import type { OutputOf } from "../../core/runtime/operation.ts";
import {
  ontologyDiff,
  ontologyImport,
  ontologyKinds,
  ontologyLearn,
  ontologyLock,
  ontologyShow,
  ontologySuggest,
} from "../../features/ontology-tools/index.ts";
import { ontologyExport } from "../../features/rdf/index.ts";
import type { OptionsOf, Run } from "./options.ts";

/** The closed lists of types and relations by which the graph is built. */
export class Ontologies {
  readonly #run: Run;

  /** @internal */
  constructor(run: Run) {
    this.#run = run;
  }

  /** Puts a file, or the built-in `personal` or `business`, in force as the ontology, and extracts every document again. */
  lock(file: string, options?: CallOptions): Promise<OutputOf<typeof ontologyLock>> {
    return this.#run(ontologyLock, { ...options, file });
  }

  /** The ontology in force, or an earlier version. Every caller may read it. */
  show(version?: number): Promise<OutputOf<typeof ontologyShow>> {
    return this.#run(ontologyShow, { number: version });
  }

  /** The kinds and fields that notes' properties and plain tables have by themselves, which questions may use too. */
  kinds(options?: OptionsOf<typeof ontologyKinds>): Promise<OutputOf<typeof ontologyKinds>> {
    return this.#run(ontologyKinds, { ...options });
  }

  /** The ontology in force as Turtle: its classes and properties, or the SHACL shapes that every export of the graph passes. */
  async export(format?: "rdfs" | "shacl"): Promise<string> {
    return (await this.#run(ontologyExport, { format })).text;
  }

  /** Drafts an ontology from an RDFS or OWL file, or from RDF data. It locks nothing; `lock` takes such a file too. */
  import(file: string): Promise<OutputOf<typeof ontologyImport>> {
    return this.#run(ontologyImport, { file });
  }

  /** How a file or a version differs from the ontology in force, or from `against`. With neither, what the last lock changed. */
  async diff(given?: string | number, against?: string | number): Promise<OntologyChange[]> {
    return (await this.#run(ontologyDiff, { file: given?.toString(), against: against?.toString() })).changes;
  }

  /** Drafts the next version from example questions, registers' columns and unmapped findings. It locks nothing. */
  suggest(options?: OptionsOf<typeof ontologySuggest>): Promise<OutputOf<typeof ontologySuggest>> {
    return this.#run(ontologySuggest, { ...options });
  }

  /** Proposes phrases from a JSONL file of `{ text, triples }`, and gives the ontology with them added. It locks nothing. */
  learn(examples: string, options?: CallOptions): Promise<OutputOf<typeof ontologyLearn>> {
    return this.#run(ontologyLearn, { ...options, examples });
  }
}
