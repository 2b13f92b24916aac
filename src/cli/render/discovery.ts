import type { Discovery } from "../../discover/discovery.ts";
import type { Screen } from "../terminal/screen.ts";
import { counted, safeLine, shorten, wrap } from "../terminal/text.ts";
import { renderWrittenClaim } from "./answer.ts";
import { INDENT } from "./citation.ts";
import { evidenceOf, sizeOf } from "./graph.ts";

const MEMBERS_SHOWN = 40;

export function renderDiscovery(
  { hypotheses, nodes, edges, method, examined, groups }: Discovery,
  screen: Screen,
): string[] {
  if (examined.edges === 0)
    return [
      "There are no facts here to discover from.",
      "They come from links, tags, tasks and registers. `clew graph status` counts them.",
    ];

  const names = new Map(nodes.map(({ id, name }) => [id, safeLine(name)]));
  const facts = new Map(edges.map((edge) => [edge.id, edge]));
  const room = screen.width - INDENT.length;

  const body = hypotheses.flatMap(({ text, group, prose, edges: ids }, place) => {
    const number = screen.dim((group?.id ?? String(place + 1)).padStart(2));
    const title = wrap(safeLine(text), room - 2).map(
      (line, at) => `${at === 0 ? `${number}  ` : INDENT}${screen.bold(line)}`,
    );
    const members = group?.members?.slice(0, MEMBERS_SHOWN).map((id) => names.get(id)!) ?? [];
    const more = members.length > 0 && members.length < group!.size ? ", … (--json has all)" : "";

    const grounds = ids.flatMap((id) => {
      const edge = facts.get(id)!;
      const [source, target] = [edge.source, edge.target].map((end) =>
        shorten(names.get(end)!, Math.floor(room / 2) - 10),
      );
      return [
        `${INDENT}${source} ${screen.yellow(`${edge.type} →`)} ${target}`,
        ...evidenceOf(edge, `${INDENT}  `, screen),
      ];
    });
    const written = prose?.flatMap((claim) => renderWrittenClaim(claim, screen).slice(0, -1));
    const listed =
      members.length > 0 ? wrap(members.join(", ") + more, room).map((line) => INDENT + screen.dim(line)) : [];
    return [...title, ...listed, ...(written ?? grounds), ""];
  });

  const figures = groups
    ? ` ${counted(groups.count, "group")} in all, with ${counted(groups.edgesBetween, "edge")} between them and a modularity of ${groups.modularity}.`
    : "";
  const footer = `Discovery by ${method}, from ${sizeOf(examined)}.${figures} The quotes are facts; what is made of them is a hypothesis.`;
  return [
    ...(body.length > 0 ? body : ["Nothing of this kind was found.", ""]),
    ...wrap(footer, screen.width).map(screen.dim),
  ];
}
