import { headlineOf } from "../../display/exactness.ts";
import type { Answer } from "../../model/answer.ts";
import { spanLabel } from "../../model/document.ts";
import { briefQuote } from "../brief-quote.ts";
import { pathLines } from "../graph/path.ts";
import { rowLines } from "../graph/selection.ts";
import type { Screen } from "../screen.ts";
import { directLines } from "./direct-answer.ts";
import { MAX_SET_ROWS } from "./members.ts";

const MAX_PATHS = 6;

/** The answer, each path to it with its quotes, and any quote that is on no path. */
export function renderPaths(found: Answer, screen: Screen): string[] {
  const { answer, paths = [], nodes = [], edges = [], claims, rows = [] } = found;
  const shown = paths.filter(
    (path) => !paths.some((other) => other !== path && other.edges.join().startsWith(`${path.edges.join()},`)),
  );
  const onPaths = new Set(edges.flatMap(({ evidence = [] }) => evidence.map(spanLabel)));
  const others = claims.flatMap((claim) => claim.citations).filter((citation) => !onPaths.has(spanLabel(citation)));

  return [
    ...directLines(headlineOf(found), screen),
    ...(answer === null ? [...rowLines(rows.slice(0, MAX_SET_ROWS), screen), ""] : []),
    ...shown.slice(0, MAX_PATHS).flatMap((path) => [...pathLines(path, nodes, edges, screen), ""]),
    ...(shown.length > MAX_PATHS
      ? [screen.dim(`and ${shown.length - MAX_PATHS} more paths; --json gives them`), ""]
      : []),
    ...others.flatMap((citation) => [...briefQuote(citation, "", screen), ""]),
  ].slice(0, -1);
}
