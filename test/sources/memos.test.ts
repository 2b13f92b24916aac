import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { keysIn, keysOf, newStore, reasonsOf } from "../support/fixtures.ts";
import { connectedTo, memosServer, openFor } from "../support/memos-server.ts";
import { ROOT } from "../support/places.ts";
import { serve } from "../support/servers.ts";

const PICTURE = readFileSync(join(ROOT, "test", "support", "harbour.png"));
const isListing = (request) => request.url.startsWith("/api/v1/memos?");

describe.each([
  ["0.30", false],
  ["0.24", true],
])("Memos %s", (_, isOld) => {
  test("follows adds, edits that move no time, archiving and deletion, across pages", async () => {
    const server = await memosServer({ isOld, pageSize: 2 });
    const [edited, archived, deleted] = ["a", "b", "c", "d", "e"].map((id) => server.add(`Tide ${id}`, { id }));
    server.add("A remark on the tide.", { parent: edited.name });
    const clew = await connectedTo(server, { isWritable: false });
    expect(await keysIn(clew)).toEqual(["memos/a", "memos/b", "memos/c", "memos/d", "memos/e"]);

    edited.content = "The sailcloth has come.";
    archived.state = "ARCHIVED";
    server.memos.delete(deleted.name);
    expect(await clew.sync()).toMatchObject({ added: 0, updated: 1, removed: 2, failures: [] });
    expect((await clew.search("sailcloth")).results[0].document).toMatchObject({
      title: "The sailcloth has come.",
      link: `${server.url}/memos/a`,
    });
    expect(await clew.sync()).toMatchObject({ added: 0, updated: 0, removed: 0 });
  });

  test("reads attachments once, with their memo's readers, and fetches no link", async () => {
    const [server, elsewhere] = [await memosServer({ isOld }), await serve((_request, response) => response.end())];
    const memo = server.add("From the quay.", { id: "a" });
    server.attach(memo, "the harbour", PICTURE, { type: "image/png" });
    server.attach(memo, "list.md", Buffer.from("---\nreaders: [eve]\n---\n- [ ] Caulk the hull"));
    server.attach(memo, "far.png", Buffer.alloc(0), { externalLink: `${elsewhere.url}/far.png` });
    server.attach(memo, "song.mp3", PICTURE);
    const clew = await connectedTo(server, { ocr: false });

    expect(await keysIn(clew)).toEqual(["memos/a", "memos/a/list.md", "memos/a/the harbour.png"]);
    expect(await keysIn(clew.as("eve"))).toEqual([]);
    expect((await clew.graph.select({ type: "Task" })).count).toBe(0);

    memo.content = "From the pier.";
    expect(reasonsOf(await clew.sync())).toEqual({
      "attachments that are kept elsewhere": 1,
      "attachments of other formats": 1,
    });
    expect(server.requests.filter(({ path }) => path.startsWith("/file/"))).toHaveLength(2);
    expect(elsewhere.requests).toEqual([]);
  });
});

test("a memo's tags, tasks and references reach the graph", async () => {
  const server = await memosServer();
  const plan = server.add("# Refit\n\n- [ ] Order sailcloth #urgent");
  server.add("The rigger comes on Monday. #boat", { refersTo: [plan] });
  const clew = await connectedTo(server);

  expect((await clew.graph.select({ type: "Task" })).rows.map(({ entity }) => entity)).toMatchObject([
    { name: "Order sailcloth", attributes: { urgency: 5 } },
  ]);
  const { edges } = await clew.graph.path("boat", "Refit");
  expect(edges.map(({ type }) => type).sort()).toEqual(["linksTo", "mentions"]);
});

test("readers follow visibility, and a memo's own can only narrow them", async () => {
  const server = await memosServer();
  for (const visibility of ["PRIVATE", "PROTECTED", "PUBLIC"]) server.add("Tides", { id: visibility, visibility });
  server.add("---\nreaders: [zed]\n---\nTides", { id: "wider" });
  const clew = await connectedTo(server, { yaml: "memos: { people: { dana: Dana, users/eve: eve } }" });
  await clew.groups.add("memos-users", ["finn"]);

  expect(await keysIn(clew.as("dana"))).toEqual(["memos/PRIVATE", "memos/PROTECTED", "memos/PUBLIC"]);
  for (const person of ["eve", "finn"])
    expect(await keysIn(clew.as(person))).toEqual(["memos/PROTECTED", "memos/PUBLIC"]);
  expect(await keysIn(clew.as("zed"))).toEqual(["memos/PUBLIC"]);
});

test("an attachment of a memo that is made private is withdrawn, even if it cannot be fetched", async () => {
  const server = await memosServer();
  const memo = server.add("", { id: "a", visibility: "PUBLIC" });
  server.attach(memo, "plan.txt", Buffer.from("The sailcloth is in the shed."));
  const clew = await connectedTo(server);
  expect(keysOf(await clew.as("eve").search("sailcloth"))).toEqual(["memos/a/plan.txt"]);

  memo.visibility = "PRIVATE";
  server.intercept = (request, response) => request.url.startsWith("/file/") && response.writeHead(404).end();
  expect((await clew.sync()).failures[0].message).toMatch(/answered 404.*tries again/);
  expect(await keysIn(clew.as("eve"))).toEqual([]);

  server.intercept = undefined;
  expect(await clew.sync()).toMatchObject({ added: 1, failures: [] });
});

describe("a server in trouble", () => {
  const json = (body) => (request, response) => isListing(request) && response.end(JSON.stringify(body()));

  test.each([
    ["is down", (_, response) => response.writeHead(503).end(), /answered 503/],
    ["is slow", isListing, /took over the limit of 1 s/],
    ["hangs up", (request) => request.socket.destroy(), /cannot be reached/],
    ["shows a login page", (request, response) => isListing(request) && response.end("<html>"), /other than a list/],
    ["repeats a page", json(() => ({ memos: [], nextPageToken: "again" })), /never end/],
    ["gives empty pages for ever", json(() => ({ nextPageToken: String(performance.now()) })), /never end/],
  ])("loses nothing, and is told of once, if it %s", async (_, intercept, message) => {
    const server = await memosServer();
    server.add("Tides", { id: "a" });
    const clew = await connectedTo(server, { env: { TIMEOUT: "1" } });

    server.intercept = intercept;
    expect(await clew.sync()).toMatchObject({ documents: 1, failures: [{ message: expect.stringMatching(message) }] });
    server.intercept = undefined;
    expect(await clew.sync()).toMatchObject({ documents: 1, added: 0, failures: [] });
  });

  test("is asked again if it is busy for a moment", async () => {
    const server = await memosServer();
    server.add("Tides");
    server.intercept = (_, response) =>
      server.requests.length === 1 && response.writeHead(429, { "retry-after": "0" }).end();
    expect(await keysIn(await connectedTo(server))).toHaveLength(1);
  });

  test("loses no memo that a listing leaves out, even with the source's folder lost", async () => {
    const server = await memosServer();
    const [, gone] = ["a", "b"].map((id) => server.add("Tides", { id }));
    const clew = await connectedTo(server);

    rmSync(join(clew.location, ".sources"), { recursive: true, force: true });
    server.memos.delete(gone.name);
    server.intercept = json(() => ({}));
    await clew.sync();
    expect(await keysIn(clew)).toEqual(["memos/a"]);
  });

  test("loses no private memo when the token expires in the middle of a sync", async () => {
    const server = await memosServer();
    server.add("Tides");
    const [clew, { token }] = [await connectedTo(server), server];

    server.intercept = (request) => {
      if (isListing(request)) server.token = "another";
    };
    const report = await clew.sync();
    expect(report).toMatchObject({
      documents: 1,
      failures: [{ message: expect.stringMatching(/expired.*CLEW_MEMOS_TOKEN/) }],
    });
    expect(JSON.stringify(report)).not.toContain(token);
  });
});

describe("the token", () => {
  test("is needed, and is not taken from the address", async () => {
    const server = await memosServer();
    const clew = await openFor(server, { env: { TOKEN: "" } });
    await expect(clew.add(server.url, { type: "memos" })).rejects.toThrow(/no token/);
    await expect(clew.add(`${server.url}?token=x`, { type: "memos" })).rejects.toThrow(/plain address/);
    expect(server.requests).toEqual([]);
  });

  test("follows no redirect", async () => {
    const [server, other] = [await memosServer(), await memosServer()];
    server.intercept = (request, response) => response.writeHead(307, { location: other.url + request.url }).end();
    await expect(connectedTo(server)).rejects.toThrow(`redirects to ${other.url}`);
    expect(other.requests).toEqual([]);
  });

  test("goes to the server that first accepted it, unless CLEW_MEMOS_URL names another", async () => {
    const [server, other, store] = [await memosServer(), await memosServer(), newStore()];
    await connectedTo(server, { store });
    other.token = server.token;
    await expect(connectedTo(other)).rejects.toThrow(/for another server/);
    expect(other.requests).toEqual([]);

    const moved = await connectedTo(other, { store, env: { URL: `${other.url}/` } });
    expect((await moved.sync()).failures).toMatchObject([{ uri: server.url }]);
  });
});
