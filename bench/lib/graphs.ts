import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Clew } from "../../src/clew.ts";
import { Places } from "../../test/support/places.ts";
import { plantedEdges } from "../../test/support/planted.ts";
import { readLines } from "./data-sets.ts";
import type { Triple } from "./triples.ts";

/** Nodes and relations are numbered from 0. No edge is a loop, and no two join the same nodes. */
export interface NumberedGraph {
  name: string;
  size: number;
  edges: [source: number, relation: number, target: number][];
}

function numbered(name: string, triples: readonly Triple[]): NumberedGraph {
  const [nodes, relations] = [new Map<string, number>(), new Map<string, number>()];
  const numberIn = (known: Map<string, number>, key: string) => known.get(key) ?? known.set(key, known.size).size - 1;
  const pairs = new Map(triples.map((triple) => [[triple[0], triple[2]].sort().join("\n"), triple]));

  const edges = [...pairs.values()]
    .filter(([source, , target]) => source !== target)
    .map(([source, relation, target]): NumberedGraph["edges"][number] => [
      numberIn(nodes, source),
      numberIn(relations, relation),
      numberIn(nodes, target),
    ]);
  return { name, size: nodes.size, edges };
}

export function plantedGraph(name: string, ...plan: Parameters<typeof plantedEdges>): NumberedGraph {
  return numbered(
    name,
    plantedEdges(...plan).map(([source, target]) => [String(source), "", String(target)]),
  );
}

/** The fact edges that Clew finds in a folder of notes. */
async function notesGraph(name: string, folder: string): Promise<NumberedGraph> {
  const places = new Places();
  const clew = await Clew.open({ store: places.store(), embedder: false, llm: false });
  await clew.add(folder);
  const { edges } = await clew.graph.export();
  await clew.close();
  await places.clear();
  return numbered(
    name,
    edges.map(({ source, type, target }) => [source, type, target]),
  );
}

function labelledGraph(name: string, folder: string): NumberedGraph {
  type Labelled = Record<"sub" | "rel" | "obj", string>;
  const rows = readdirSync(folder)
    .sort()
    .flatMap((file) => readLines<Labelled & { triples?: Labelled[] }>(join(folder, file)));
  const triples = rows.flatMap((row) => row.triples ?? [row]).filter(({ sub, obj }) => sub && obj);
  return numbered(
    name,
    triples.map(({ sub, rel, obj }) => [sub, rel, obj]),
  );
}

function coauthorGraph(name: string, file: string): NumberedGraph {
  const papers = readFileSync(file, "utf8").trim().split("\n").slice(1);
  const authors = papers.map((line) => line.split("%")[2]!.split(", "));
  return numbered(
    name,
    authors.flatMap((names) => names.flatMap((one, at) => names.slice(0, at).map((other): Triple => [one, "", other]))),
  );
}

export async function realGraphs(data: string): Promise<NumberedGraph[]> {
  return [
    await notesGraph("Logseq notes", join(data, "files", "logseq-graph")),
    await notesGraph("Obsidian notes", join(data, "files", "obsidian-vault")),
    labelledGraph("Wikidata facts", join(data, "extraction", "wikidata_tekgen", "train")),
    labelledGraph("DBpedia facts", join(data, "extraction", "dbpedia_webnlg", "train")),
    coauthorGraph("DBLP co-authors", join(data, "identity", "dblp-acm", "dblp.csv")),
  ];
}
