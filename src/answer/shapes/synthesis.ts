import type { Citation } from "../../domain/document.ts";
import type { Described } from "../../graph/identity/describe.ts";
import type { Identities } from "../../graph/identity/identities.ts";
import { unitsWithAll } from "../../graph/population/mentioning.ts";
import { type GraphResult, walk } from "../../graph/walk.ts";
import { cite } from "../../store/citation.ts";
import { firstDocuments, latestOpenings, readUnitsOf } from "../../store/repositories/copies.ts";
import { findDocuments } from "../../store/repositories/finding.ts";
import type { StoredUnit, ViewReader } from "../../store/view-reader.ts";
import { analyzerFor } from "../../text/analyzer.ts";
import { sentenceSpans } from "../../text/sentences.ts";
import { isAsserted } from "../../text/stance.ts";
import type { Finding } from "../answer.ts";
import { compress, type Remark } from "./compress.ts";
import { claimsFrom } from "./facts.ts";

const MOST_UNITS = 60;
const MOST_MENTIONS = 200;
const MOST_EDGES = 80;
const MOST_PASSAGES = 12;

/** "Summarise this contract" means the documents in scope if there are no more than this. */
const FEW_DOCUMENTS = 3;

/** With fewer facts of its own than this, those of its neighbours help to place an entity. */
const FEW_FACTS = 3;

const FRONT_MATTER = /^---\r?\n[\s\S]*?\n---/;

/** How much each kind of sentence is worth before its words are looked at. */
const WORTH = { declaration: 3, fact: 2, ownText: 1.6, fartherFact: 0.7, mention: 1, unasserted: 0.1 };

/** What is on record of some entities: what declares them, their facts, their own notes and their mentions. */
export async function summariseEntities(
  subjects: readonly Described[],
  identities: Identities,
  signal?: AbortSignal,
): Promise<Finding> {
  const { reader } = identities;
  const anchors = subjects.map(({ entity }) => entity.id);
  const near = await factsAround(anchors, 2, identities, signal);
  const remarks: Remark[] = [];

  for (const { entity, mentions, declarations } of subjects) {
    const isOfNote = entity.members.some((member) => member.addresses);
    const { document } = mentions[0]!.citation;
    if (isOfNote) remarks.push(...sentencesOf(await readUnitsOf(reader, document.id, MOST_UNITS), WORTH.ownText));

    for (const [place, { citation }] of mentions.slice(0, MOST_MENTIONS).entries()) {
      if (place >= declarations)
        remarks.push({
          citation,
          kind: "mention",
          worth: isAsserted(citation.quote) ? WORTH.mention : WORTH.unasserted,
        });
      else if (!entity.members.some((member) => member.isFile))
        remarks.push({ citation, kind: "declaration", worth: WORTH.declaration });
    }
  }

  const ownFacts = near.edges.filter(
    ({ source, target }) => anchors.includes(source) || anchors.includes(target),
  ).length;
  for (const { source, target, type, evidence: [first] = [] } of near.edges) {
    const isOwn = anchors.includes(source) || anchors.includes(target);
    const isStated = first!.extractor !== "link" && !(first!.extractor === "rule" && !isOwn);
    if (isOwn || (isStated && ownFacts < FEW_FACTS))
      remarks.push({
        citation: first!,
        kind: type,
        worth: !isOwn ? WORTH.fartherFact : isStated ? WORTH.fact : WORTH.mention,
      });
  }

  const finding = await summaryOf(remarks, reader);
  const quoted = finding.claims!.flatMap((claim) => claim.citations);
  const edges = near.edges.filter(({ evidence }) =>
    quoted.some(({ document, start }) => document.id === evidence![0]!.document.id && start === evidence![0]!.start),
  );
  const nodes = near.nodes.filter(
    ({ id }) => anchors.includes(id) || edges.some((edge) => edge.source === id || edge.target === id),
  );
  return { ...finding, nodes, edges, telemetry: { ...finding.telemetry, hopsExecuted: near.telemetry.hops_executed } };
}

export function factsAround(
  anchors: readonly string[],
  depth: number,
  identities: Identities,
  signal?: AbortSignal,
): Promise<GraphResult> {
  return walk(
    identities,
    { anchors, depth, direction: "both", filter: {}, fanOut: MOST_EDGES / 2, limit: MOST_EDGES, withEvidence: true },
    signal,
  );
}

/** Of the document that has this title, of the few in scope, or of the sentences that hold all these words. */
export async function summariseSubject(subject: string, reader: ViewReader): Promise<Finding> {
  const analyzer = await analyzerFor(reader.state.language);
  const name = subject.replace(/^(?:the|my|our) /i, "").replace(/^["“](.*)["”]$/, "$1");
  const titled = (await findDocuments(reader, name, name)).map(({ id }) => id);
  const inScope = /^(?:$|(?:this|these|it|everything|all)\b)/i.test(subject)
    ? await firstDocuments(reader, FEW_DOCUMENTS + 1)
    : [];
  const documents = [titled, inScope].find((ids) => ids.length > 0 && ids.length <= FEW_DOCUMENTS);

  const remarks: Remark[] = [];
  for (const id of documents ?? [])
    remarks.push(...sentencesOf(await readUnitsOf(reader, id, MOST_UNITS), WORTH.ownText));
  if (documents) return summaryOf(remarks, reader);
  if (inScope.length > 0)
    return {
      status: "refused",
      shape: "synthesis",
      notes: ["Say which one is meant: give its name, or narrow the question with --from."],
    };

  const terms = [...new Set(analyzer.terms(name))];
  const holdsAll = (text: string) => {
    const held = new Set(analyzer.terms(text));
    return terms.every((term) => held.has(term));
  };
  const units = await unitsWithAll(reader, terms);
  const isOnIt = (unit: StoredUnit) => holdsAll([unit.title, ...unit.headings].join(" "));

  const mentioning = sentencesOf(units.filter((unit) => !isOnIt(unit)).slice(0, MOST_UNITS), WORTH.mention).filter(
    ({ citation }) => analyzer.terms(citation.quote).some((term) => terms.includes(term)),
  );
  return summaryOf(
    [
      ...sentencesOf(units.filter(isOnIt).slice(0, MOST_UNITS), WORTH.ownText),
      ...(mentioning.some(({ citation }) => holdsAll(citation.quote))
        ? mentioning.filter(({ citation }) => holdsAll(citation.quote))
        : mentioning),
    ],
    reader,
  );
}

/** Of the openings of the latest documents in scope. */
export async function summariseLatest(reader: ViewReader): Promise<Finding> {
  return summaryOf(sentencesOf(await latestOpenings(reader, MOST_UNITS), WORTH.ownText), reader);
}

/** A text says what it is about early, and so does each of its sections. */
function sentencesOf(units: readonly StoredUnit[], worth: number): Remark[] {
  return units.flatMap((unit) =>
    sentenceSpans(unit.text)
      .filter(({ start }) => start >= (unit.ordinal === 0 ? (FRONT_MATTER.exec(unit.text)?.[0].length ?? 0) : 0))
      .map((span) => cite(unit, span))
      .filter(({ quote }) => !/^(?:(?:- )?#{1,6} |---|```|\S+:: )/.test(quote) && quote.split(/\s+/).length > 2)
      .map((citation, place) => ({
        citation,
        kind: unit.document.id + unit.headings,
        worth: worth + (unit.ordinal === 0 ? 1 : 0.4) / (1 + place),
      })),
  );
}

async function summaryOf(remarks: readonly Remark[], reader: ViewReader): Promise<Finding> {
  const { chosen, ranked } = compress(remarks, await analyzerFor(reader.state.language));
  const claims = claimsFrom(chosen);
  const passages: Citation[] = claimsFrom(ranked.slice(0, MOST_PASSAGES)).flatMap((claim) => claim.citations);

  return {
    status: claims.length > 0 ? "answered" : "refused",
    shape: "synthesis",
    claims,
    passages,
    notes: claims.length > 0 ? [] : ["Nothing in these documents is about that."],
    telemetry: { examined: remarks.length },
  };
}
