import { text } from "node:stream/consumers";
import { Store } from "oxigraph";
import { beforeAll, expect, it } from "vitest";
import { cli, folderOf, keysOf, NO_MODELS, newStore } from "../support/fixtures.ts";
import { sentencesOf, storeWith } from "../support/graphs.ts";
import { claimOf, streamingLlm } from "../support/scripted-llm.ts";
import { serve } from "../support/servers.ts";
import { served } from "../support/serving.ts";

const ONTOLOGY = `name: trade
entities:
  Company: { identity: [taxId, name], identifiers: { taxId: '\\d{2}-\\d{3}' } }
  Invoice: { identity: [number], identifiers: { number: 'INV-\\d+' }, attributes: { amount: number } }
relations:
  supplies: { from: Company, to: Company }
  issuedBy: { from: Invoice, to: Company }`;
const RECORDS = { "companies.csv": "Company", "invoices.csv": "Invoice" };

const HERE = {
  "companies.csv": "name,taxId,supplies\nAcme,11-111,22-222\nGlobex,22-222,",
  "invoices.csv": "number,amount,issuedBy\nINV-1,10,11-111\nINV-2,20,11-111",
  "Ferry.md": "The ferry Tern is skippered by Oda Brekke.",
};
const THERE = {
  "companies.csv": "name,taxId,supplies\nGlobex Corporation,22-222,33-333\nInitech,33-333,",
  "invoices.csv": "number,amount,issuedBy\nINV-2,20,11-111\nINV-3,30,33-333",
  "Oda Brekke.md": "# Life\n\nShe sails.\nOda Brekke was born in Molde.",
  "Soup.md": "Lentil soup needs cumin.",
};

const registry = new Store();
registry.load(
  `@prefix : <https://example.org/> . :i <http://www.w3.org/2000/01/rdf-schema#label> "Initech Inc" ; :taxId "33-333" ; :ownedBy :hooli .`,
  { format: "text/turtle" },
);
const termOf = ({ termType, value }) => ({ type: termType === "Literal" ? "literal" : "uri", value });
const ENDPOINT = {
  address: "urn:example:registry",
  select: async (query) => JSON.parse(registry.query(query, { results_format: "json" })).results.bindings,
  construct: async (query) =>
    registry.query(query).map(({ subject, predicate, object }) => ({
      subject: termOf(subject),
      predicate: termOf(predicate),
      object: termOf(object),
    })),
};

let there;
let north;
let clew;
const federated = (federation, options) => storeWith(ONTOLOGY, HERE, RECORDS, { federation, ...options });

beforeAll(async () => {
  there = await storeWith(ONTOLOGY, THERE, RECORDS);
  await there.add(folderOf({ "Secret.md": "Oda Brekke was born in secret." }), { readers: "boss" });
  const { url, as } = await served(there);
  north = { url, token: (await as("guest")).token, shareNames: true };
  clew = await federated({ north: { ...north, readers: ["alice"] } });
});

it("follows a chain from one server to another, within the token's view", async () => {
  const { results, servers } = await clew.search("Where was the skipper of the ferry Tern born?", { k: 2 });
  expect(results.map(({ server, document }) => `${server} ${document.key}`).sort()).toEqual([
    "local Ferry.md",
    "north Oda Brekke.md",
  ]);
  expect(servers).toEqual([{ name: "local" }, { name: "north" }]);

  const { claims } = await clew.ask("Where was Oda Brekke born?");
  const { document, start, end, quote, line, server } = claims[0].citations[0];
  expect([server, line, (await there.show(document.id)).text.slice(start, end)]).toEqual(["north", 4, quote]);
  expect(JSON.stringify(await clew.search("born in secret"))).not.toContain("Secret.md");
  expect((await clew.search("Oda Brekke", { mode: "keyword" })).results.map(({ server }) => server)).toEqual([
    "local",
    "north",
  ]);
});

/** A server that passes requests on to north, and keeps their bodies. */
async function watchedNorth() {
  const bodies = [];
  const { url } = await serve(async (request, response) => {
    const body = await text(request);
    bodies.push(body);
    const headers = { authorization: request.headers.authorization, "content-type": "application/json" };
    response.end(await (await fetch(north.url + request.url, { method: "POST", headers, body })).text());
  });
  return { server: { url, token: north.token }, sent: () => bodies.splice(0).join("\n") };
}

it("sends a server only what the user typed or that server gave, unless names are shared with it", async () => {
  const { server, sent } = await watchedNorth();
  const walk = async (asker, anchor) =>
    sentencesOf(await asker.graph.query({ anchor_ids: [anchor], edge_types: ["supplies"], direction: "out" }));
  const question = "Who is the skipper of the ferry Tern?";

  const wary = await federated({ north: server });
  await wary.search(question);
  await wary.ask(question);
  expect(await walk(wary, "Acme")).toEqual(["Acme supplies Globex"]);
  const seen = sent();
  expect(seen).toContain(question);
  expect(seen).not.toMatch(/Brekke|Globex|22-222|"ids"/);

  await wary.search("Who sails?");
  expect(sent()).toContain("Molde");
  expect(await walk(wary, "Globex Corporation")).toEqual(["Globex Corporation supplies Initech"]);
  expect(sent()).toContain("33-333");

  const open = await federated({ north: { ...server, shareNames: true } });
  await open.search(question);
  await walk(open, "Acme");
  expect(sent()).toMatch(/Brekke.*22-222/s);
});

it("keeps others' names out of what an LLM searches a server for, unless names are shared with it", async () => {
  const { server, sent } = await watchedNorth();
  const born = "Oda Brekke was born in Molde.";
  const { llm } = await streamingLlm(({ tried }) =>
    tried ? { claims: [claimOf(born, born)] } : { missing: [{ search: "Brekke Globex skipper", read: 0 }], claims: [] },
  );
  const question = "Which town does the skipper of the ferry Tern hail from?";

  const { steps } = await (await federated({ north: server }, { llm })).ask(question);
  expect(steps).toMatchObject([{ action: "search", subject: "Brekke Globex skipper" }]);
  const seen = sent();
  expect(seen).toContain('"query":"skipper"');
  expect(seen).not.toMatch(/Brekke|Globex/);

  const { claims } = await (await federated({ north: { ...server, shareNames: true } }, { llm })).ask(question);
  expect(sent()).toContain("Brekke Globex skipper");
  expect(claims).toMatchObject([{ citations: [{ server: "north", quote: born }] }]);
});

it("sends an endpoint no identifier that others gave, unless names are shared with it", async () => {
  const queries = [];
  const select = (query) => queries.push(query) && ENDPOINT.select(query);
  const wary = await federated({ north }, { sparql: { services: [{ ...ENDPOINT, select }] } });
  await wary.add(ENDPOINT.address);

  await wary.graph.query({ anchor_ids: ["Acme"], max_depth: 3 });
  expect(queries.join()).toContain("Acme");
  expect(queries.join()).not.toMatch(/\d\d-\d{3}"/);
});

it("chats in a collection that only another server has", { tags: "slow" }, async () => {
  const other = await storeWith(ONTOLOGY, THERE, RECORDS);
  await other.add(folderOf({ "Quay.md": "The ferry leaves from the quay." }), { collection: "ports" });
  const { url, as } = await served(other);
  const cwd = folderOf({ "clew.yaml": `federation:\n  east: { url: "${url}" }` });
  const env = { ...NO_MODELS, CLEW_SETTINGS: "clew.yaml", CLEW_SERVER_EAST_TOKEN: (await as("guest")).token };
  const chat = (collection) =>
    cli(["chat", "--collection", collection], { cwd, env, input: "Where does the ferry leave from?\n" });

  expect(await chat("ports")).toMatchObject({ code: 0, stdout: expect.stringContaining("from the quay") });
  expect((await chat("prots")).stderr).toContain('There is no collection "prots".');
});

it("counts once what two servers hold", async () => {
  expect(await clew.ask("How many invoices are there?")).toMatchObject({ answer: "3", count: 3 });
  expect(await clew.ask("What is the total amount of invoices?")).toMatchObject({ sum: 60 });
});

it("ranks, groups and averages the joined members", async () => {
  expect(await clew.ask("Which is the largest invoice?")).toMatchObject({ answer: "INV-3", count: 1 });
  const { rows } = await clew.ask("What are the 2 largest invoices?");
  expect(rows.map(({ entity }) => entity.name)).toEqual(["INV-3", "INV-2"]);
  expect((await clew.ask("How many invoices are there by amount?")).groups).toEqual(
    [10, 20, 30].map((key) => ({ key, count: 1 })),
  );
  expect(await clew.ask("What is the average amount of invoices?")).toMatchObject({ answer: "20", average: 20 });
});

it("tells of a tie or a missing value only if the other servers leave it so", async () => {
  const invoices = "number,amount,issuedBy\nINV-1,10,\nINV-4,10,\nINV-3,,";
  const unsure = await storeWith(ONTOLOGY, { ...HERE, "invoices.csv": invoices }, RECORDS, { federation: { north } });
  const codesOf = async (question, server) => {
    const { caveats = [], notes } = await unsure.ask(question, { server });
    expect(notes.filter((note) => /tie|"amount" is not on/.test(note) && !/^At local alone: Left/.test(note))).toEqual(
      caveats.flatMap(({ code, note }) => (code === "incomplete" ? [] : note)),
    );
    return caveats.map(({ code }) => code);
  };

  expect(await codesOf("Which is the largest invoice?", "local")).toEqual(["left-out", "tie"]);
  expect(await codesOf("Which is the largest invoice?")).toEqual([]);
  expect(await codesOf("Which is the smallest invoice?")).toEqual(["tie"]);
  expect(await codesOf("What is the total amount of invoices?", "local")).toEqual(["left-out", "incomplete"]);
  expect((await unsure.ask("What is the total amount of invoices?")).notes.join()).not.toContain("Left out");
});

it("gives no figure that another server's facts could overturn", async () => {
  // Here Globex supplies nobody, and there it supplies Initech.
  for (const question of ["How many companies supply no company?", "Which company supplies the most companies?"]) {
    expect((await clew.ask(question, { server: "north" })).status).toBe("answered");
    expect(await clew.ask(question)).toMatchObject({
      status: "refused",
      notes: [expect.anything(), expect.stringContaining("--server north")],
    });
  }
  expect(await clew.ask("What is the total amount of invoices issued by 11-111?")).toMatchObject({
    answer: null,
    partial: true,
    sum: 30,
  });
});

it("offers what a name may mean on any server, and refuses a relation that none has", async () => {
  expect((await clew.graph.query({ anchor_ids: ["Initeck"] })).candidates).toMatchObject([{ name: "Initech" }]);
  await expect(clew.graph.query({ anchor_ids: ["Acme"], edge_types: ["owns"] })).rejects.toThrow("relation owns");
});

it("walks across servers and endpoints by identifier", async () => {
  const walked = await clew.graph.query({ anchor_ids: ["Acme"], edge_types: ["supplies"], include_evidence: true });
  expect(sentencesOf(walked)).toEqual(["Acme supplies Globex", "Globex supplies Initech"]);
  expect(walked.edges.map(({ evidence }) => evidence[0].server)).toEqual(["local", "north"]);

  const wider = await federated({ north }, { sparql: { services: [ENDPOINT], shareNames: [ENDPOINT.address] } });
  await wider.add(ENDPOINT.address);
  const { nodes, edges } = await wider.graph.path("Acme", "https://example.org/hooli");
  expect(nodes.map(({ name }) => name)).toEqual(["Acme", "Globex", expect.stringMatching(/^Initech/), "hooli"]);
  expect(edges[2].evidence[0].server).toBe(ENDPOINT.address);
});

it.each([
  [100, null],
  [101, "fan_out"],
])("goes on from 100 of a hop's %i entities, and says if there were more", { tags: "slow" }, async (count, reason) => {
  const names = Array.from({ length: count }, (_, index) => `Yard ${index}`);
  const rows = [
    "name,supplies",
    ...names.map((name) => `${name},Hub`),
    ...names.map((name) => `Mill of ${name},${name}`),
  ];
  const wide = await storeWith(
    ONTOLOGY,
    { "c.csv": rows.join("\n") },
    { "c.csv": "Company" },
    { federation: { north } },
  );

  const { edges, telemetry } = await wide.graph.query({
    anchor_ids: ["Hub"],
    max_depth: 2,
    limit: 1000,
    max_fan_out: 200,
  });
  expect([edges.length, telemetry.cut_reason]).toEqual([count + 100, reason]);
});

it("asks a server only for its readers, its collections, or by name", async () => {
  const countFor = async (asker, options) => (await asker.ask("How many invoices are there?", options)).count;
  expect([
    await countFor(clew.as("alice")),
    await countFor(clew.as("bob")),
    await countFor(clew, { server: "local" }),
  ]).toEqual([3, 2, 2]);
  await expect(clew.as("bob").search("soup", { server: "north" })).rejects.toThrow("There is no server north.");

  const { url, requests } = await serve((_, response) => response.writeHead(500).end());
  const routed = await federated({ legal: { url, collections: ["legal"] } });
  await routed.add(folderOf({ "Tern.md": "A ferry." }), { collection: "boats" });
  await routed.search("ferry", { collection: "boats" });
  expect(requests).toEqual([]);
  await expect(routed.search("ferry", { collection: "legal" })).rejects.toThrow("The server legal answered 500");
});

it("takes a scope whose names lie on different servers, and refuses a name that none has", {
  tags: "slow",
}, async () => {
  const other = await storeWith(ONTOLOGY, THERE, RECORDS);
  await other.add(folderOf({ "Quay.md": "The ferry leaves from the quay." }), { collection: "ports" });
  await other.add(folderOf({ "Fares.md": "The ferry is free." }), { collection: "fares", readers: "boss" });
  const { url, as } = await served(other);
  const asker = await federated({ east: { url, token: (await as("guest")).token } });
  await asker.add(folderOf({ "Tern.md": "The ferry is blue." }), { collection: "boats" });

  const keysIn = async (collection) => keysOf(await asker.search("ferry", { collection })).sort();
  expect(await keysIn(["boats", "ports"])).toEqual(["Quay.md", "Tern.md"]);
  expect([await keysIn("ports"), await keysIn("boats")]).toEqual([["Quay.md"], ["Tern.md"]]);
  expect(await asker.ask("What colour is the ferry?", { collection: ["boats", "ports"] })).not.toHaveProperty(
    "partial",
  );
  expect(await asker.graph.query({ anchor_ids: ["Acme"], scope: { collection: ["boats", "ports"] } })).toMatchObject({
    servers: [{ name: "local" }, { name: "east" }],
  });

  for (const name of ["prots", "fares"])
    await expect(keysIn(["boats", name])).rejects.toThrow(`There is no collection "${name}".`);
  await expect(asker.search("ferry", { source: "Tern.md", server: "east" })).rejects.toThrow("of this store alone");
});

it("fails when every other server is down, though this store could answer", async () => {
  const { url } = await serve((_, response) => response.writeHead(500).end());
  const alone = await federated({ south: { url }, west: { url } });
  for (const read of [
    () => alone.ask("How many invoices are there?"),
    () => alone.search("ferry"),
    () => alone.search("ferry", { mode: "keyword" }),
    () => alone.graph.query({ anchor_ids: ["Acme"] }),
    () => alone.graph.path("Acme", "Globex"),
  ])
    await expect(read()).rejects.toMatchObject({
      code: "server-unavailable",
      message: expect.stringMatching(/south answered 500.*west answered 500/),
    });
  expect((await alone.ask("How many invoices are there?", { server: "local" })).count).toBe(2);
});

it("exits with 1 when a server is down, with what the others have", { tags: "slow" }, async () => {
  const { url } = await serve((_, response) => response.writeHead(500).end());
  const cwd = folderOf({ "clew.yaml": `federation:\n  north: { url: "${north.url}" }\n  south: { url: "${url}" }` });
  const run = (token) =>
    cli(["search", "soup", "--json"], { cwd, env: { ...NO_MODELS, CLEW_SERVER_NORTH_TOKEN: token } });

  expect(await run(north.token)).toMatchObject({ code: 1, stdout: expect.stringMatching(/cumin.*"partial":true/) });
  expect(await run("wrong")).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("--server local") });
});

it("names a server that failed, so that a partial count does not pass for a whole one", async () => {
  const { url } = await serve((_, response) => response.end("<html>"));
  const short = await federated({ north, south: { url }, west: { url: north.url, token: "wrong" } });
  expect(await short.ask("How many invoices are there?")).toMatchObject({
    partial: true,
    answer: null,
    claims: [{ text: expect.stringMatching(/^At least 3/) }],
    notes: [
      expect.stringContaining("south did not answer as Clew does"),
      expect.stringContaining("west refused the token"),
      expect.anything(),
    ],
  });
  await expect(short.search("ferry", { server: "south" })).rejects.toThrow("No server that was asked has answered.");
});

it("is set up by clew.yaml and the environment", { tags: "slow" }, async () => {
  const cwd = folderOf({ "clew.yaml": `federation:\n  north: { url: "${north.url}" }` });
  const env = { ...NO_MODELS, CLEW_SETTINGS: "clew.yaml", CLEW_SERVER_NORTH_TOKEN: north.token };
  const { stdout } = await cli(["ask", "What does lentil soup need?", "--store", newStore()], { cwd, env });
  expect(stdout).toMatch(/north: .*Soup\.md:1[\s\S]*cumin/);
});
