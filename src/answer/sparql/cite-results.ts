import { bareCitation, type Citation, distinctCitations } from "../../domain/document.ts";
import type { Bindings } from "../../domain/sparql.ts";
import { withEvidence } from "../../graph/edges.ts";
import { hop } from "../../graph/hop.ts";
import { describe } from "../../graph/identity/describe.ts";
import type { Identities } from "../../graph/identity/identities.ts";
import { ENTITY } from "../../graph/rdf/vocabulary.ts";
import type { Claim } from "../answer.ts";

const MOST_SOLUTIONS_A_ROW = 5;
const MOST_EDGES = 5000;

const entitiesIn = (solution: Bindings): string[] =>
  Object.values(solution).flatMap((term) =>
    term?.type === "uri" && term.value.startsWith(ENTITY) ? term.value.slice(ENTITY.length) : [],
  );

/**
 * A claim for each row of a result. `solutions` are those of the query's pattern, with every variable. A row is shown by
 * the solutions that agree with it: by the edges between their entities, or else by the words that declare them.
 */
export async function citeResults(
  rows: readonly Bindings[],
  solutions: readonly Bindings[],
  relations: string[],
  identities: Identities,
): Promise<Claim[]> {
  const agrees = (row: Bindings, solution: Bindings) =>
    Object.entries(row).every(([name, term]) => !solution[name] || solution[name].value === term!.value);
  const grounds = rows.map((row) =>
    solutions
      .filter((solution) => agrees(row, solution))
      .slice(0, MOST_SOLUTIONS_A_ROW)
      .map(entitiesIn),
  );

  const entities = [];
  for (const id of new Set(grounds.flat(2))) entities.push(await identities.withKeys([id]));
  const found = entities.filter((entity) => entity !== undefined);
  const described = new Map((await describe(identities, found)).map((each) => [each.node.id, each]));

  const caps = {
    direction: "out",
    filter: { relations },
    fanOut: MOST_EDGES,
    most: MOST_EDGES,
    seen: new Set<string>(),
  } as const;
  const steps =
    relations.length > 0 ? (await hop(identities, found, caps)).steps.filter(({ far }) => described.has(far.id)) : [];
  const edges = await withEvidence(
    identities,
    steps.map(({ edge }) => edge),
    {},
    1,
  );

  const citationsFor = (ids: string[]): Citation[] => {
    const between = edges.filter(({ source, target }) => ids.includes(source) && ids.includes(target));
    return between.length > 0
      ? between.flatMap((edge) => edge.evidence!)
      : ids.flatMap((id) => described.get(id)?.mentions[0]?.citation ?? []);
  };
  const worded = (row: Bindings) =>
    Object.values(row).map((term) => described.get(term!.value.replace(ENTITY, ""))?.node.name ?? term!.value);

  return rows.map((row, place) => ({
    text: worded(row).join(", "),
    citations: distinctCitations(grounds[place]!.flatMap(citationsFor).map(bareCitation)),
  }));
}
