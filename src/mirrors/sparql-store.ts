import { groupBy } from "../algorithms/groups.ts";
import type { Identities } from "../graph/identity/identities.ts";
import { readDataset } from "../graph/rdf/dataset.ts";
import { ofDocument, ofEdge, ofNode, turtlePrefixes } from "../graph/rdf/turtle.ts";
import { authorizationOf } from "../sources/exchange.ts";
import { readOntology } from "../store/graph/ontologies.ts";
import type { MirrorDefinition } from "../store/repositories/mirrors.ts";
import { jsonOf } from "../text/json.ts";
import { writtenIri } from "../text/rdf.ts";
import { type GraphTarget, mirrorFailure, type Piece, requestOf } from "./target.ts";

/** One named graph of a SPARQL 1.1 store. A piece is all that the export says of one subject, as Turtle, which an update takes as it is. */
export class SparqlStore implements GraphTarget<string> {
  readonly #definition: MirrorDefinition;
  readonly #graph: string;
  readonly #headers: Record<string, string>;
  readonly #signal: AbortSignal | undefined;
  #prefixes = "";

  constructor(definition: MirrorDefinition, secret: string | undefined, signal?: AbortSignal) {
    this.#definition = definition;
    this.#graph = writtenIri(definition.graph!);
    this.#headers = secret ? { authorization: authorizationOf(secret) } : {};
    this.#signal = signal;
  }

  async piecesOf(identities: Identities): Promise<Piece<string>[]> {
    const { ontology } = await readOntology(identities.reader.sql);
    const { nodes, edges, documents } = await readDataset(identities);
    this.#prefixes = turtlePrefixes(ontology).replace(/^@prefix (.*) \.$/gm, "PREFIX $1");

    const blocks = [
      ...nodes.map((node) => ofNode(node, ontology)),
      ...edges.flatMap((edge) => [...ofEdge(edge, ontology)]),
      ...documents.map(ofDocument),
    ];
    // The namespace is part of what each says.
    const lead = `# ${ontology.namespace}\n`;
    return Array.from(
      groupBy(blocks, (block) => block.slice(0, block.indexOf(">") + 1)),
      ([id, own]) => ({ id, content: lead + own.join("\n") }),
    );
  }

  clear(): Promise<void> {
    return this.#update(`DROP SILENT GRAPH ${this.#graph}`);
  }

  remove(subjects: readonly string[]): Promise<void> {
    return this.#update(this.#deletion(subjects));
  }

  put(pieces: readonly Piece<string>[]): Promise<void> {
    const data = pieces.map(({ content }) => content).join("\n");
    return this.#update(
      `${this.#prefixes}\n${this.#deletion(pieces.map(({ id }) => id))} ;\nINSERT DATA { GRAPH ${this.#graph} {\n${data}\n} }`,
    );
  }

  async count(): Promise<number> {
    const address = this.#definition.queryAddress!;
    const reply = await this.#post(
      address,
      "application/sparql-query",
      `SELECT (COUNT(DISTINCT ?s) AS ?n) { GRAPH ${this.#graph} { ?s ?p ?o } }`,
    );
    const count = Number(Object(jsonOf(reply)).results?.bindings?.[0]?.n?.value);
    if (Number.isInteger(count)) return count;
    throw mirrorFailure(
      address,
      "did not answer with SPARQL results",
      "Give the address for queries with --query-address.",
    );
  }

  #deletion(subjects: readonly string[]): string {
    const pattern = `GRAPH ${this.#graph} { ?s ?p ?o }`;
    return `DELETE { ${pattern} } WHERE { VALUES ?s { ${subjects.join(" ")} } ${pattern} }`;
  }

  async #update(text: string): Promise<void> {
    await this.#post(this.#definition.address, "application/sparql-update", text);
  }

  async #post(address: string, type: string, body: string): Promise<string> {
    const headers = { ...this.#headers, "content-type": type, accept: "application/sparql-results+json, */*;q=0.1" };
    return (await requestOf(address, { method: "POST", headers, body, signal: this.#signal }))!;
  }
}
