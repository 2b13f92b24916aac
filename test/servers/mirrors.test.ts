import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, it, vi } from "vitest";
import { folderOf, open } from "../support/fixtures.ts";
import { writeFiles } from "../support/places.ts";
import { PROJECT_NOTES } from "../support/rdf.ts";
import {
  cypher,
  graphAt,
  graphInExport,
  graphInNeo4j,
  NEO4J,
  RDF_SERVERS,
  triplesIn,
} from "../support/real-servers.ts";
import { claimOf, streamingLlm } from "../support/scripted-llm.ts";

const AWKWARD = { "a`b}) DETACH DELETE n.md": '- [ ] Say "hi" } } ; DROP ALL ; \\u0060 \\ # $mirror\n\n[[Keys]]' };
const unique = (name) => `${name}_${Date.now().toString(36)}`;

async function storeToMirror(options) {
  const [clew, folder] = [await open(options), folderOf({ ...PROJECT_NOTES, ...AWKWARD })];
  await clew.add(folder);
  await clew.add(folderOf({ "Secret.md": "The vault code is 4711. See [[Keys]]." }), { readers: "alice" });
  const change = () => {
    rmSync(join(folder, "Databases.md"));
    writeFiles(folder, { "Keys.md": "Keys are in [[Apollo]]. #locks" });
    return clew.sync();
  };
  return { clew, change, everyone: clew.as("anyone").graph };
}

describe.each(Object.entries(RDF_SERVERS))("a mirror in %s", (_, server) => {
  const update = (body) =>
    fetch(server.update, { method: "POST", headers: { "content-type": "application/sparql-update" }, body });

  it("equals the export of its view through changes, a loss and a rebuild, and touches no other graph", async () => {
    const [{ clew, change, everyone }, graph] = [await storeToMirror(), `urn:test:${unique("g")}`];
    const isEqual = async () =>
      expect(await graphAt(server, graph)).toEqual(triplesIn(await everyone.export("turtle")));
    await update("INSERT DATA { GRAPH <urn:test:other> { <urn:a> <urn:b> <urn:c> } }");

    expect(await clew.mirrors.add("rdf", server.update, { graph })).toMatchObject([{ state: "current", error: null }]);
    await isEqual();
    await change();
    await isEqual();

    await update(`DROP GRAPH <${graph}>`);
    await clew.mirrors.sync();
    await isEqual();
    await clew.mirrors.rebuild("rdf");
    await isEqual();
    expect(await graphAt(server, "urn:test:other")).toHaveLength(1);
  });
});

describe("a mirror in Neo4j", () => {
  it("equals the export of its view, beside another mirror", async () => {
    const [{ clew, change, everyone }, name, hers] = [await storeToMirror(), unique("all"), unique("alice")];
    expect(await clew.mirrors.add(name, NEO4J)).toMatchObject([{ state: "current", error: null }]);
    await clew.mirrors.add(hers, NEO4J, { reader: "alice" });
    await change();
    await clew.mirrors.rebuild(name);

    expect(await graphInNeo4j(name)).toEqual(graphInExport(await everyone.export()));
    expect(await graphInNeo4j(hers)).toEqual(graphInExport(await clew.as("alice").graph.export()));

    await cypher("CALL db.awaitIndexes()");
    const search =
      "CALL db.index.fulltext.queryNodes('clew_text', 'tune') YIELD node WHERE node.clewMirror = $name RETURN node.name, node:Task";
    expect(await cypher(search, { name })).toEqual([["Tune postgres", true]]);
  });

  it("holds insights, questions, experts and feedback, and no answer from outside its view", async () => {
    const { llm } = await streamingLlm(({ sources }) => ({
      claims: sources.slice(0, 2).map(({ source, text }) => ({ ...claimOf(text), quotes: [{ source, quote: text }] })),
      answer: "",
    }));
    const [clew, name] = [await open({ llm }), unique("memory")];
    await clew.add(folderOf({ "a.txt": "The ferry Tern sails at noon.", "b.txt": "The ferry Tern is blue." }));
    await clew.ask("When does the ferry Tern sail?");
    await clew.feedback("good", { comment: "Spot on" });
    await clew.as("bob").ask("Is the ferry blue?");
    await clew.add(folderOf({ "c.txt": "The vault code is 4711." }), { readers: "alice" });
    await clew.ask("What is the vault code?");

    await clew.mirrors.add(name, NEO4J);
    const rated =
      "MATCH (f:Feedback {clewMirror: $name})-[:RATES]->(q)-[:ANSWERED_BY]->(e), (q)-[:LED_TO]->(i) RETURN f.text, e.name, size(i.quotes)";
    expect(await cypher(rated, { name })).toEqual([["Spot on", "scripted", 2]]);
    expect(await cypher("MATCH (q:Question {clewMirror: $name}) RETURN q.text", { name })).toEqual([
      ["When does the ferry Tern sail?"],
    ]);
  });
});

it("keeps a secret out of a backup, and is not fed by a restored copy", async () => {
  vi.stubEnv("CLEW_MIRROR_RDF_SECRET", "user:hunter2");
  const [{ clew }, copy, file] = [await storeToMirror(), await open(), join(folderOf(), "backup.gz")];
  await clew.mirrors.add("rdf", RDF_SERVERS.Oxigraph.update, { graph: `urn:test:${unique("b")}` });
  await clew.backup(file);
  expect(gunzipSync(readFileSync(file)).toString()).not.toContain("hunter2");

  await copy.restore(file);
  expect((await copy.mirrors.sync())[0].error).toContain("restored from a backup");
  expect((await copy.mirrors.rebuild("rdf"))[0].state).toBe("current");
});
