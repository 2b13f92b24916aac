import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Clew } from "../../src/clew.ts";
import type { Checker } from "../../src/core/model/models.ts";
import { mean } from "../../src/features/evaluate/statistics.ts";
import { jsonl, Places } from "../../test/support/places.ts";
import { draw, readLines } from "../lib/data-sets.ts";
import { ROOT } from "../lib/paths.ts";
import { startTable } from "../lib/report.ts";
import { MODELS } from "../lib/stores.ts";
import { scoresOf, type Triple, tally, triplesByDocument } from "../lib/triples.ts";

interface Labelled {
  id: string;
  text: string;
  triples: Triple[];
}

const LEARNED_FROM = 0.7;

const PATTERNS = {
  Date: String.raw`\d{4}-\d\d-\d\d|(?:1[0-9]|20)\d\d`,
  Quantity: String.raw`\d+(?:\.\d+)?`,
};

const shown = (scores: readonly number[]) => scores.map((score) => score.toFixed(2));

/** Adds some texts under an ontology, with no model but any checker given, and gives what was found in each. */
async function extract(
  texts: readonly Labelled[],
  lock: (clew: Clew, places: Places) => Promise<unknown>,
  checker: Checker | false = false,
) {
  const places = new Places();
  const clew = await Clew.open({ store: places.store(), embedder: false, llm: false, checker });
  try {
    await lock(clew, places);
    await clew.add(places.folder({ "texts.jsonl": jsonl(texts.map(({ id, text }) => ({ id, text }))) }));
    const found = triplesByDocument(await clew.graph.export());
    return texts.map((each) => ({ ...each, found: found.get(each.id) ?? [] }));
  } finally {
    await clew.close();
    await places.clear();
  }
}

export async function proseSuite(): Promise<void> {
  const row = startTable("Business prose", ["", "Triples", "Precision", "Recall", "F1"]);

  for (const [label, file] of [
    ["Seen", "prose-a.jsonl"],
    ["Unseen", "prose-b.jsonl"],
  ]) {
    const texts = readLines<Labelled>(join(ROOT, "bench", "business", file!));
    for (const checker of [false, MODELS.checker] as const) {
      const results = await extract(texts, (clew) => clew.ontology.lock("business"), checker);
      row(
        `${label}, ${checker ? "with the checker" : "by rules alone"}`,
        results.flatMap((each) => each.triples).length,
        ...shown(scoresOf(results.map(({ found, triples }) => tally(found, triples)))),
      );
    }
  }
}

export async function text2kgSuite(data: string): Promise<void> {
  const row = startTable("Text2KGBench, by learned phrases", [
    "",
    "Sentences",
    "Precision",
    "Recall",
    "F1",
    "Precision, all found",
    "Precision, all relations",
    "F1, all relations",
  ]);

  for (const name of ["wikidata_tekgen", "dbpedia_webnlg"]) {
    const results = [];
    for (const file of readdirSync(join(data, "extraction", name, "ontologies")))
      results.push(await scoreOntology(join(data, "extraction", name), file));

    // The benchmark scores only the relations that a sentence is labelled for, and averages by sentence, then by ontology.
    const labelled = results.map((sentences) =>
      sentences.map(({ found, triples }) =>
        tally(
          found.filter(([, relation]) => triples.some((triple) => triple[1] === relation)),
          triples,
        ),
      ),
    );
    const official = [0, 1, 2].map((part) =>
      mean(labelled.map((tallies) => mean(tallies.map((each) => scoresOf([each])[part]!)))),
    );
    const [strictPrecision, , strictF1] = scoresOf(results.flat().map(({ found, triples }) => tally(found, triples)));
    row(name, results.flat().length, ...shown([...official, scoresOf(labelled.flat())[0], strictPrecision, strictF1]));
  }
}

async function scoreOntology(folder: string, file: string) {
  type Relation = Record<"pid" | "label" | "domain" | "range", string>;
  const { relations }: { relations: Relation[] } = JSON.parse(readFileSync(join(folder, "ontologies", file), "utf8"));
  const nameOf = (label: string) => `r_${label.toLowerCase().replace(/[^a-z0-9]/g, "")}`.slice(0, 60);

  const typeOf = (concept: string) => `T${nameOf(concept)}`.slice(0, 60);
  const rangeOf = ({ range, label }: Relation) =>
    /date|year|inception/i.test(`${range} ${label}`)
      ? "Date"
      : range === "number"
        ? "Quantity"
        : typeOf(range && range !== "string" ? range : label);
  const ends = relations.map(
    (relation) => [nameOf(relation.label), { from: typeOf(relation.domain), to: rangeOf(relation) }] as const,
  );
  const values = Object.entries(PATTERNS).map(([type, pattern]) => [
    type,
    { identity: ["value"], identifiers: { value: pattern } },
  ]);
  const ontology = {
    name: file,
    entities: Object.fromEntries([
      ...ends.flatMap(([, { from, to }]) => [
        [from, {}],
        [to, {}],
      ]),
      ...values,
    ]),
    relations: Object.fromEntries(ends),
  };

  type Row = {
    sent: string;
    sub_label: string;
    rel_label: string;
    obj_label: string;
    triples?: Record<"sub" | "rel" | "obj", string>[];
  };
  const sentences = new Map<string, Labelled>();
  for (const line of readLines<Row>(join(folder, "train", `ont_${file.replace("_ontology.json", "_train.jsonl")}`))) {
    const triples = (line.triples ?? [{ sub: line.sub_label, rel: line.rel_label, obj: line.obj_label }]).map(
      ({ sub, rel, obj }) => [sub.replaceAll("_", " "), nameOf(rel), obj.replaceAll("_", " ")] as Triple,
    );
    const entry = sentences.get(line.sent) ?? { id: String(sentences.size), text: line.sent, triples: [] };
    sentences.set(line.sent, { ...entry, triples: [...entry.triples, ...triples] });
  }

  const isLearned = (each: Labelled) => draw(each.text) < LEARNED_FROM;
  const examples = [...sentences.values()]
    .filter(isLearned)
    .map((each) => ({ ...each, triples: each.triples.filter(([, relation]) => relation in ontology.relations) }));

  return extract(
    [...sentences.values()].filter((each) => !isLearned(each)),
    async (clew, places) => {
      const files = places.folder({ "first.yaml": JSON.stringify(ontology), "examples.jsonl": jsonl(examples) });
      await clew.ontology.lock(join(files, "first.yaml"));
      const { text } = await clew.ontology.learn(join(files, "examples.jsonl"));
      await clew.ontology.lock(join(places.folder({ "learned.yaml": text }), "learned.yaml"));
    },
  );
}
