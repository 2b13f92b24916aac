import { childOf, childrenOf } from "../archive/xml.ts";
import type { Part } from "../content/content.ts";
import { hasWords, joinParts } from "../content/inlines.ts";
import type { PackagePart } from "./package.ts";
import { partsOfBody } from "./text-body.ts";

/** A diagram's text as the outline that its author typed, in which each point stands under its parent. */
export function partsOfDiagram(diagram: PackagePart): Part[] {
  const points = new Map(childrenOf(childOf(diagram.root, "dgm:ptLst")).map((each) => [each.attribs.modelId, each]));
  const connections = childrenOf(childOf(diagram.root, "dgm:cxnLst"))
    .filter(({ attribs }) => (attribs.type ?? "parOf") === "parOf")
    .sort((one, other) => Number(one.attribs.srcOrd) - Number(other.attribs.srcOrd));

  const children = new Map<string | undefined, (string | undefined)[]>();
  for (const { attribs } of connections) {
    if (!children.has(attribs.srcId)) children.set(attribs.srcId, []);
    children.get(attribs.srcId)!.push(attribs.destId);
  }

  // A point is taken from the map when it is read, so a loop of connections ends. Unconnected points come last.
  const roots = [...points.values()]
    .filter(({ attribs }) => attribs.type === "doc")
    .map((each) => each.attribs.modelId);
  const pending = [...roots, ...points.keys()].map((id) => ({ id, depth: 0 })).reverse();
  const parts: Part[] = [];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const point = points.get(next.id);
    if (!points.delete(next.id)) continue;

    const inlines = joinParts(partsOfBody(childOf(point, "dgm:t"), diagram));
    if (hasWords(inlines)) parts.push({ kind: "item", depth: next.depth, inlines });
    const depth = next.depth + Number(hasWords(inlines));
    for (const id of (children.get(next.id) ?? []).reverse()) pending.push({ id, depth });
  }
  return parts;
}
