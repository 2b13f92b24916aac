// Reads what a slide holds in a frame: a table, a chart or a SmartArt diagram.
import { childOf, childrenOf, type Element } from "../archive/xml.ts";
import type { Cell, Part, Table } from "../content/content.ts";
import { hasWords, joinParts } from "../content/inlines.ts";
import { partsOfChart } from "./chart.ts";
import { isTrue, type PackagePart } from "./package.ts";
import { partsOfBody } from "./text-body.ts";

export function partsOfFrame(frame: Element, slide: PackagePart): Part[] {
  const data = childOf(frame, "a:graphic", "a:graphicData");
  const [held] = childrenOf(data);
  if (held?.name === "a:tbl") return [tableOf(held, slide)];

  const isDiagram = held?.name === "dgm:relIds";
  const part = slide.byId(held?.attribs[isDiagram ? "r:dm" : "r:id"]);
  if (isDiagram) return part ? partsOfDiagram(part) : [{ kind: "unread", what: "a diagram" }];
  if (held?.name === "c:chart" && part) return partsOfChart(part.root);

  const uri = data?.attribs.uri ?? "";
  if (/chart/i.test(uri)) return [{ kind: "unread", what: "a chart" }];
  return /\/ole$/.test(uri) ? [{ kind: "unread", what: "an embedded object" }] : [];
}

/** The file has a cell for each place that another cell spans, and marks it as merged. */
function tableOf(table: Element, slide: PackagePart): Table {
  const cellOf = (cell: Element): Cell => ({
    inlines: joinParts(partsOfBody(childOf(cell, "a:txBody"), slide)),
    columnSpan: Number(cell.attribs.gridSpan) || 1,
    rowSpan: Number(cell.attribs.rowSpan) || 1,
  });
  const rows = childrenOf(table, "a:tr").map((row) =>
    childrenOf(row, "a:tc")
      .filter(({ attribs }) => !isTrue(attribs.hMerge) && !isTrue(attribs.vMerge))
      .map(cellOf),
  );
  return { kind: "table", rows, headerRows: isTrue(childOf(table, "a:tblPr")?.attribs.firstRow) ? 1 : undefined };
}

/** A diagram's text as the outline that its author typed, in which each point stands under its parent. */
function partsOfDiagram(diagram: PackagePart): Part[] {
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
