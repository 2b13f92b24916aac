import { childOf, childrenOf, type Element } from "../../archive/xml.ts";
import type { Part } from "../../content/content.ts";
import { OpenParagraph } from "../open-paragraph.ts";
import { type PlacedCell, type PlacedRow, partsOfTable } from "../tables.ts";
import { OpenFields } from "./open-fields.ts";
import { integerAt, isOn, valueAt } from "./properties.ts";
import { readEquation, readRuns } from "./read-runs.ts";
import { runFormatOf, shadedWith } from "./run-format.ts";
import { contentsOf, type Scope } from "./scope.ts";
import { outlineLevelOf } from "./styles.ts";

/** The width of a column that the table's grid does not give. */
const DEFAULT_COLUMN_WIDTH = 1000;

/** The paragraphs and tables of the body, a cell, a note, a header or a text box. */
export function readBlocks(container: Element | undefined, outer: Scope): Part[] {
  const [paragraph, fields] = [new OpenParagraph(), new OpenFields()];
  const parts = contentsOf(container, outer).flatMap(([child, scope]): Part[] => {
    switch (child.name) {
      case "w:p":
        return readParagraph(child, scope, paragraph, fields);
      case "w:tbl":
        return [...paragraph.end({}), ...readTable(child, scope)];
      case "w:altChunk":
        return readChunk(child, scope);
      case "m:oMath":
      case "m:oMathPara":
        readEquation(child, scope, { paragraph, fields, style: scope.styles.ofParagraph(undefined) });
        return paragraph.end({});
      case "w:bookmarkStart":
        paragraph.bookmark(child.attribs["w:name"] ?? "");
        return [];
      default:
        return [];
    }
  });

  const lost: Part[] = fields.isMuted ? [{ kind: "unread", what: "the text after a field that never ends" }] : [];
  return [...parts, ...paragraph.end({}), ...lost];
}

function readParagraph(element: Element, scope: Scope, paragraph: OpenParagraph, fields: OpenFields): Part[] {
  const properties = childOf(element, "w:pPr");
  const style = scope.styles.ofParagraph(valueAt(properties, "w:pStyle"));
  const background = shadedWith(childOf(properties, "w:shd") ?? style.paragraph.get("w:shd"), scope.background);
  readRuns(element, { ...scope, background }, { paragraph, fields, style });
  if (childOf(properties, "w:sectPr")) scope.notes.endSection();

  // A paragraph whose end was deleted takes no number, and runs on into the next.
  const end = childOf(properties, "w:rPr");
  if (childOf(end, "w:del") || childOf(end, "w:moveFrom")) return [];

  // A hidden paragraph still counts: that is how Word skips numbers.
  const marker = scope.numbering.next(properties, style);
  if (marker && paragraph.isBlank && runFormatOf(end, scope.styles, style, background).isHidden)
    return paragraph.end({});
  return paragraph.end({ marker, headingLevel: outlineLevelOf(properties) ?? style.headingLevel });
}

function readChunk({ attribs }: Element, { part, inserted, placed }: Scope): Part[] {
  const file = part.byId(attribs["r:id"]);
  if (file && placed.has(file)) return [];
  if (file) placed.add(file);

  const parts = file && inserted.get(file);
  return parts ?? [{ kind: "unread", what: "an inserted file" }];
}

function readTable(table: Element, outer: Scope): Part[] {
  const properties = childOf(table, "w:tblPr");
  const { hasShading } = outer.styles.get(valueAt(properties, "w:tblStyle"));
  const background = hasShading ? undefined : shadedWith(childOf(properties, "w:shd"), outer.background);
  const edgeAt = edgesOf(childOf(table, "w:tblGrid"));

  const rows = contentsOf(table, { ...outer, background }).filter(
    ([row]) => row.name === "w:tr" && !childOf(row, "w:trPr", "w:del"),
  );
  return partsOfTable(rows.map(([row, scope]) => readRow(row, scope, edgeAt)));
}

/** Gives the position of the left edge of any column of a grid. */
function edgesOf(grid: Element | undefined): (column: number) => number {
  const edges = [0];
  for (const { attribs } of childrenOf(grid, "w:gridCol"))
    edges.push(
      edges.at(-1)! + (/^[1-9]\d{0,5}$/.test(attribs["w:w"] ?? "") ? Number(attribs["w:w"]) : DEFAULT_COLUMN_WIDTH),
    );
  return (column) => edges[column] ?? edges.at(-1)! + (column - edges.length + 1) * DEFAULT_COLUMN_WIDTH;
}

function readRow(row: Element, outer: Scope, edgeAt: (column: number) => number): PlacedRow {
  const ofRow = childOf(row, "w:trPr");
  const behind = shadedWith(childOf(row, "w:tblPrEx", "w:shd"), outer.background);
  const cells: PlacedCell[] = [];
  let column = Math.max(0, integerAt(ofRow, "w:gridBefore") ?? 0);

  for (const [cell, scope] of contentsOf(row, outer)) {
    if (cell.name !== "w:tc") continue;
    const properties = childOf(cell, "w:tcPr");
    const [down, across] = [childOf(properties, "w:vMerge"), childOf(properties, "w:hMerge")];
    const background = shadedWith(childOf(properties, "w:shd"), behind);

    const left = edgeAt(column);
    column += Math.max(1, integerAt(properties, "w:gridSpan") ?? 1);
    const vertical = down && (valueAt(down) === "restart" ? "start" : "continue");
    const isGone = childOf(properties, "w:cellDel") !== undefined;
    cells.push({
      left,
      right: edgeAt(column),
      parts: isGone ? [] : readBlocks(cell, { ...scope, background }),
      vertical,
      continuesLeft: across && valueAt(across) !== "restart",
    });
  }
  return { cells, isHeader: isOn(childOf(ofRow, "w:tblHeader")) };
}
