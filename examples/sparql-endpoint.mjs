// A SPARQL endpoint of your own: node examples/sparql-endpoint.mjs
// This one is a graph in memory. Yours may sign its requests, or use a vendor's driver.
import { Clew } from "clew-graphrag";
import { Store } from "oxigraph";
import { temporaryStore } from "./demo.mjs";

const graph = new Store();
graph.load(
  `@prefix : <https://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
  :tern rdfs:label "Tern" ; :skipper :oda . :oda rdfs:label "Oda Brekke" ; :homePort "Molde" .`,
  { format: "text/turtle" },
);

const TYPES = { NamedNode: "uri", Literal: "literal", BlankNode: "bnode" };
const termOf = ({ termType, value, language }) => ({
  type: TYPES[termType],
  value,
  ...(language && { "xml:lang": language }),
});

/** @type {import("clew-graphrag").SparqlEndpoint} */
const fleet = {
  address: "urn:example:fleet",
  select: async (query) => JSON.parse(graph.query(query, { results_format: "json" })).results.bindings,
  construct: async (query) =>
    graph.query(query).map(({ subject, predicate, object }) => ({
      subject: termOf(subject),
      predicate: termOf(predicate),
      object: termOf(object),
    })),
};

const clew = await Clew.open({
  store: temporaryStore(),
  embedder: false,
  reranker: false,
  reader: false,
  sparql: { services: [fleet] },
});
await clew.add(fleet.address);

const { answer, claims } = await clew.ask("What is the home port of Tern's skipper?");
for (const { citations } of claims) console.log(citations[0].quote);
console.log(`Answer: ${answer}`);
await clew.close();
