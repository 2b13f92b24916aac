import { renderWrittenClaim } from "../../core/terminal/answer/answer.ts";
import { briefQuote } from "../../core/terminal/brief-quote.ts";
import { INDENT } from "../../core/terminal/citation.ts";
import { describeGraphSize } from "../../core/terminal/graph/graph-status.ts";
import { evidenceLines } from "../../core/terminal/graph/nodes-and-edges.ts";
import type { Screen } from "../../core/terminal/screen.ts";
import { safeLine, shorten, wrap } from "../../core/terminal/text.ts";
import { counted } from "../../core/text/counted.ts";
import type { Discovery, Hypothesis } from "./hypothesis.ts";

const MEMBERS_SHOWN = 40;
const TITLE_WIDTH = 32;
const QUOTE_LINES = 3;

/** Each method's name, as it reads after "Discovery by". */
const METHODS: Record<string, string> = {
  leiden: "Leiden",
  "label-propagation": "label propagation",
  pagerank: "PageRank",
  gaps: "counting",
  types: "counting",
  multilevel: "multilevel partitioning",
  structural: "structural embedding",
  community: "community-aware embedding",
  transe: "TransE",
  "common-neighbours": "common neighbours",
};

export function renderDiscovery(discovery: Discovery, screen: Screen): string[] {
  const { hypotheses, method, examined, groups } = discovery;
  if (examined.edges === 0 && !examined.passages)
    return [
      "There are no facts here to discover from.",
      "They come from links, tags, tasks and registers. `clew graph status` counts them.",
      "RDF gives them once its types are known: `clew ontology lock FILE`.",
    ];

  const names = new Map(discovery.nodes.map(({ id, name }) => [id, safeLine(name)]));
  const body = hypotheses.flatMap((hypothesis, place) => {
    const number = screen.dim((hypothesis.group?.id ?? String(place + 1)).padStart(2));
    const title = wrap(safeLine(hypothesis.text), screen.width - INDENT.length - 2).map(
      (line, at) => `${at === 0 ? `${number}  ` : INDENT}${screen.bold(line)}`,
    );
    const members = wrap(membersOf(hypothesis, names), screen.width - INDENT.length).filter(Boolean);
    const written = hypothesis.prose?.flatMap((claim) => renderWrittenClaim(claim, screen).slice(0, -1));
    const grounds = written ?? groundLines(hypothesis, discovery, names, screen);
    return [...title, ...members.map((line) => INDENT + screen.dim(line)), ...grounds, ""];
  });

  const material = examined.passages
    ? `the words and links of ${counted(examined.passages, "passage")} in ${counted(examined.documents!, "document")}`
    : describeGraphSize(examined);
  const footer = `Discovery by ${METHODS[method] ?? method}, from ${material}.${figuresOf(groups)} The quotes are facts; what is made of them is a hypothesis.`;
  return [
    ...(body.length > 0 ? body : ["Nothing of this kind was found.", ""]),
    ...wrap(footer, screen.width).map(screen.dim),
  ];
}

/** Lists a theme's documents, or a community's members if they were asked for. */
function membersOf({ group, documents }: Hypothesis, names: ReadonlyMap<string, string>): string {
  if (documents) {
    const titles = documents
      .slice(0, MEMBERS_SHOWN)
      .map(({ title, key }) => shorten(safeLine(title || key), TITLE_WIDTH));
    return `${counted(group!.size, "document")}: ${[...titles, ...(titles.length < group!.size ? ["…"] : [])].join(" · ")}`;
  }

  const members = group?.members?.slice(0, MEMBERS_SHOWN).map((id) => names.get(id)!) ?? [];
  return members.join(", ") + (members.length > 0 && members.length < group!.size ? ", … (--json has all)" : "");
}

function groundLines(
  hypothesis: Hypothesis,
  { edges }: Discovery,
  names: ReadonlyMap<string, string>,
  screen: Screen,
): string[] {
  if (hypothesis.citations)
    return hypothesis.citations.flatMap((citation) => briefQuote(citation, INDENT, screen, "", QUOTE_LINES));

  const nameWidth = Math.floor((screen.width - INDENT.length) / 2) - 10;
  return hypothesis.edges.flatMap((id) => {
    const edge = edges.find((each) => each.id === id)!;
    const [source, target] = [edge.source, edge.target].map((end) => shorten(names.get(end)!, nameWidth));
    return [
      `${INDENT}${source} ${screen.yellow(`${edge.type} →`)} ${target}`,
      ...evidenceLines(edge, `${INDENT}  `, screen),
    ];
  });
}

function figuresOf(groups: Discovery["groups"]): string {
  if (!groups) return "";
  if (groups.count === 1) return " It does not divide any further.";
  if (groups.edgesBetween === undefined) return ` ${counted(groups.count, "theme")} in all.`;
  return ` ${counted(groups.count, "group")} in all, with ${counted(groups.edgesBetween, "edge")} between them and a modularity of ${groups.modularity}.`;
}
