import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { OPERATIONS } from "../../src/features.ts";
import { outcome } from "../support/everything.ts";
import { folderOf, newStore, open, withSql } from "../support/fixtures.ts";
import { ledger } from "../support/ledger.ts";
import { HARBOUR_PNG, pageOf, pdfOf } from "../support/made-files.ts";
import { writeFiles } from "../support/places.ts";
import { claimOf, streamingLlm } from "../support/scripted-llm.ts";
import { eventsOf, served, statusWith, stuckReranker } from "../support/serving.ts";

const AS_EVENTS = { accept: "text/event-stream" };
const PAPER = pdfOf([pageOf("The first page is on tides."), pageOf("The second page is on moorings.")]);

async function team(options = {}, settings = {}) {
  const clew = await open(options);
  const [common, secret] = [
    folderOf({ "boat.md": "Ingrid Solberg is repairing the mainsail.", "paper.pdf": PAPER }),
    folderOf({ "audit.md": "The audit cost 4,000 pounds.", "accounts.pdf": PAPER }),
  ];
  await clew.add(common);
  await clew.add(secret, { readers: "alice" });
  return { clew, common, secret, ...(await served(clew, settings)) };
}

afterEach(() => vi.useRealTimers());

describe("operations", () => {
  it("give what the library gives, in the shape that the API description promises", { tags: "slow" }, async () => {
    const clew = await ledger();
    const { owner, url } = await served(clew);
    const api = await (await fetch(`${url}/openapi.json`)).json();
    expect(OPERATIONS.filter(({ name }) => !api.paths[`/api/${name.replace(" ", "/")}`]?.post.summary)).toEqual([]);

    const question = "How many invoices are overdue?";
    expect(await outcome((await owner.post("ask", { question })).body)).toEqual(await outcome(clew.ask(question)));

    const calls = [
      ["ask", { question }],
      ["ask", { question: "How is Dana Reed connected to PAY-1?" }],
      ["search", { query: "contract", kind: "markdown", explain: true }],
      ["graph/query", { anchor_ids: ["CT-7"], include_evidence: true, period: null }],
      ["graph/select", { type: "Invoice", groupBy: "state", sum: "amount" }],
      ["graph/entity", { name: "INV-1" }],
      ["read", { document: "contracts.md" }],
      ...["status", "list", "graph/export", "review/list", "audit", "doctor", "report", "sync"].map((name) => [
        name,
        {},
      ]),
    ];
    const local = (schema) => JSON.parse(JSON.stringify(schema).replaceAll("#/components/schemas/", "#/$defs/"));
    for (const [name, input] of calls) {
      const { schema } = api.paths[`/api/${name}`].post.responses[200].content["application/json"];
      const promised = z.fromJSONSchema(local({ ...schema, $defs: api.components.schemas }));
      const { status, body } = await owner.post(name, input);
      expect([name, status, promised.safeParse(body).error, promised.safeParse({}).success]).toEqual([
        name,
        200,
        undefined,
        false,
      ]);
    }
  });

  it("refuse bad input with its cause and its fix", async () => {
    const { owner, logged } = await team();
    const errorOf = async (reply) => [(await reply).status, (await reply).body.error.message];

    expect(await errorOf(owner.post("ask"))).toEqual([400, "question is missing."]);
    expect(await errorOf(owner.post("ask", { question: "a", colour: 1 }))).toEqual([
      400,
      expect.stringContaining("colour"),
    ]);
    expect(await errorOf(owner.post("sync", { watch: true }))).toEqual([400, expect.stringContaining("watch")]);
    expect(await errorOf(owner.post("ask", {}, { body: "{" }))).toEqual([400, expect.stringContaining("not JSON")]);
    expect(await errorOf(owner.post("status", { source: Array(501).fill("a") }))).toEqual([
      400,
      expect.stringContaining("500 entries"),
    ]);
    expect((await owner.post("show", { document: "a/".repeat(50_000) })).status).toBe(404);
    expect((await owner.json("/mcp", { method: "POST", body: "[]" })).status).toBe(400);
    expect((await owner.json("/api/ask")).status).toBe(405);
    expect((await owner.post("nothing")).status).toBe(404);
    expect((await owner.post("uploads/")).body.error.fix).toContain("curl -T");
    expect(logged).toEqual([]);
  });

  it("stream progress, the leads, each checked claim, and then the result or the error", async () => {
    const claim = claimOf("Ingrid Solberg is repairing the mainsail.", "Ingrid Solberg is repairing the mainsail.");
    const { llm } = await streamingLlm(() => ({
      claims: [claim, claimOf("Bob sank it.", "Bob sank it.")],
      answer: "",
    }));
    const { owner } = await team({ llm });
    const events = async (name, input) =>
      eventsOf(await owner.send(`/api/${name}`, { method: "POST", headers: AS_EVENTS, body: JSON.stringify(input) }));

    const asked = (await events("ask", { question: "Who is repairing the mainsail?" })).filter(
      ([event]) => event !== "progress",
    );
    expect(asked).toMatchObject([
      ["leads", expect.arrayContaining([expect.objectContaining({ quote: claim.text })])],
      ["claim", { text: claim.text }],
      ["result", { status: "answered" }],
    ]);

    const added = await events("add", { sources: [folderOf({ "new.md": "A new note." })] });
    expect([added[0][0], added.at(-1)]).toMatchObject(["progress", ["result", { added: 1 }]]);
    expect(await events("show", { document: "nothing" })).toMatchObject([["error", { error: { code: "not-found" } }]]);
  });
});

describe("tokens", () => {
  it("give each person their own view, and tell a denied document from an unknown one in no way", async () => {
    const { clew, as, secret } = await team();
    const [alice, bob] = [await as("alice"), await as("bob")];
    const found = async (person) =>
      (await person.post("search", { query: "audit" })).body.results.map((each) => each.document.key);
    expect(await found(alice)).toContain("audit.md");
    expect(await found(bob)).not.toContain("audit.md");

    const { id } = (await clew.show("accounts.pdf")).document;
    const replies = async () => [
      await bob.post("show", { document: id }),
      await bob.post("read", { document: id, start: 1e6 }),
      await bob.post("links", { document: id }),
      await bob.json(`/api/documents/${id}/file`),
      await bob.post("graph/entity", { name: id }),
    ];
    const denied = await replies();
    await clew.remove(secret);
    expect(denied).toEqual(await replies());
    expect(denied.map(({ status }) => status)).toEqual([404, 404, 404, 404, 200]);
  });

  it("keep a person from all that changes the store, or that names a path or an address", async () => {
    const { as, common } = await team();
    const bob = await as("bob");
    const isOpen = ({ access, namesLocalPath }) => (access === "read" || access === "own") && !namesLocalPath;
    expect(
      OPERATIONS.filter(isOpen)
        .map(({ name }) => name)
        .sort()
        .join(", "),
    ).toBe(
      "answers, ask, code, collection list, commits, context, conversation list, conversation save, conversation show, diff, " +
        "discover bridges, discover central, discover communities, discover gaps, discover indirect, " +
        "discover missing, discover partition, discover similar, discover summary, discover themes, " +
        "experts, feedback, forget, graph entity, graph export, graph hop, graph path, graph query, " +
        "graph select, graph status, graph trace, grep, insights, links, lint, list, " +
        "ontology export, ontology kinds, ontology show, outline, project list, project show, prompt, read, remember, search, section, show, similar, sparql, status, suggest",
    );
    expect((await bob.post("suggest", { file: join(common, "boat.md") })).status).toBe(400);

    const own = OPERATIONS.filter((each) => !isOpen(each)).map(({ name }) => name.replace(" ", "/"));
    for (const name of own) expect([name, (await bob.post(name)).status]).toEqual([name, 403]);
    expect((await bob.post("ask", { question: "Who?", from: [common] })).status).toBe(403);
  });

  it("are kept as hashes, and end when revoked, expired, or their person is removed", async () => {
    const store = newStore();
    const { clew, visitor, url } = await team({ store });
    const made = [
      await clew.tokens.create("a"),
      await clew.tokens.create("b", { days: 1 }),
      await clew.tokens.create("c"),
      await clew.tokens.create(null),
    ];
    const names = () =>
      Promise.all(
        made
          .map(async ({ token }) => (await visitor(token).json("/api/me")).body)
          .map(async (me) => (await me).error?.code ?? (await me).name),
      );
    expect(await names()).toEqual(["a", "b", "c", null]);

    const stored = JSON.stringify([
      await withSql(store, (sql) => sql.all("select * from tokens")),
      await clew.tokens.list(),
    ]);
    expect(made.filter(({ token }) => stored.includes(token.slice(5)))).toEqual([]);

    await clew.tokens.revoke(made[0].id);
    const leaked = await clew.tokens.create("d");
    await clew.tokens.revoke(leaked.token);
    expect(await clew.tokens.verify(leaked.token)).toBeUndefined();
    await clew.people.remove("c");
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 2 * 86_400_000 });
    expect(await names()).toEqual(["signed-out", "signed-out", "signed-out", null]);

    for (const path of ["/api/me", "/v1/models", "/metrics", "/mcp"])
      expect((await fetch(url + path)).status).toBe(401);
    expect(await (await fetch(`${url}/health`)).json()).toEqual({ status: "ok" });
  });
});

describe("guards", () => {
  it("take only the server's own names and origins, and those that the owner lists", async () => {
    const { url } = await team({}, { origins: ["https://clew.example.org"] });
    const status = (headers) => statusWith(`${url}/health`, headers);

    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    for (const headers of [
      { host: "localhost:1" },
      { host: "clew.example.org" },
      { origin: url },
      { origin: "https://clew.example.org" },
    ])
      expect(await status(headers)).toBe(200);
    for (const headers of [{ host: "other.example.org" }, { origin: "http://127.0.0.1:1" }, { origin: "null" }])
      expect(await status(headers)).toBe(403);

    const asked = await fetch(`${url}/api/ask`, { method: "OPTIONS", headers: { origin: "https://clew.example.org" } });
    expect(asked.headers.get("access-control-allow-origin")).toBe("https://clew.example.org");
  });

  it("refuse a body that is too large before it has been sent", async () => {
    const { owner, url } = await team();
    const headers = { authorization: `Bearer ${owner.token}`, "content-length": "2000001" };
    expect(await statusWith(`${url}/api/ask`, headers, "POST")).toBe(413);
    expect((await owner.post("status", {}, { body: "{}".padEnd(2_000_000) })).status).toBe(200);
  });

  it("limit each caller's rate by itself", async () => {
    const { as } = await team({}, { requestsAMinute: 2 });
    const [alice, bob] = [await as("alice"), await as("bob")];
    const replies = [
      await alice.send("/api/me"),
      await alice.send("/api/me"),
      await alice.send("/api/me"),
      await bob.send("/api/me"),
    ];
    expect(replies.map(({ status }) => status)).toEqual([200, 200, 429, 200]);
    expect(Number(replies[2].headers.get("retry-after"))).toBeGreaterThan(0);
  });

  it("refuse a read that takes too long, and cancel it", async () => {
    const { reranker, stopped } = stuckReranker();
    const { owner } = await team({ reranker }, { timeoutSeconds: 1 });
    expect(await owner.post("search", { query: "mainsail", rerank: true })).toMatchObject({
      status: 503,
      body: { error: { code: "too-slow" } },
    });
    await stopped;
  });

  it.each([{}, AS_EVENTS])(
    "cancel the work of a client that hangs up, and give its place to the next (%o)",
    async (headers) => {
      const { reranker, started, stopped } = stuckReranker();
      const { owner, logged } = await team({ reranker }, { requestsAtOnce: 1 });
      const stop = new AbortController();
      const reply = owner.post("search", { query: "mainsail", rerank: true }, { headers, signal: stop.signal });

      await started;
      expect((await owner.send("/api/me")).status).toBe(429);
      stop.abort();
      await Promise.allSettled([reply, stopped]);
      expect(await (await owner.send("/metrics")).text()).toContain(
        'clew_requests_total{route="/api/search",status="499"} 1',
      );
      expect(logged).toEqual([]);
    },
  );

  it("give back the places of requests that waited behind one another on a connection that closed", async () => {
    const { reranker, started } = stuckReranker();
    const { owner, url } = await team({ reranker });
    const body = JSON.stringify({ query: "mainsail", rerank: true });
    const socket = connect(Number(new URL(url).port), "127.0.0.1");
    socket.write(
      `POST /api/search HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer ${owner.token}\r\ncontent-length: ${body.length}\r\n\r\n${body}`.repeat(
        3,
      ),
    );

    await started;
    await once(socket.destroy(), "close");
    await expect
      .poll(async () => (await owner.send("/metrics")).text(), { timeout: 20_000 })
      .toContain("clew_requests_open 1\n");
  });

  it("tell only the owner what is wrong with the store", async () => {
    const store = newStore();
    const { as, owner, logged } = await team({ store });
    const bob = await as("bob");
    await withSql(store, (sql) => sql.run("delete from state"));

    expect((await owner.post("status")).body.error.message).toContain("lost its state");
    expect(await bob.post("status")).toMatchObject({
      status: 503,
      body: { error: { message: "The server cannot do that now." } },
    });
    expect([(await owner.send("/health")).status, logged.length]).toEqual([503, 3]);
  });
});

describe("files", () => {
  it("are read by whoever uploaded them, and by nobody else until the owner shares them", async () => {
    const { clew, as } = await team();
    const [alice, bob] = [await as("alice"), await as("bob")];
    const has = async (person) => (await person.post("list", { words: "diary" })).body.count;

    const { body } = await alice.upload("Diary é.md", "The key is under the pot.");
    expect([body.added, await has(alice), await has(bob)]).toEqual([1, 1, 0]);
    expect([
      (await alice.json("/api/uploads")).body.uploads,
      (await bob.json("/api/uploads")).body.uploads,
    ]).toMatchObject([[{ name: "Diary é.md", bytes: 25 }], []]);

    await clew.readers.set(body.sources[0], ["alice", "bob"]);
    expect((await alice.upload("Diary é.md", "The key has moved.", "?replace=true")).body.updated).toBe(1);
    expect(await has(bob)).toBe(1);

    const path = `/api/uploads/${encodeURIComponent("Diary é.md")}?yes=true`;
    expect((await bob.json(path, { method: "DELETE" })).status).toBe(404);
    expect([(await alice.json(path, { method: "DELETE" })).body.removed, await has(alice)]).toEqual([1, 0]);
  });

  it("are refused by name, format, size and quota, and leave nothing behind", async () => {
    const store = folderOf();
    const { as } = await team({ store }, { uploadMegabytes: 0.001, quotaMegabytes: 0.0015 });
    const bob = await as("bob");
    const statusOf = async (name, body = "Some text.") => (await bob.upload(name, body)).status;

    for (const name of ["../a.md", "a\\b.md", ".hidden.md", "nul.md", `${"a".repeat(300)}.md`])
      expect(await statusOf(name)).toBe(400);
    for (const name of ["a.exe", "credentials.txt"]) expect(await statusOf(name)).toBe(422);
    expect(await statusOf("a.md", new Blob(["word ".repeat(201)]).stream())).toBe(413);

    const full = "word ".repeat(200);
    expect((await Promise.all([statusOf("a.md", full), statusOf("b.md", full)])).sort()).toEqual([200, 413]);
    expect(readdirSync(join(store, ".uploads"), { recursive: true })).toHaveLength(2);
  });

  it("are refused if they cannot be read, and the earlier file of that name stays", async () => {
    const { clew, as } = await team();
    const bob = await as("bob");
    const { body } = await bob.upload("mine.pdf", PAPER);
    expect([
      (await bob.upload("mine.pdf", "junk", "?replace=true")).status,
      (await bob.upload("other.pdf", "junk")).status,
    ]).toEqual([422, 422]);
    expect([
      (await bob.post("show", { document: "mine.pdf" })).status,
      (await bob.json("/api/uploads")).body.uploads.length,
    ]).toEqual([200, 1]);

    await clew.remove(body.sources[0], { confirm: true });
    expect((await bob.json("/api/uploads")).body.uploads).toEqual([]);
  });

  it("are their person's though the store lies in a closed source, and set off no change of language", async () => {
    const folder = folderOf({ "secret.md": "Das Boot ist blau." });
    const store = join(folder, ".clew");
    await (await open({ store })).add(folder, { readers: "alice" });
    const bob = await (await served(await open({ store, language: "german" }))).as("bob");

    const { body } = await bob.upload("a.md", "Der Mast ist neu.");
    expect([body.sources.length, body.documents, (await bob.post("list")).body.count]).toEqual([1, 1, 1]);
  });

  it("cannot name a PDF of the server's", async () => {
    const { as, secret } = await team();
    const bob = await as("bob");
    const { body } = await bob.upload(
      "mine.bib",
      `@article{a, title = {Mine}, file = {${join(secret, "accounts.pdf")}}}`,
    );
    expect([body.documents, (await bob.post("list", { kind: "pdf" })).body.count]).toEqual([1, 1]);
  });

  it("give the original of a PDF for as long as it is the one that was read", async () => {
    const { clew, as, common, secret } = await team();
    const [bob, path] = [await as("bob"), join(common, "paper.pdf")];
    const fileOf = async (key) => bob.send(`/api/documents/${(await clew.show(key)).document.id}/file`);
    expect(Buffer.from(await (await fileOf("paper.pdf")).arrayBuffer())).toEqual(readFileSync(path));
    expect((await fileOf("boat.md")).status).toBe(404);

    await clew.add(writeFiles(common, { "harbour.png": HARBOUR_PNG }), { embed: false });
    expect((await fileOf("harbour.png")).status).toBe(200);
    writeFiles(common, { "harbour.png": "Something else." });
    expect((await fileOf("harbour.png")).status).toBe(404);

    writeFileSync(path, pdfOf([pageOf("Something else is here now.")]));
    expect((await fileOf("paper.pdf")).status).toBe(404);
    rmSync(path);
    symlinkSync(join(secret, "accounts.pdf"), path);
    expect((await fileOf("paper.pdf")).status).toBe(404);
  });
});
