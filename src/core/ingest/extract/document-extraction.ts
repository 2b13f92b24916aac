import type { Span } from "../../model/document.ts";
import { type Extractor, type Findings, noFindings, type Period } from "../../model/graph/findings.ts";
import type { Referent } from "../../model/graph/referent.ts";
import type { Ontology, RelationType } from "../../model/ontology/ontology.ts";
import type { ExtractableDocument } from "../../store/graph/findings.ts";
import { untickedSpans } from "../../text/boxes.ts";
import { blankSpans, type HiddenSpan, unassertedSpans } from "../../text/hidden.ts";
import type { Gazetteer } from "./gazetteer.ts";
import { Referents } from "./referents.ts";

/** The state of one document's extraction: its text, and the findings so far. */
export class DocumentExtraction {
  readonly document: ExtractableDocument;
  readonly ontology: Ontology;
  readonly known: Gazetteer;
  readonly referents: Referents;
  readonly findings: Findings = noFindings();
  /** The comments, struck-out text, embeds and placeholders of a document that is not code. */
  readonly unasserted: HiddenSpan[];
  /** The options of a form that are not ticked. */
  readonly unticked: Span[];
  /** The text with the unasserted spans and the unticked options replaced by spaces. */
  readonly assertedText: string;

  constructor(document: ExtractableDocument, ontology: Ontology, known: Gazetteer) {
    this.document = document;
    this.ontology = ontology;
    this.known = known;
    this.referents = new Referents(ontology, known, document);
    this.unasserted = document.structure.symbols ? [] : unassertedSpans(document.text);
    const hasTasks = document.line !== 0 && !document.structure.isPaged;
    this.unticked = document.structure.symbols ? [] : untickedSpans(document.text, { hasTasks });
    this.assertedText = blankSpans(blankSpans(document.text, this.unasserted), this.unticked);
  }

  assertedTextOf({ start, end }: Span): string {
    return this.assertedText.slice(start, end);
  }

  textOf({ start, end }: Span): string {
    return this.document.text.slice(start, end);
  }

  /** The relations that have this rule and start from the referent's type. */
  ruledBy(rule: RelationType["rule"], source: Referent): RelationType[] {
    return [...this.ontology.relations.values()].filter(
      (each) => each.rule === rule && each.from.includes(source.types[0]!),
    );
  }

  /** Records a relation that the document's structure states. */
  state(
    source: Referent,
    relation: string,
    target: Referent,
    { start, end }: Span,
    extractor: Extractor,
    period?: Period,
  ): void {
    const confidence = extractor === "rule" ? 0.9 : 1;
    this.findings.relations.push({
      source,
      relation,
      target,
      start,
      end,
      provenance: "EXPLICIT",
      confidence,
      extractor,
      period,
    });
  }
}
