import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { driver } from "neo4j-driver-lite";
import { Store } from "oxigraph";
import { ROOT } from "./places.ts";

export const NEO4J = "bolt://127.0.0.1:17687";
export const KAFKA = "127.0.0.1:19092";

/** Those that scripts/servers.sh starts. */
export const RDF_SERVERS = {
  Oxigraph: {
    query: "http://127.0.0.1:17878/query",
    update: "http://127.0.0.1:17878/update",
    data: "http://127.0.0.1:17878/store?default",
  },
  Fuseki: {
    query: "http://127.0.0.1:13030/ds/sparql",
    update: "http://127.0.0.1:13030/ds/update",
    data: "http://127.0.0.1:13030/ds/data?default",
  },
};

/** In place of all that it holds. */
export async function loadTurtle({ data }, turtle) {
  const response = await fetch(data, { method: "PUT", headers: { "content-type": "text/turtle" }, body: turtle });
  if (!response.ok) throw new Error(`${data} answered ${response.status}: ${await response.text()}`);
}

export const servers = (...args) => promisify(execFile)(join(ROOT, "scripts", "servers.sh"), args);

/** Its lines of N-Triples, sorted. Both sides go through one parser, which writes equal values alike. */
export function triplesIn(turtle) {
  const store = new Store();
  store.load(turtle, { format: "text/turtle" });
  return store.match().map(String).sort();
}

export async function graphAt({ data }, graph) {
  const response = await fetch(data.replace("default", `graph=${encodeURIComponent(graph)}`), {
    headers: { accept: "application/n-triples" },
  });
  return triplesIn(response.status === 404 ? "" : await response.text());
}

export async function cypher(statement, parameters = {}) {
  const neo4j = driver(NEO4J, { scheme: "none" }, { disableLosslessIntegers: true });
  const { records } = await neo4j.executeQuery(statement, parameters).finally(() => neo4j.close());
  return records.map((record) => [...record.values()]);
}

/** A mirror's entities and edges, and those of an export, in one form. */
export async function graphInNeo4j(mirror) {
  const nodes = await cypher("MATCH (n:Entity {clewMirror: $mirror}) RETURN n.id, n.type, n.name", { mirror });
  const edges = await cypher("MATCH (a:Entity {clewMirror: $mirror})-[r]->(b) RETURN a.id, type(r), b.id, r.quotes", {
    mirror,
  });
  return [...nodes, ...edges].map((row) => JSON.stringify(row)).sort();
}

export function graphInExport({ nodes, edges }) {
  const rows = [
    ...nodes.map(({ id, type, name }) => [id, type, name]),
    ...edges.map(({ source, type, target, evidence }) => [source, type, target, evidence.map(({ quote }) => quote)]),
  ];
  return rows.map((row) => JSON.stringify(row)).sort();
}

/** The built command, left running. `end` signals it, and gives its exit code. */
export function daemon(args, env) {
  const child = spawn(process.execPath, [join(ROOT, "dist", "cli.js"), ...args, "--json"], {
    env: { ...process.env, NODE_OPTIONS: "", ...env },
  });
  const [exit, lines] = [once(child, "exit"), { out: "", errors: "" }];
  child.stdout.on("data", (chunk) => Object.assign(lines, { out: lines.out + chunk }));
  child.stderr.on("data", (chunk) => Object.assign(lines, { errors: lines.errors + chunk }));
  return { lines, exit, end: async (signal = "SIGTERM") => (child.kill(signal) ? await exit : [child.exitCode])[0] };
}

export async function until(holds, seconds = 120) {
  for (const deadline = Date.now() + seconds * 1000; !(await holds()); await setTimeout(200))
    if (Date.now() > deadline) throw new Error(`This never held: ${holds}`);
}
