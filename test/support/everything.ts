/** A result or an error, as data to compare. Only times and whether the cache was used are left out. */
export async function outcome(read) {
  try {
    return JSON.parse(
      JSON.stringify(await read, (key, value) =>
        /^(?:stageLatenciesMs|stage_latencies_ms|recordedAt|cacheHit|cache_hit)$/.test(key) ? undefined : value,
      ),
    );
  } catch (error) {
    if (error.name !== "ClewError") throw error;
    return { error: [error.code, error.message, error.fix] };
  }
}

const DISCOVERIES = ["themes", "bridges", "gaps", "missing", "summary"];
const OF_PROPERTIES = ["How many boats are there?", "Total berths of the boats", "Which skipper has the most boats?"];
const ALL_BUT_TIMES = "SELECT * { ?s ?p ?o FILTER (?p != prov:generatedAtTime) } ORDER BY ?s ?p ?o";

async function grepTwoPages(clew, scope) {
  const options = { ...scope, regex: true, limit: 3, seconds: 60 };
  const first = await clew.grep("[A-Z]\\w+", options);
  return [first, first.nextCursor && (await clew.grep("[A-Z]\\w+", { ...options, cursor: first.nextCursor }))];
}

/**
 * Every read that Clew has, for the tests that hold two stores to be the same. A new read belongs here.
 * `documents`, `projects`, `entities` and `scopes` may name things that are not there. SPARQL starts a process, so it is asked for.
 */
export async function everythingRead(
  clew,
  { questions, documents = [], projects = [], entities = [], files = [], scopes = [{}], withSparql = false },
) {
  const seen = {};

  for (const scope of scopes) {
    const record = async (label, read) => {
      seen[`${label} ${JSON.stringify(scope)}`] = await outcome(read);
    };

    for (const question of questions) {
      for (const mode of ["chain", "hybrid", "keyword", "vector"]) {
        await record(`${mode} ${question}`, clew.search(question, { ...scope, mode, explain: true }));
      }
      await record(`rerank ${question}`, clew.search(question, { ...scope, rerank: true }));
      await record(`ask ${question}`, clew.ask(question, scope));
      await record(`context ${question}`, clew.context(question, { ...scope, budget: 300 }));
    }

    const planned = entities.flatMap((entity, index) => [
      `Summarise ${entity}`,
      `Write up the history of ${entity}`,
      `How is ${entity} connected to ${entities.at(index - 1)}?`,
      `What links to ${entity}?`,
      `Which notes mention ${entity}?`,
      `How many notes support ${entity}?`,
    ]);
    for (const question of OF_PROPERTIES) await record(`ask ${question}`, clew.ask(question, scope));
    for (const question of ["How many notes are there?", "Open tasks by urgency", ...planned])
      await record(`ask ${question}`, clew.ask(question, scope));
    for (const file of files) await record(`correlate ${file}`, clew.correlate(file, scope));

    for (const document of documents) {
      await record(`show ${document}`, clew.show(document, scope));
      await record(`suggest ${document}`, clew.suggest({ document }, scope));
      await record(`read ${document}`, clew.read(document, { ...scope, start: 3, around: 40 }));
      await record(`outline ${document}`, clew.outline(document, scope));
      await record(`section ${document}`, clew.section(document, "e", scope));
      await record(`similar ${document}`, clew.similar(document, scope));
      await record(`links ${document}`, clew.links(document, scope));
    }
    await record("code", clew.code("fetchTides", scope));
    await record("list", clew.list("e", scope));
    await record("latest", clew.list("", { ...scope, orderBy: "-date", limit: 3 }));
    await record("list by property", clew.list("", { ...scope, where: "date>2020", orderBy: "-title", folder: "1" }));
    await record("list by readers", clew.list("", { ...scope, orderBy: "readers" }));
    await record("grep", grepTwoPages(clew, scope));
    await record("commits", clew.commits(scope));
    await record("diff", clew.diff("1990", scope));
    await record("unresolved", clew.links(undefined, scope));
    for (const project of projects) await record(`project ${project}`, clew.projects.show(project, scope));
    for (const [index, entity] of entities.entries()) {
      const walk = { anchor_ids: [entity], max_depth: 3, scope, include_evidence: true };
      await record(`walk ${entity}`, clew.graph.query(walk));
      await record(`entity ${entity}`, clew.graph.entity(entity, scope));
      await record(
        `follow-up ${entity}`,
        clew.ask("what links to it?", { ...scope, after: [`What links to ${entity}?`] }),
      );
      await record(`capped walk ${entity}`, clew.graph.query({ ...walk, limit: 3, max_fan_out: 1 }));
      await record(`path ${entity}`, clew.graph.path(entity, entities.at(index - 1), { ...scope, by: "best" }));
    }
    for (const type of (await clew.ontology.show()).entities)
      await record(`select ${type}`, clew.graph.select({ type }, scope));
    await record("select by a fact of prose", clew.graph.select({ type: "Note", where: { supports: null } }, scope));
    await record(
      "lint",
      clew.lint(scope).then(({ strays: _, ...report }) => report),
    );
    await record("insights", clew.insights(undefined, scope));
    await record("graph", clew.graph.export("json", scope));
    for (const kind of DISCOVERIES) await record(kind, clew.discover[kind](scope));
    await record("main themes", clew.ask("What are the main themes?", scope));
    await record("kinds", clew.ontology.kinds(scope));
    await record("graph status", clew.graph.status(scope));
    await record("status", clew.status(scope));
    await record("projects", clew.projects.list(scope));
    await record("collections", clew.collections.list(scope));
  }

  if (withSparql) seen.sparql = await outcome(clew.graph.sparql(ALL_BUT_TIMES));
  seen.conversations = await outcome(clew.conversations.list());
  seen.conversation = await outcome(clew.conversations.show());
  seen["suggest for it"] = await outcome(clew.suggest({ conversation: "" }));
  for (const project of projects) seen[`suggest for ${project}`] = await outcome(clew.suggest({ project }));
  seen.experts = await outcome(clew.experts());
  return seen;
}
