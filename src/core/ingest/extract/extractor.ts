import type { Findings, Profile } from "../../model/graph/findings.ts";
import type { Ontology } from "../../model/ontology/ontology.ts";
import type { ExtractableDocument } from "../../store/graph/findings.ts";
import { DocumentExtraction } from "./document-extraction.ts";
import { EntailmentExtractor } from "./entailment/entailment-extractor.ts";
import type { Judgments } from "./entailment/judgments.ts";
import { LabelReader } from "./forms/labels.ts";
import { readForms } from "./forms/read-forms.ts";
import { Gazetteer } from "./gazetteer.ts";
import { readReplies } from "./llm/read-replies.ts";
import { extractNote } from "./notes.ts";
import { PhraseMatcher } from "./phrases/match.ts";
import { IdentifierFinder } from "./phrases/pieces.ts";
import { ProseExtractor } from "./prose.ts";
import { AttributeReader } from "./prose-attributes.ts";
import { ProseNames } from "./prose-names.ts";
import { extractRecord } from "./records.ts";
import { extractResource } from "./resources.ts";
import { extractStated } from "./stated.ts";
import { extractTasks, readNames } from "./tasks.ts";

/** What models have said of a document. Extraction itself runs none. */
interface ModelResults {
  /** The LLM's replies, by unit hash. */
  replies?: ReadonlyMap<string, string>;
  judgments?: Judgments;
}

/** Runs the extractors over a document: its structure, the ontology's phrases, the checker's scores and an LLM's replies. */
export class Extractor {
  readonly #ontology: Ontology;
  readonly #known: Gazetteer;
  readonly #matcher: PhraseMatcher;
  readonly #finder: IdentifierFinder;
  readonly #labels: LabelReader;
  readonly #attributes: AttributeReader;
  readonly #entailment: EntailmentExtractor;

  constructor(ontology: Ontology) {
    this.#ontology = ontology;
    this.#known = new Gazetteer(ontology);
    this.#matcher = new PhraseMatcher(ontology, this.#known);
    this.#finder = new IdentifierFinder(ontology);
    this.#labels = new LabelReader(ontology);
    this.#attributes = new AttributeReader(ontology, this.#finder);
    this.#entailment = new EntailmentExtractor(ontology, this.#finder);
  }

  extract(
    document: ExtractableDocument,
    { replies = new Map(), judgments }: ModelResults = {},
  ): Findings & { profile?: Profile } {
    const extraction = new DocumentExtraction(document, this.#ontology, this.#known);
    const { statement, resource, recordOf, noteName, verbatim = [], hearsay = [], tasks = [] } = document.structure;
    const { templates = [] } = document.structure;
    const whole = { start: 0, end: document.text.length };

    if (statement) {
      const { source, relation, target, period } = statement;
      const type = this.#ontology.relations.get(relation);
      if (type?.from.includes(source.types[0]!) && type.to.includes(target.types[0]!))
        extraction.state(source, relation, target, whole, "hand", period);
      else
        extraction.findings.unmapped.push({
          ...whole,
          kind: "relation",
          term: relation,
          context: `${source.types[0]} → ${target.types[0]}`,
        });
      return extraction.findings;
    }

    if (resource) {
      extractResource(extraction, resource);
      return extraction.findings;
    }

    if (recordOf !== undefined) {
      const type = this.#ontology.entities.get(recordOf);
      const record = type && extractRecord(extraction, type, { span: whole });
      if (!record) extraction.findings.unmapped.push({ ...whole, kind: "type", term: recordOf });
      for (const relation of record?.name ? extraction.ruledBy("names", record) : [])
        readNames(extraction, relation, record!, record!.name!, whole);
      return extraction.findings;
    }

    extractStated(extraction);
    const [finder, names] = [this.#finder, new ProseNames(extraction, this.#finder)];
    const prose = new ProseExtractor(extraction, names, {
      matcher: this.#matcher,
      finder,
      attributes: this.#attributes,
    });
    const note = noteName === undefined ? undefined : extractNote(extraction, noteName);
    if (note) extractTasks(extraction, note, prose);

    // Open tasks are skipped, because they describe what has not happened.
    const skipped = [
      ...verbatim,
      ...hearsay,
      ...templates,
      ...tasks.filter((task) => task.attributes.status !== "done"),
    ];
    readForms({ extraction, finder, names, labels: this.#labels }, skipped);
    prose.read(skipped, note?.file);
    if (judgments) this.#entailment.read(extraction, names, skipped, judgments);
    const profile = readReplies(extraction, replies, this.#finder);
    return { ...extraction.findings, profile };
  }
}
