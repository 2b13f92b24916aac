import { join } from "node:path";
import { folderOf, open } from "./fixtures.ts";

/** A store under an ontology, given by its name or as its text, with some files added. `records` says which are registers, and of what. */
export async function storeWith(ontology, files = {}, records = {}, { extracts = false, ...options } = {}) {
  const clew = await open({ embedder: false, ...options });
  if (extracts) await clew.extraction.on();
  await clew.ontology.lock(ontology.includes(":") ? join(folderOf({ "o.yaml": ontology }), "o.yaml") : ontology);

  const folder = folderOf(files);
  const reports = [];
  for (const [name, type] of Object.entries(records))
    reports.push(await clew.add(join(folder, name), { records: type }));
  reports.push(await clew.add(folder));
  return Object.assign(clew, { folder, failures: reports.flatMap((report) => report.failures) });
}

/** Each edge as `source type target`, sorted. */
export function sentencesOf({ nodes, edges }, nameOf = (node) => node.name) {
  const names = new Map(nodes.map((node) => [node.id, nameOf(node)]));
  return edges.map(({ source, type, target }) => `${names.get(source)} ${type} ${names.get(target)}`).sort();
}

export const factsOf = async (clew, scope) => sentencesOf(await clew.graph.export("json", scope));
export const rowsOf = async (clew, type, where) =>
  (await clew.graph.select({ type, where })).rows.map((row) => row.entity);
export const namesOf = async (clew, type, where) => (await rowsOf(clew, type, where)).map((entity) => entity.name);

/** The edges of one relation, as `source → target`. */
export async function pairsOf(clew, relation) {
  const facts = (await factsOf(clew)).filter((fact) => fact.includes(` ${relation} `));
  return facts.map((fact) => fact.replace(` ${relation} `, " → "));
}

/** What a caller is told about the names in `dealText`. The walk comes first, before the whole graph has been read. */
export async function dealsRead(clew) {
  const walks = [];
  for (const name of ["Paylane", "Paylane BV", "Morgan Vale"])
    walks.push(sentencesOf(await clew.graph.query({ anchor_ids: [name] })));

  const answers = [];
  for (const question of ["Which contracts did Paylane sign?", "Which contracts does Morgan Vale manage?"]) {
    const { status, count, notes } = await clew.ask(question);
    answers.push({ status, count, notes });
  }
  return { walks, answers, facts: await factsOf(clew) };
}
