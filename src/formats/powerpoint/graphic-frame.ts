// Reads what a slide holds in a frame: a table, a chart or a SmartArt diagram.
import { childOf, childrenOf, type Element } from "../archive/xml.ts";
import type { Cell, Part, Table } from "../content/content.ts";
import { joinParts } from "../content/inlines.ts";
import { partsOfChart } from "../office/chart.ts";
import { partsOfDiagram } from "../office/diagram.ts";
import { isTrue, type PackagePart } from "../office/package.ts";
import { partsOfBody } from "../office/text-body.ts";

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
