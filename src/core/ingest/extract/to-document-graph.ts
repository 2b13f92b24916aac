import { countWhile } from "../../algorithms/sorted.ts";
import type { Span } from "../../model/document.ts";
import type { Ruling } from "../../model/graph/decision.ts";
import { type Details, type EdgeStatus, type Findings, type Profile, statusOf } from "../../model/graph/findings.ts";
import { fingerprintOf, idOf, type Referent, type StoredReferent } from "../../model/graph/referent.ts";
import type { Thresholds } from "../../model/ontology/ontology.ts";
import type { DocumentGraph, ExtractableDocument, FindingLocation } from "../../store/graph/findings.ts";
import { placeFinder } from "../../text/lines.ts";

/** Review decisions about single quotes, by fingerprint. The latest decision holds. */
type QuoteDecisions = ReadonlyMap<string, Ruling & { fingerprints: string[] }>;

export function quoteDecisionsOf(decisions: readonly { ruling: Ruling }[]): QuoteDecisions {
  return new Map(
    decisions.flatMap(({ ruling }) =>
      "fingerprints" in ruling ? ruling.fingerprints.map((each) => [each, ruling] as const) : [],
    ),
  );
}

const STATUSES: EdgeStatus[] = ["proposal", "pending_review", "fact", "rejected"];

/**
 * Turns a document's findings into stored rows: removes duplicates, adds quotes and statuses, and applies review
 * decisions.
 */
export function toDocumentGraph(
  document: ExtractableDocument,
  findings: Findings & { profile?: Profile },
  thresholds: Thresholds,
  decisions: QuoteDecisions,
): DocumentGraph {
  const graph: DocumentGraph = {
    document: document.id,
    referents: [],
    mentions: [],
    evidence: [],
    unmapped: [],
    profile: findings.profile,
  };
  const placeOf = quoteLocator(document);
  const mentioned = new Map<string, DocumentGraph["mentions"][number]>();

  const mention = (referent: Referent, span: Span, details: Details = {}): string => {
    const ref = idOf(referent);
    if (!mentioned.has(ref)) {
      const place = placeOf(span);
      const fingerprint = fingerprintOf(referent, place.quote);
      const stored = applySplit(
        { ...referent, ref },
        decisions.get(fingerprintOf(referent, document.id)) ?? decisions.get(fingerprint),
      );
      graph.referents.push(stored);
      mentioned.set(ref, { place, ref: stored.ref, fingerprint });
    }

    const entry = mentioned.get(ref)!;
    // Currencies and units must come from the same mention as the amounts that they belong to.
    const own = entry.details?.attributes ? { ...details, currencies: undefined, units: undefined } : details;
    const given = Object.entries(own).filter(([, value]) => value && Object.keys(value).length > 0);
    if (given.length > 0) entry.details = { ...Object.fromEntries(given), ...entry.details };
    return entry.ref;
  };

  const further: DocumentGraph["mentions"] = [];
  for (const { referent, start, end, hasOwnQuote, ...details } of findings.mentions) {
    const first = hasOwnQuote ? mentioned.get(idOf(referent)) : undefined;
    const isElsewhere = first && (first.details?.attributes || first.place.start !== start || first.place.end !== end);
    if (isElsewhere) further.push({ ...first, place: placeOf({ start, end }), details });
    else mention(referent, { start, end }, details);
  }

  const stated = new Map<string, DocumentGraph["evidence"][number]>();
  for (const found of findings.relations) {
    const { relation, confidence, provenance, extractor, period, description } = found;
    const place = placeOf(found);

    // A row's fingerprint leaves out its text, so a decision survives an edit to its other cells.
    const words = extractor === "record" ? "" : place.quote.replace(/\s+/g, " ");
    const fingerprint = fingerprintOf(found.source, relation, fingerprintOf(found.target), words);

    const decision = decisions.get(fingerprint)?.kind;
    const source = mention(confirmType(found.source, decision), found);
    const target = mention(confirmType(found.target, decision), found);
    const status = decision === "accept" ? "fact" : decision === "reject" ? "rejected" : statusOf(found, thresholds);
    const label = [source, relation, target, place.start].join();
    const rival = stated.get(label);
    if (
      source === target ||
      (rival && (STATUSES.indexOf(status) - STATUSES.indexOf(rival.status) || confidence - rival.confidence) <= 0)
    )
      continue;

    stated.set(label, {
      place,
      source,
      relation,
      target,
      status,
      confidence: decision === "accept" ? 1 : confidence,
      provenance,
      extractor,
      period,
      description,
      fingerprint,
    });
  }

  graph.mentions = [...mentioned.values(), ...further];
  graph.evidence = [...stated.values()];
  graph.unmapped = findings.unmapped.map(({ start, end, ...finding }) => ({
    ...finding,
    place: placeOf({ start, end }),
  }));
  return graph;
}

/** Whoever accepts an edge accepts the types of its ends, so those are no longer guesses. */
function confirmType(referent: Referent, decision: Ruling["kind"] | undefined): Referent {
  return decision === "accept" && referent.nameOf ? { ...referent, isGuessed: undefined } : referent;
}

function applySplit(referent: StoredReferent, decision: Ruling | undefined): StoredReferent {
  if (decision?.kind !== "split") return referent;

  const { types, name = referent.readings?.at(-1), aliases, identifiers } = referent;
  const apart: Referent = {
    types: types.slice(0, 1),
    standing: "apart",
    name,
    aliases,
    identifiers,
    rungs: [idOf("apart", decision.fingerprints)],
  };
  return { ...apart, ref: idOf(apart) };
}

function quoteLocator({ text, units, line, structure }: ExtractableDocument): (span: Span) => FindingLocation {
  const placeOf = placeFinder(text, line, structure.isPaged);

  return ({ start, end }) => {
    const unit = units[Math.max(0, countWhile(units, (each) => each.start <= start) - 1)]!.id;
    return { start, end, unit, quote: text.slice(start, end), ...placeOf(start) };
  };
}
