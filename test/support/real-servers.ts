/** Those that scripts/servers.sh starts. */
export const RDF_SERVERS = {
  Oxigraph: { query: "http://127.0.0.1:17878/query", data: "http://127.0.0.1:17878/store?default" },
  Fuseki: { query: "http://127.0.0.1:13030/ds/sparql", data: "http://127.0.0.1:13030/ds/data?default" },
};

/** In place of all that it holds. */
export async function loadTurtle({ data }, turtle) {
  const response = await fetch(data, { method: "PUT", headers: { "content-type": "text/turtle" }, body: turtle });
  if (!response.ok) throw new Error(`${data} answered ${response.status}: ${await response.text()}`);
}
