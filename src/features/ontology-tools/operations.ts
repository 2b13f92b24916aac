import { outlineOf } from "../../core/model/ontology/outline.ts";
import { count, MAX_ROWS, scopeFields, text, texts } from "../../core/runtime/fields.ts";
import { defineInternalOperation, defineOperation } from "../../core/runtime/operation.ts";
import { readOntology } from "../../core/store/graph/ontologies.ts";
import { safe } from "../../core/terminal/text.ts";
import { counted } from "../../core/text/counted.ts";
import { renderChanges, renderDraft, renderKinds, renderLock } from "./terminal.ts";

export const ontologyLock = defineOperation({
  name: "ontology lock",
  summary: "Put an ontology in force, and extract every document again by it",
  access: "change",
  input: () => ({ file: text("FILE", "a YAML, RDFS or OWL file, or the built-in personal or business") }),
  positionals: ["file"],
  examples: ["contracts.yaml", "business"],
  run: (caller, { file }, call) =>
    caller.connection.run(call, async (context) => (await import("./versions.ts")).lockOntology(file, context)),
  render: renderLock,
  command: { isIndexing: true, hasFailed: ({ failures }) => failures.length > 0 },
});

export const ontologyShow = defineOperation({
  name: "ontology show",
  summary: "Print the ontology in force",
  access: "read",
  input: () => ({ number: count("an earlier version's number", { min: 0 }) }),
  examples: ["> mine.yaml", "--number 1"],
  run: (caller, { number }, call) =>
    caller.connection.run(call, async (context) => (await import("./versions.ts")).readVersion(number, context)),
  render: ({ text }) => [safe(text).trimEnd()],
});

export const ontologyKinds = defineOperation({
  name: "ontology kinds",
  summary: "List the kinds and fields that notes' properties and plain tables have, with no ontology",
  access: "read",
  input: () => ({
    noun: text("NOUN", "only this kind, with how many have each field").optional(),
    limit: count("how many", { default: 50, max: MAX_ROWS }),
    ...scopeFields(),
  }),
  positionals: ["noun"],
  examples: ["", "notes"],
  async run(caller, { noun, limit, ...scope }, call) {
    const { listKinds } = await import("./list-kinds.ts");
    return caller.read({ ...scope, ...call }, (transaction) => listKinds(transaction, noun, limit));
  },
  render: renderKinds,
});

export const ontologyImport = defineOperation({
  name: "ontology import",
  summary: "Draft an ontology from RDFS, OWL or RDF data",
  access: "inspect",
  input: () => ({ file: text("FILE", "Turtle, N-Triples, JSON-LD or RDF/XML") }),
  positionals: ["file"],
  examples: ["library.owl > library.yaml"],
  run: (caller, { file }, call) =>
    caller.connection.run(call, async (context) => (await import("./drafting.ts")).draftFromRdf(file, context)),
  render: ({ text }) => renderDraft(text),
});

export const ontologyDiff = defineOperation({
  name: "ontology diff",
  summary: "Show what a file would change, or what the last lock did",
  access: "inspect",
  input: () => ({
    file: text("FILE", "a file, or a version's number").optional(),
    against: text("FILE", "compare with this in place of the ontology in force").optional(),
  }),
  positionals: ["file"],
  examples: ["", "contracts.yaml", "3 --against 1"],
  run: (caller, { file, against }, call) =>
    caller.connection.run(call, async (context) => ({
      changes: await (await import("./versions.ts")).diffVersions(file, against, context),
    })),
  render: renderChanges,
});

export const ontologySuggest = defineOperation({
  name: "ontology suggest",
  summary: "Draft the next ontology from questions, registers, front matter and unmapped findings",
  access: "inspect",
  input: () => ({
    questions: texts("QUESTION", "what you will want to ask").optional(),
    registers: texts("FILE", "a register whose columns it should take").optional(),
  }),
  positionals: ["questions"],
  examples: ["> draft.yaml", '"Which suppliers signed contract CT-7?" --registers invoices.csv'],
  run: (caller, hints, call) =>
    caller.connection.run(call, async (context) => (await import("./drafting.ts")).draftFromHints(hints, context)),
  render: ({ text, changes }) => renderDraft(text, `A draft, with ${counted(changes.length, "addition")}.`),
});

export const ontologyLearn = defineOperation({
  name: "ontology learn",
  summary: "Propose phrases from example triples",
  access: "inspect",
  input: () => ({ examples: text("FILE", "one { text, triples: [[source, relation, target]] } a line") }),
  positionals: ["examples"],
  examples: ["examples.jsonl > next.yaml"],
  run: (caller, { examples }, call) =>
    caller.connection.run(call, async (context) =>
      (await import("./drafting.ts")).draftFromExamples(examples, context),
    ),
  render: ({ text, phrases, names }) =>
    renderDraft(text, `With ${counted(phrases.length, "new phrase")} and ${counted(names.length, "known name")}.`),
});

/** The ontology in force, in brief, for a model: each type's fields, and each relation's ends. */
export const ontologyOutline = defineInternalOperation({
  name: "ontology outline",
  access: "read",
  run: (caller, _, call) =>
    caller.connection.run(call, async ({ store }) => outlineOf((await store.read(readOntology)).ontology)),
});
