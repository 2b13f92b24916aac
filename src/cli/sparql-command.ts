import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { ClewError, whyUnopened } from "../domain/errors.ts";
import type { Scope } from "../domain/scope.ts";
import type { SparqlFormat } from "../domain/sparql.ts";
import { formOf, givesGraph } from "../graph/sparql/query.ts";
import { resolvePath } from "../sources/source-uri.ts";
import { decode } from "../text/decode.ts";
import { EXIT } from "./exit.ts";
import type { Invocation } from "./invocation.ts";
import { renderResults } from "./render/sparql.ts";
import { print, withClew } from "./run.ts";
import { screenOf } from "./terminal/screen.ts";
import { safe } from "./terminal/text.ts";

/** A terminal is shown a table. Anything else is sent the results as they are, however large. */
export async function runSparql(
  { query: given, format, ...scope }: Scope & { query: string; format?: SparqlFormat },
  invocation: Invocation,
): Promise<number> {
  const query = await queryIn(given);
  const { stdout } = process;
  const isTable = !givesGraph(formOf(query)) && stdout.isTTY && !format;

  return withClew(invocation, async (clew, call) => {
    if (isTable) {
      const results = await clew.graph.sparql(query, { ...scope, ...call });
      print(invocation, results, () => renderResults(results, screenOf(stdout)));
      return EXIT.done;
    }

    const options = { ...scope, ...call, format: format ?? (invocation.json ? "json" : undefined) };
    const { body } = await clew.graph.sparqlStream(query, options);
    invocation.reporter.clear();

    let last = "\n";
    for await (const text of body.pipeThrough(new TextDecoderStream())) {
      if (!stdout.write(stdout.isTTY ? safe(text) : text)) await once(stdout, "drain", { signal: call.signal });
      last = text;
    }
    if (!last.endsWith("\n")) stdout.write("\n");
    return EXIT.done;
  });
}

async function queryIn(given: string): Promise<string> {
  if (given !== "-" && !/^[^{}\n]+\.(?:rq|sparql)$/i.test(given)) return given;

  const reading = given === "-" ? buffer(process.stdin) : readFile(resolvePath(given, process.cwd()));
  const bytes = await reading.catch((error: unknown) => {
    throw new ClewError("bad-usage", `${given} ${whyUnopened(error)}.`, "Check its path.");
  });
  return (await decode(bytes)) ?? "";
}
