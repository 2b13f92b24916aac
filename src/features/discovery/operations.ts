import { MAX_HOPS } from "../../core/graph/walk.ts";
import { choice, count, scopeFields, text } from "../../core/runtime/fields.ts";
import { defineOperation } from "../../core/runtime/operation.ts";
import { LINK_METHODS } from "./algorithms/link-methods.ts";
import { discover } from "./discover.ts";
import { checkGroupId, groupFields, limitField, MAX_HYPOTHESES, seedField } from "./fields.ts";
import type { Discovery } from "./hypothesis.ts";
import { renderDiscovery } from "./terminal.ts";

const entityField = () => text("ENTITY", "a name, an identifier or an id; without one, the whole graph").optional();
const linkMethodField = () => choice("METHOD", LINK_METHODS, LINK_METHODS.join(", ")).unwrap().default("structural");

export const discoverCommunities = defineOperation({
  name: "discover communities",
  summary: "Find groups of entities with many facts among them",
  access: "read",
  input: () => groupFields("community"),
  examples: ["", "--within 2", "--members --json"],
  async run(caller, { within, method = "leiden", members = false, prose, limit, ...rest }, call): Promise<Discovery> {
    checkGroupId("community", within);

    const options = { ...rest, ...call };
    const found = await discover(caller, "communities", options, async (graph) =>
      (await import("./communities.ts")).findCommunities(graph, { method, within, limit, withMembers: members }),
    );
    return prose ? (await import("./themes/answer.ts")).addProse(caller, found, options) : found;
  },
  render: renderDiscovery,
});

export const discoverCentral = defineOperation({
  name: "discover central",
  summary: "List the most central entities",
  access: "read",
  input: () => ({ limit: limitField(), ...scopeFields() }),
  examples: ["", "--project boat --limit 3"],
  run: (caller, input, call) =>
    discover(caller, "central", { ...input, ...call }, async (graph) =>
      (await import("./centrality.ts")).findCentral(graph, input.limit),
    ),
  render: renderDiscovery,
});

export const discoverBridges = defineOperation({
  name: "discover bridges",
  summary: "List the entities that join communities",
  access: "read",
  input: () => ({ limit: limitField(), seed: seedField(), ...scopeFields() }),
  examples: [""],
  run: (caller, input, call) =>
    discover(caller, "bridges", { ...input, ...call }, async (graph) =>
      (await import("./centrality.ts")).findBridges(graph, input.limit),
    ),
  render: renderDiscovery,
});

export const discoverIndirect = defineOperation({
  name: "discover indirect",
  summary: "Find entities that are linked only by way of others",
  access: "read",
  input: () => ({ entity: entityField(), limit: limitField(), ...scopeFields() }),
  positionals: ["entity"],
  examples: ["", '"Acme Freight"'],
  run: (caller, input, call) =>
    discover(caller, "indirect", { ...input, ...call }, async (graph) =>
      (await import("./pairs.ts")).findIndirectLinks(graph, input),
    ),
  render: renderDiscovery,
});

export const discoverGaps = defineOperation({
  name: "discover gaps",
  summary: "Find facts that are usual and absent, and communities that nothing joins",
  access: "read",
  input: () => ({ limit: limitField(), seed: seedField(), ...scopeFields() }),
  examples: [""],
  run: (caller, input, call) =>
    discover(caller, "gaps", { ...input, ...call }, async (graph) =>
      (await import("./gaps.ts")).findGaps(graph, input.limit),
    ),
  render: renderDiscovery,
});

export const discoverSimilar = defineOperation({
  name: "discover similar",
  summary: "Find entities that stand alike in the graph",
  access: "read",
  input: () => ({
    entity: entityField(),
    method: linkMethodField(),
    limit: limitField(),
    seed: seedField(),
    ...scopeFields(),
  }),
  positionals: ["entity"],
  examples: ['"Acme Freight"', "JWT --method node2vec"],
  run: (caller, input, call) =>
    discover(caller, "similar", { ...input, ...call }, async (graph) =>
      (await import("./pairs.ts")).findSimilarEntities(graph, input, input.method),
    ),
  render: renderDiscovery,
});

export const discoverMissing = defineOperation({
  name: "discover missing",
  summary: "Guess at facts that no document states",
  access: "read",
  input: () => ({
    entity: entityField(),
    method: linkMethodField(),
    limit: limitField(),
    seed: seedField(),
    ...scopeFields(),
  }),
  positionals: ["entity"],
  examples: ["", "JWT --method transe"],
  run: (caller, input, call) =>
    discover(caller, "missing", { ...input, ...call }, async (graph) =>
      (await import("./pairs.ts")).findMissingLinks(graph, input, input.method),
    ),
  render: renderDiscovery,
});

export const discoverSummary = defineOperation({
  name: "discover summary",
  summary: "Sum up the graph, or the part around an entity, by type",
  access: "read",
  input: () => ({
    entity: entityField(),
    depth: count("how many hops around the entity", { max: MAX_HOPS, default: 2 }),
    limit: limitField(),
    ...scopeFields(),
  }),
  positionals: ["entity"],
  examples: ["", '"Acme Freight" --depth 1'],
  run: (caller, input, call) =>
    discover(caller, "summary", { ...input, ...call }, async (graph) =>
      (await import("./summary.ts")).summariseByType(graph, input),
    ),
  render: renderDiscovery,
});

export const discoverPartition = defineOperation({
  name: "discover partition",
  summary: "Cut the graph into parts of one size",
  access: "read",
  input: () => ({ parts: count("how many", { max: MAX_HYPOTHESES, default: 2 }), seed: seedField(), ...scopeFields() }),
  examples: ["--parts 4 --json"],
  run: (caller, input, call) =>
    discover(caller, "partition", { ...input, ...call }, async (graph) =>
      (await import("./communities.ts")).partition(graph, input.parts),
    ),
  render: renderDiscovery,
});
