import { groupBy } from "../../core/algorithms/groups.ts";
import { type AnswerContext, completed } from "../../core/answer/answer.ts";
import { lexiconOf } from "../../core/answer/parse/tagging/lexicon.ts";
import { ValueIndex } from "../../core/answer/parse/tagging/value-index.ts";
import { withVerifiedQuotes } from "../../core/answer/verify.ts";
import { byPlace } from "../../core/graph/executor/phrase-search.ts";
import { describeEntities } from "../../core/graph/identity/describe.ts";
import { nodeOf } from "../../core/graph/identity/entity.ts";
import { EntityResolver } from "../../core/graph/identity/entity-resolver.ts";
import { statementSpans } from "../../core/ingest/extract/phrases/pieces.ts";
import { type NewDocument, readNewFile } from "../../core/ingest/unstored-file.ts";
import { type Answer, type Claim, citationsOf } from "../../core/model/answer.ts";
import { type Citation, distinctCitations, spanLabel } from "../../core/model/document.ts";
import type { Node } from "../../core/model/graph/graph.ts";
import { nameKey } from "../../core/model/graph/referent.ts";
import type { Ontology } from "../../core/model/ontology/ontology.ts";
import type { ViewRequest } from "../../core/model/scope.ts";
import { retrieve } from "../../core/search/retrieve.ts";
import { cite } from "../../core/store/citation.ts";
import { readOntology } from "../../core/store/graph/ontologies.ts";
import { Key } from "../../core/store/index/keys.ts";
import type { StoredUnit, ViewTransaction } from "../../core/store/view-transaction.ts";
import { analyzerFor } from "../../core/text/analyzer.ts";
import { plainText } from "../../core/text/markup.ts";
import { nameOf } from "../../core/text/names/mentions.ts";
import { type Comparisons, FactChecker, type FileLink } from "./facts.ts";
import { findNamings, type Naming } from "./names.ts";
import { compareWording } from "./wording.ts";

const MAX_SENTENCES_SEARCHED = 400;
const HITS_A_SENTENCE = 3;
const MAX_PASSAGES = 5;
const MAX_CLAIMS = 20;

/** How a file relates to the store. Quotes from the file are marked `external`. */
export interface Correlation extends Answer, Comparisons {
  links: FileLink[];
  /**
   * The names that both the file and the store have. The first citation is the file's, and the second the store's.
   * `entity` is absent if the name is only a document's title.
   */
  known: { name: string; entity?: Node; citations: Citation[] }[];
  /** Names and identifiers that match nothing in the store, or that match several entities. */
  unregistered: { name: string; type?: string; citation: Citation; candidates?: Node[] }[];
}

type FileFindings = Pick<Correlation, "links" | "known" | "unregistered" | "agreements" | "conflicts">;

export async function correlateFile(
  path: string,
  records: string | undefined,
  view: ViewRequest,
  context: AnswerContext & Parameters<typeof readNewFile>[3],
): Promise<Correlation> {
  const { store } = context;
  const started = performance.now();
  const { ontology } = await store.read(readOntology);
  const { documents, problems } = await readNewFile(path, records, ontology, context);

  const work = async (): Promise<Correlation> => {
    const similar = await findSimilar(documents, view, context);
    const found = await store.view(view, (transaction) => compare(documents, similar, transaction, ontology));

    const named = found.known.map(({ name, citations }) => ({ text: `Both name ${name}.`, citations }));
    const claims = [...found.conflicts, ...found.agreements, ...named].slice(0, MAX_CLAIMS);
    const sentences = documents.flatMap((document) => document.sentences).length;
    const notes = [
      ...problems,
      ...(!records && /\.(?:[ct]sv|xls[xm]|ods)$/i.test(path)
        ? ["It was read as one document. With --records TYPE its rows are compared field by field."]
        : []),
      ...(sentences > MAX_SENTENCES_SEARCHED
        ? [`The wording of only the first ${MAX_SENTENCES_SEARCHED} of its ${sentences} sentences was compared.`]
        : []),
    ];
    const answer = completed({
      status: claims.length > 0 ? "answered" : "refused",
      shape: "correlation",
      plan: { shape: "correlation" },
      reading: "compare the file with the store",
      claims,
      passages: similar.slice(0, MAX_PASSAGES).map((unit) => cite(unit)),
      notes,
      telemetry: { examined: similar.length, stageLatenciesMs: { correlate: Math.round(performance.now() - started) } },
    });
    return { ...answer, ...found };
  };

  return withVerifiedQuotes(view, store, work, (result) => [
    ...citationsOf(result),
    ...[...result.known, ...result.agreements, ...result.conflicts].flatMap((each) => each.citations),
    ...result.links.flatMap((link) => link.onRecord),
  ]);
}

/**
 * Finds the stored units that best match the file's sentences by keyword, best first. A stored copy of the file is left
 * out.
 */
async function findSimilar(
  documents: readonly NewDocument[],
  view: ViewRequest,
  context: AnswerContext,
): Promise<StoredUnit[]> {
  const texts = documents.flatMap(({ text, sentences }) =>
    sentences.map(({ start, end }) => plainText(text.slice(start, end)).slice(0, 1000)),
  );
  const total = Math.min(texts.length, MAX_SENTENCES_SEARCHED);
  const scores = new Map<string, { unit: StoredUnit; score: number }>();

  for (const [done, text] of texts.slice(0, total).entries()) {
    context.onProgress?.({ stage: "compare", subject: documents[0]!.key, done, total });
    const { hits } = await retrieve({ text, view, mode: "keyword", count: HITS_A_SENTENCE, roles: [] }, context);
    const others = hits.filter(({ passage }) => !documents.some(({ uri }) => uri === passage.unit.document.uri));

    for (const [
      place,
      {
        passage: { unit, held },
      },
    ] of others.slice(0, HITS_A_SENTENCE).entries()) {
      const label = spanLabel(cite(unit));
      scores.set(label, { unit, score: (scores.get(label)?.score ?? 0) + held.length / (1 + place) });
    }
  }
  return [...scores.values()].sort((left, right) => right.score - left.score).map(({ unit }) => unit);
}

async function compare(
  documents: readonly NewDocument[],
  similar: readonly StoredUnit[],
  transaction: ViewTransaction,
  ontology: Ontology,
): Promise<FileFindings> {
  const resolver = await EntityResolver.of(transaction);
  const comparisons: Comparisons = { agreements: [], conflicts: [] };
  const vocabulary = {
    lexicon: lexiconOf(ontology),
    valueIndex: await ValueIndex.of(transaction, ontology),
    names: new Map(),
    today: "2000-01-01",
  };
  const checker = new FactChecker(resolver, vocabulary, comparisons);

  const namings: Naming[] = [];
  for (const document of documents) {
    namings.push(...(await findNamings(document, resolver, ontology)));
    await checker.checkRelations(document);
  }

  const entities = [...new Set(namings.flatMap((naming) => naming.entities))];
  const described = new Map((await describeEntities(resolver, entities)).map((each) => [each.entity, each]));
  await checker.checkNamings(namings, described);

  const own = documents.flatMap((document) => document.sentences.map(document.cite)).slice(0, MAX_SENTENCES_SEARCHED);
  const stored = similar.flatMap((unit) => statementSpans(unit.text).map((span) => cite(unit, span)));
  compareWording(own, stored, await analyzerFor(transaction.state.language), comparisons);

  // Two sentences that state one fact with different dates do not agree.
  const pairOf = ({ citations }: Claim) => citations.map(spanLabel).join();
  comparisons.agreements = comparisons.agreements.filter(
    (claim) => !comparisons.conflicts.some((other) => pairOf(other) === pairOf(claim)),
  );

  const found: FileFindings = { links: checker.links, known: [], unregistered: [], ...comparisons };
  const labelOf = ({ entities: [entity, other], name }: Naming) => (entity && !other ? entity.id : nameKey(name));

  for (const [{ name, type, citation, entities: meant }] of groupBy(namings, labelOf).values() as Iterable<[Naming]>) {
    const [subject, ...namesakes] = meant.flatMap((entity) => described.get(entity) ?? []);
    const mention = namesakes.length === 0 ? subject?.mentions[0]?.citation : undefined;
    const other = mention ?? (subject || type ? undefined : await openingAbout(name, transaction));

    if (other)
      found.known.push({
        name: subject?.node.name ?? name,
        ...(subject && { entity: nodeOf(subject.node) }),
        citations: distinctCitations([citation, other]),
      });
    else
      found.unregistered.push({
        name,
        ...(type && { type }),
        citation,
        ...(subject && { candidates: meant.map(nodeOf) }),
      });
  }
  return found;
}

/** The first sentence of a stored document that is about a name. */
async function openingAbout(name: string, transaction: ViewTransaction): Promise<Citation | undefined> {
  const key = Key.about(nameOf(name));
  const units = await transaction.units((await transaction.postings([key])).get(key)!.units);
  const [first] = units.sort((left, right) => left.ordinal - right.ordinal || byPlace(left, right));
  return first && cite(first, statementSpans(first.text)[0]);
}
