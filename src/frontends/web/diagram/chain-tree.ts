import { containsPhrase, type Step } from "../../../core/display/steps.ts";
import { dateBeside, pageLabel } from "../../../core/display/title.ts";
import { linkToSpan, titleOf } from "../quotes/place.ts";
import type { DiagramNode } from "./diagram-node.ts";

/**
 * Builds the diagram of a chain: the question, the quoted documents, and the direct answer if one of them contains it.
 */
export function chainTree(steps: readonly Step[], answer: string | null): DiagramNode[] {
  const question: DiagramNode = { kind: "question", label: "Your question", children: [] };
  const nodes: DiagramNode[] = [];

  for (const [place, { main, via, from }] of steps.entries()) {
    const leading = from === undefined ? undefined : steps[from]!;
    const edge = via &&
      leading && {
        label: via,
        description: `by way of ${via}`,
        link: linkToSpan(leading.citations.find((each) => containsPhrase(each.quote, via)) ?? leading.citations[0]!),
      };

    nodes.push({
      kind: "document",
      label: titleOf(main.document),
      caption:
        dateBeside(main.document.title, main.date) ??
        (main.page ? pageLabel(main.document, main.page) : main.headings?.at(-1)),
      number: place + 1,
      link: linkToSpan(main),
      edge: edge || undefined,
      children: [],
    });
    (from === undefined ? question : nodes[from]!).children.push(nodes[place]!);
  }

  const holder = steps.findLastIndex(({ citations }) =>
    citations.some(({ quote }) => answer && containsPhrase(quote, answer)),
  );
  if (answer) nodes[holder]?.children.unshift({ kind: "answer", label: answer, children: [] });

  return [question];
}
