import { ClewError } from "../../core/model/errors.ts";
import { choice, count, date, flag, scopeFields, text, texts } from "../../core/runtime/fields.ts";
import { defineOperation } from "../../core/runtime/operation.ts";
import { renderCandidates } from "../../core/terminal/graph/candidates.ts";
import { REVIEW_KINDS } from "./review-item.ts";
import { renderDecided, renderLog, renderQueue } from "./terminal.ts";

const entityField = (value: string) => text(value, "a name, an identifier or an id");

export const reviewList = defineOperation({
  name: "review list",
  summary: "List what waits for a decision, with the quotes",
  access: "inspect",
  input: () => ({
    only: choice("KIND", REVIEW_KINDS, `all of one kind: ${REVIEW_KINDS.join(", ")}`),
    ...scopeFields(),
  }),
  examples: ["", "--only merge"],
  run: async (caller, input, call) => ({
    items: await (await import("./decide.ts")).listQueue(caller, { ...input, ...call }),
  }),
  render: renderQueue,
  command: { isDefault: true },
});

export const reviewAccept = defineOperation({
  name: "review accept",
  summary: "Make an edge a fact, merge a pair, or keep a finding for the next ontology",
  access: "change",
  input: () => ({
    ids: texts("ID", "as `clew review` lists it"),
    entity: text("ENTITY", "for an unclear name, the one that is meant").optional(),
  }),
  positionals: ["ids"],
  examples: ["3f9a61c2", "8be0417d --entity dana@example.org"],
  run: async (caller, { ids, entity }, call) => ({
    decisions: await (await import("./decide.ts")).acceptItems(caller, ids, { entity, ...call }),
  }),
  render: renderDecided,
});

export const reviewReject = defineOperation({
  name: "review reject",
  summary: "Turn down an item, or take any edge out of the graph",
  access: "change",
  input: () => ({ ids: texts("ID", "as `clew review` lists it, or an edge's") }),
  positionals: ["ids"],
  examples: ["3f9a61c2 8be0417d"],
  run: async (caller, { ids }, call) => ({
    decisions: await (await import("./decide.ts")).rejectItems(caller, ids, call),
  }),
  render: renderDecided,
});

export const reviewLog = defineOperation({
  name: "review log",
  summary: "List every decision",
  access: "inspect",
  examples: [""],
  run: async (caller, _, call) => ({
    decisions: await caller.connection.run(call, (await import("./decision-log.ts")).readLog),
  }),
  render: renderLog,
});

export const reviewUndo = defineOperation({
  name: "review undo",
  summary: "Take decisions back",
  access: "change",
  input: () => ({ numbers: texts("N", "as the log lists it (default: the latest)").optional() }),
  positionals: ["numbers"],
  examples: ["", "4"],
  async run(caller, { numbers = [] }, call) {
    const bad = numbers.find((each) => !/^\d+$/.test(each));
    if (bad !== undefined)
      throw new ClewError("bad-usage", `${bad} is not a decision's number.`, "`clew review log` lists them.");
    return { decisions: await (await import("./decision-log.ts")).undoDecisions(caller, numbers.map(Number), call) };
  },
  render: renderDecided,
});

export const link = defineOperation({
  name: "link",
  summary: "State an edge by hand",
  access: "change",
  input: () => ({
    source: entityField("SOURCE"),
    relation: text("RELATION", "one of the ontology's"),
    target: entityField("TARGET"),
    from: date("when it began", "day"),
    to: date("when it ended", "day"),
    note: text("TEXT", "why it is so").optional(),
    readers: texts("NAMES", "who may see it (default: whoever may read of both ends, if all may now)").optional(),
  }),
  positionals: ["source", "relation", "target"],
  examples: ['"Acme Freight" signed CT-7 --note "The paper copy is in the safe."'],
  run: async (caller, input, call) => ({
    decisions: await (await import("./edit-graph.ts")).linkEntities(caller, { ...input, ...call }),
  }),
  render: renderDecided,
});

export const merge = defineOperation({
  name: "merge",
  summary: "Say that two entities are one",
  access: "change",
  input: () => ({
    one: entityField("ENTITY"),
    other: text("OTHER", "the same for the other (default: everyone known only by that full name)").optional(),
    force: flag("even though their identifiers differ"),
  }),
  positionals: ["one", "other"],
  examples: ['"Acme Freight" "Acme Shipping"', '"Sam Okoro"'],
  run: async (caller, { one, other, force }, call) => ({
    decisions: await (await import("./edit-graph.ts")).mergeEntities(caller, one, other, { force, ...call }),
  }),
  render: renderDecided,
});

export const split = defineOperation({
  name: "split",
  summary: "Say that an entity is something else in some documents, or undo its merges",
  access: "change",
  input: () => ({
    entity: entityField("ENTITY"),
    documents: texts("DOCUMENT", "those in which it is another").optional(),
  }),
  positionals: ["entity", "documents"],
  examples: ["Mercury ~/notes/planets.md", '"Acme Freight"'],
  run: async (caller, { entity, documents = [] }, call) => ({
    decisions: await (await import("./edit-graph.ts")).splitEntity(caller, entity, documents, call),
  }),
  render: renderDecided,
});

export const graphCandidates = defineOperation({
  name: "graph candidates",
  summary: "List the entities that may be the same as one",
  access: "inspect",
  input: () => ({
    name: text("NAME", "its name, identifier or id"),
    limit: count("how many", { max: 20, default: 5 }),
  }),
  positionals: ["name"],
  examples: ['"Acme Freight"'],
  run: async (caller, { name, limit }, call) =>
    (await import("./merge-candidates.ts")).findCandidates(caller, name, limit, call),
  render: renderCandidates,
});
