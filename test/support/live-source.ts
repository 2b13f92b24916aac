import { beforeAll, expect, it } from "vitest";
import { folderOf, open, openWithModels } from "./fixtures.ts";

export const PEOPLE = `@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:ada a :Person ; rdfs:label "Ada Lovelace"@en ; :birthPlace :london ; :birthDate "1815-12-10"^^xsd:date ; :P26 :william ;
  :colleague :charles ; :motto "Zahlen"@de, "Numbers"@en ; :address [ :street "St James's Square" ] .
:P26 rdfs:label "spouse" .
:william a :Person ; rdfs:label "William King" ; :birthPlace :london .
:charles a :Person ; rdfs:label "Charles Babbage" ; :designed :engine, :other .
:engine a :Machine ; rdfs:label "Analytical Engine" .
:other a :Machine ; rdfs:label "Difference \\"No. 2\\" {Engine}" .
:london a :City ; rdfs:label "London" ; :country :england ; :population 8800000 .
:england a :Country ; rdfs:label "England" .
:mercury1 a :Planet ; rdfs:label "Mercury" ; :symbol "☿" . :mercury2 a :Element ; rdfs:label "Mercury" ; :symbol "Hg" .
:byron a :Q5 ; rdfs:label "Lord Byron" ; :firstName "George" ; :child :ada ; :influenced :mary ; :P20 :budapest .
:mary rdfs:label "Mary Shelley" ; :influenced :bram . :bram rdfs:label "Bram Stoker" .
:budapest a :Q515 ; rdfs:label "Budapest" ; :population 1700000 . :Q515 rdfs:label "town" . :P20 rdfs:label "visited" .
:hub rdfs:label "Grand Hub" .
${Array.from({ length: 700 }, (_, place) => `:spoke${place} :spokeOf :hub .`).join("\n")}`;

/** What holds of a live source on any server. `start` loads PEOPLE, and gives its address. */
export function describeLiveSource(start) {
  let clew;
  let address;
  beforeAll(async () => {
    address = await start();
    clew = await open();
    expect((await clew.add(address, { type: "sparql", readers: "alice" })).failures).toEqual([]);
  });

  it("answers with the statements of each hop, and names the endpoint", async () => {
    const { answer, claims } = await clew.ask("In which country is the birth place of Ada Lovelace's spouse?");
    expect(answer).toBe("England");
    expect(claims.map(({ via }) => via)).toEqual([undefined, "William King", "London"]);
    expect(claims[2].citations).toMatchObject([
      {
        quote: "<http://example.org/london> <http://example.org/country> <http://example.org/england> .",
        document: { uri: address },
        external: true,
      },
    ]);
  });

  it.each([
    ["what is the population of london?", "8800000"],
    ["What is Lovelace's motto?", "Numbers"],
    ["Who designed the Analytical Engine?", "Charles Babbage"],
    ['Who designed Difference "No. 2" {Engine}?', "Charles Babbage"],
    ["What is the symbol of the element Mercury?", "Hg"],
    ["Who influenced Mary Shelley?", "Lord Byron"],
    ["Whom did Mary Shelley influence?", "Bram Stoker"],
    ["Who was influenced by Mary Shelley?", "Bram Stoker"],
    ["Who was Mary Shelley influenced by?", "Lord Byron"],
    ["Who influenced Lord Byron?", "refused"],
    ["Who is Lord Byron's child?", "Ada Lovelace"],
    ["Who is the child of Ada Lovelace?", "refused"],
    ["Who is William King's spouse?", "Ada Lovelace"],
    ["What is the population of Budapest?", "1700000"],
    ["What is Lord Byron's first name?", "George"],
    ["Who is Lord Byron's first child?", "refused"],
    ["Which town did Lord Byron visit?", "Budapest"],
    ["What is the symbol of Mercury?", "ambiguous"],
    ["What is Ada Lovelace's salary?", "refused"],
    ["Who is not Ada Lovelace's spouse?", "refused"],
    ["How many machines has Charles Babbage designed?", "refused"],
    ["Who is Grace Hopper's spouse?", "refused"],
    ['"} DROP ALL; SELECT * { ?s ?p "', "refused"],
  ])("%s", async (question, expected) => {
    const { answer, status } = await clew.ask(question);
    expect(answer ?? status).toBe(expected);
  });

  it("has the reader bridge one word, and no more", async () => {
    const reading = await openWithModels({ embedder: false });
    await reading.add(address, { type: "sparql" });
    const answers = [];
    for (const question of [
      "Where was Ada Lovelace born?",
      "When was Ada Lovelace born?",
      "Where was Ada Lovelace buried?",
      "When did Ada Lovelace die?",
    ])
      answers.push((await reading.ask(question)).answer);
    expect(answers).toEqual(["London", "1815-12-10", null, null]);
  });

  it("walks it a page at a time, within the caps", async () => {
    const walk = (caps) => clew.graph.query({ anchor_ids: ["Grand Hub"], max_depth: 1, limit: 1000, ...caps });
    const [capped, whole] = [await walk({}), await walk({ max_fan_out: 900 })];
    expect([capped.edges.length, capped.telemetry.cut_reason, capped.unresolved]).toEqual([100, "fan_out", undefined]);
    expect([whole.edges.length, whole.telemetry.cut_reason]).toEqual([700, null]);

    const { nodes } = await clew.graph.path("William King", "Analytical Engine");
    expect(nodes.map(({ name }) => name)).toEqual([
      "William King",
      "Ada Lovelace",
      "Charles Babbage",
      "Analytical Engine",
    ]);
  });

  it("is searched beside the documents, and is absent for one who may not read it", async () => {
    await clew.add(folderOf({ "trip.md": "We saw London." }));
    const found = async (person) =>
      (await clew.as(person).search("London")).results.map(({ document }) => document.key);
    expect([await found("alice"), await found("bob")]).toEqual([["trip.md", "http://example.org/london"], ["trip.md"]]);
    expect((await clew.as("bob").ask("Who designed the Analytical Engine?")).status).toBe("refused");
  });

  it("is reached by SERVICE, for its readers alone", async () => {
    const query = `SELECT ?n { VALUES ?name { "London" } SERVICE <${address}> { ?c rdfs:label ?name ; <http://example.org/population> ?n } }`;
    expect((await clew.as("alice").graph.sparql(query)).results.bindings).toMatchObject([{ n: { value: "8800000" } }]);
    await expect(clew.as("bob").graph.sparql(query)).rejects.toThrow("SERVICE may not reach");
  });
}
