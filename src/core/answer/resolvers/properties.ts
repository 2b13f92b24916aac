import { labelKey } from "../../model/ontology/ontology.ts";
import type { Finding } from "../answer.ts";
import { hasCue, hasSense } from "../parse/tagging/senses.ts";
import type { Routed } from "../plan-and-execute.ts";
import { mayBeOfProperties } from "../properties/asking/may-be-of-properties.ts";
import { reword } from "../properties/asking/reword.ts";
import type { QuestionState } from "../question-state.ts";
import { fromLatestNote } from "./latest.ts";
import { fromStructure } from "./structure.ts";
import { fromDayOfEvent } from "./when-it-happened.ts";

/**
 * Answers from notes' properties and plain tables, where the locked ontology has no word for what is asked. A note's
 * own list or cell comes before a lookup, since that resolver also weighs later notes.
 */
export async function fromProperties(state: QuestionState): Promise<Finding | undefined> {
  const { request, context } = state;
  const routed = await state.routed();
  const words = request.shape === "unit" || request.shape === "synthesis" ? undefined : wordsToPlace(routed);
  if (!words) return undefined;

  const reworded = reword(request.text).toLowerCase();
  const finding = await state.timed("properties", () =>
    context.store.view(request.view, async (transaction) => {
      if (
        !(await mayBeOfProperties(
          words.filter((word) => reworded.includes(word)),
          transaction,
        ))
      )
        return undefined;
      return (await import("../properties/ask-properties.ts")).askProperties(request, transaction, context.signal);
    }),
  );
  if (!finding || !outranks(finding, routed)) return undefined;

  // "When was the last meeting?" is also answered by a dated heading or a sentence, which a property knows nothing of.
  const isOfLatest = finding.plan!.show !== undefined && finding.plan!.of!.order !== undefined;
  const dated = isOfLatest ? ((await fromDayOfEvent(state)) ?? (await fromLatestNote(state))) : undefined;
  if (dated) return dated;

  // The sum of one row is one cell, which the table shows with its own format.
  const isOneCell = finding.count === 1 && finding.plan!.measure !== undefined;
  const mayBeInOneNote =
    isOneCell ||
    finding.shape === "path" ||
    /\blist\W*$/i.test(request.text) ||
    finding.rows?.[0]?.entity.type === "Row";
  return (mayBeInOneNote && (await fromStructure(state))) || finding;
}

/**
 * The words that properties would have to account for, or undefined if the ontology's own answer stands. It does not
 * stand if it is none, if it is about a type that notes may declare in their own way, or if it takes a plural such as
 * "books" for the page of that name.
 */
function wordsToPlace({ routing: { tokens }, plan, finding, ontology }: Routed): string[] | undefined {
  if (tokens.length === 0 || tokens.some((token) => hasCue(token, "summary") && token.senses.length === 1))
    return undefined;

  const head = ontology.entities.get(plan.of?.type ?? "");
  const isDeclaredByNotes =
    head?.madeFrom === undefined &&
    plan.shape !== "synthesis" &&
    [...ontology.relations.values()].some(({ rule, to }) => rule === "describes" && to.includes(head?.name ?? ""));
  const doubted = tokens.filter(
    (token) => (isDeclaredByNotes && hasSense(token, "type")) || (token.isPlural && hasSense(token, "entity")),
  );
  if (finding?.status === "answered" && finding.count !== 0 && doubted.length === 0) return undefined;

  const unknown = tokens.filter(({ senses }) => senses.length === 0);
  return [...unknown, ...doubted].flatMap(({ word }) => word.split(" "));
}

/** A folder called Contracts is no rival to a register of contracts. Notes outrank the ontology only by having more. */
function outranks(own: Finding, { finding, plan, ontology, valueIndex }: Routed): boolean {
  const kind = labelKey(own.plan!.of!.type ?? "");
  const rival = [...ontology.entities.values()].find(
    ({ name }) => labelKey(name) === kind && valueIndex.types.has(name),
  );
  const mayBeDeclared = [...ontology.relations.values()].some(
    ({ rule, to }) => rule === "describes" && to.includes(rival?.name ?? ""),
  );
  if (rival && rival.madeFrom !== "notes" && (!mayBeDeclared || rival.madeFrom)) return false;

  if (finding?.status !== "answered" || plan.shape === "synthesis") return true;
  const isSameType = labelKey(plan.of?.type ?? "") === kind;
  return own.status === "answered" && (own.count ?? 0) > (isSameType ? (finding.count ?? 0) : 0);
}
