import { groupBy } from "../../../core/algorithms/groups.ts";
import { DEFAULT_BUDGET } from "../../../core/answer/budget.ts";
import { MAX_QUOTED_CHARACTERS } from "../../../core/answer/quote-limit.ts";
import type { EntityResolver } from "../../../core/graph/identity/entity-resolver.ts";
import { MAX_HOPS } from "../../../core/graph/walk.ts";
import { countGraph } from "../../../core/graph/whole-graph.ts";
import { UNIT_TOKENS } from "../../../core/ingest/split/split-document.ts";
import { LLM_ROLES } from "../../../core/model/models.ts";
import type { Thresholds } from "../../../core/model/ontology/ontology.ts";
import type { CallOptions } from "../../../core/model/progress.ts";
import { MAX_QUESTION_LENGTH } from "../../../core/model/question.ts";
import { readStatus } from "../../../core/operations/documents/read-status.ts";
import { DEFAULT_EDGES, DEFAULT_FAN_OUT } from "../../../core/operations/graph/fields.ts";
import { DEFAULT_PAGE_ROWS } from "../../../core/operations/questions/ask-request.ts";
import type { Caller } from "../../../core/runtime/caller.ts";
import type { Context } from "../../../core/runtime/connection.ts";
import { readDecisions } from "../../../core/store/graph/decisions.ts";
import type { LockedOntology } from "../../../core/store/graph/ontologies.ts";
import { isTurnedOn } from "../../../core/store/repositories/store-models.ts";
import { MAX_DOCUMENT_BYTES } from "../../../formats/limits.ts";
import type { EvaluationSummary } from "../../evaluate/index.ts";
import { readEvaluation } from "../../evaluate/index.ts";
import { readStoreCounts, type StoreCounts } from "./store-counts.ts";

/** How a store is built and guarded. Every figure is read from the store, or from the code and settings in force. */
export interface Report {
  /** An ISO time. */
  at: string;
  store: { location: string; format: number; language: string; documents: number; failures: number };
  ontology: {
    name: string;
    version: number;
    hash: string;
    types: { name: string; entities: number; identity: string[][]; personLike: boolean; attributes: string[] }[];
    relations: { name: string; from: string[]; to: string[]; phrases: number; edges: number }[];
  };
  units: { tokens: number; bands: StoreCounts["units"] };
  extraction: Pick<StoreCounts, "evidence" | "replies"> & {
    llm: { role: string; model: string; address: string; hasOwnPrompt: boolean }[];
  };
  identity: { unclearNames: number; decisions: { kind: string; count: number }[] };
  thresholds: Thresholds;
  embeddings: {
    embedder: string | null;
    reranker: string | null;
    reader: string | null;
    judge: string | null;
    units: number;
    vectors: StoreCounts["vectors"];
  };
  caps: Record<
    | "hops"
    | "edgesAWalk"
    | "edgesANode"
    | "rowsAPage"
    | "quotedCharacters"
    | "questionCharacters"
    | "llmTokens"
    | "documentBytes",
    number
  >;
  access: {
    /** `readers` is null if every caller may read the source, and empty if only the owner may. */
    sources: { uri: string; documents: number; readers: string[] | null; hasRowReaders: boolean }[];
    groups: { name: string; members: string[] }[];
    auditDays: number;
  };
  evaluation: (EvaluationSummary & { isOutdated: boolean }) | null;
}

export async function buildReport(caller: Caller, call: CallOptions): Promise<Report> {
  const { connection } = caller;
  const auditDays = await connection.run(call, () => connection.audit.retention());
  return caller.readGraph(call, (resolver, locked, context) => readReport(resolver, locked, auditDays, context));
}

async function readReport(
  resolver: EntityResolver,
  { ontology, version }: LockedOntology,
  auditDays: number,
  context: Context,
): Promise<Report> {
  const { transaction } = resolver;
  const { sql, directory } = transaction;
  const [status, graph, tallies] = [
    await readStatus(transaction, context),
    await countGraph(resolver),
    await readStoreCounts(sql),
  ];
  const countIn = (counts: typeof graph.types, name: string) => counts.find(({ type }) => type === name)?.count ?? 0;
  const { reranker, reader: readerModel, judge } = context.models.chosen;

  const isExtracting = context.llm && (await isTurnedOn(sql, "extraction", context.llm));
  const llm = LLM_ROLES.flatMap((role) => {
    const client = role === "extract" && !isExtracting ? undefined : context.llmFor?.(role);
    return client
      ? [{ role, model: client.model, address: client.address, hasOwnPrompt: context.prompts?.[role] !== undefined }]
      : [];
  });
  const decisions = groupBy(
    (await readDecisions(sql)).filter(({ undoneAt }) => !undoneAt),
    ({ ruling }) => ruling.kind,
  );

  return {
    at: new Date().toISOString(),
    store: {
      location: context.store.database.location,
      format: status.format,
      language: status.language,
      documents: status.documents,
      failures: status.failures.length,
    },
    ontology: {
      name: ontology.name,
      version,
      hash: ontology.hash,
      types: [...ontology.entities.values()].map(({ name, identity, personLike, attributes }) => ({
        name,
        entities: countIn(graph.types, name),
        identity,
        personLike,
        attributes: Object.keys(attributes),
      })),
      relations: [...ontology.relations.values()].map(({ name, from, to, phrases }) => ({
        name,
        from,
        to,
        phrases: phrases.length,
        edges: countIn(graph.relations, name),
      })),
    },
    units: { tokens: UNIT_TOKENS, bands: tallies.units },
    extraction: { evidence: tallies.evidence, replies: tallies.replies, llm },
    identity: {
      unclearNames: (await resolver.all()).filter(([, entities]) => entities.length > 1).length,
      decisions: [...decisions].map(([kind, { length }]) => ({ kind, count: length })),
    },
    thresholds: ontology.thresholds,
    embeddings: {
      embedder: status.embedder,
      reranker: reranker?.model ?? null,
      reader: readerModel?.model ?? null,
      judge: judge?.model ?? null,
      units: status.units,
      vectors: tallies.vectors,
    },
    caps: {
      hops: MAX_HOPS,
      edgesAWalk: DEFAULT_EDGES,
      edgesANode: DEFAULT_FAN_OUT,
      rowsAPage: DEFAULT_PAGE_ROWS,
      quotedCharacters: MAX_QUOTED_CHARACTERS,
      questionCharacters: MAX_QUESTION_LENGTH,
      llmTokens: context.budget ?? DEFAULT_BUDGET,
      documentBytes: MAX_DOCUMENT_BYTES,
    },
    access: {
      sources: directory.sources.map(({ id, uri, readers }) => ({
        uri,
        documents: status.sources.find((source) => source.uri === uri)?.documents ?? 0,
        readers,
        hasRowReaders: directory.shelves.some((shelf) => shelf.source.id === id && shelf.readers !== null),
      })),
      groups: [...groupBy(directory.members, ({ group }) => group)].map(([name, members]) => ({
        name,
        members: members.map(({ person }) => person).sort(),
      })),
      auditDays,
    },
    evaluation: await readEvaluation(sql),
  };
}
