// Reads a formula or a chart, each of which is a document of its own inside the file.
import { format } from "numfmt";
import { childOf, childrenOf, descendantsOf, type Element, textIn } from "../archive/xml.ts";
import { type Part, plain } from "../content/content.ts";
import { mathText } from "../html/math-text.ts";
import type { OpenDocument } from "./package.ts";
import { Styles } from "./styles.ts";
import { rowsOf } from "./table-reader.ts";

const MAX_DECIMAL_PLACES = 10;

/** A formula as its text, a chart as a table of its data, and anything else as an unread part. */
export function readObject(object: Element, document: OpenDocument): Part[] | string {
  const root = childrenOf(object).find(({ name }) => name !== "loext:p") ?? linkedRootOf(object, document);
  if (root?.name === "math") return mathText(root).trim();

  const chart = childOf(root, "office:body", "office:chart", "chart:chart");
  if (!root || !chart) return [{ kind: "unread", what: "an embedded object" }];
  return partsOfChart(chart, new Styles(root, root));
}

const linkedRootOf = ({ name, attribs }: Element, document: OpenDocument): Element | undefined =>
  name === "draw:object" ? document.objectAt(attribs["xlink:href"] ?? "") : undefined;

function partsOfChart(chart: Element, styles: Styles): Part[] {
  const formats = columnFormatsOf(chart, styles);
  const rows = rowsOf(childOf(chart, "table:table")).map((row) =>
    childrenOf(row).map((cell, column) => ({ inlines: plain(displayed(cell, formats.get(column))) })),
  );
  if (rows.length < 2) return [{ kind: "unread", what: "a chart" }];

  const titleOf = (owner: Element | undefined) =>
    childrenOf(childOf(owner, "chart:title"), "text:p").map(textIn).join(" ");
  const axes = descendantsOf(chart, "chart:axis").filter(({ attribs }) => attribs["chart:dimension"] === "y");
  const units = axes.map(titleOf).filter(Boolean).join("; ");
  const caption = `${titleOf(chart)} ${units && `(${units})`}`.trim();
  return [
    { kind: "paragraph", inlines: plain(caption && `Chart: ${caption}`) },
    { kind: "table", rows, headerRows: 1 },
  ];
}

/** The number format of each column that holds percentages or dates, whose stored values would mislead. */
function columnFormatsOf(chart: Element, styles: Styles): Map<number, string> {
  const formats = new Map<number, string>();
  const dataStyleOf = ({ attribs }: Element) =>
    styles.property("chart", attribs["chart:style-name"], "style:data-style-name");

  for (const series of descendantsOf(chart, "chart:series")) {
    const percentage = styles.find("number:percentage-style", dataStyleOf(series));
    const [, letter] = /\.\$?([A-Z])\$?\d+(?::[^.]*\.\$?\1\$?\d+)?$/.exec(rangeOf(series)) ?? [];
    const places = Number(childOf(percentage, "number:number")?.attribs["number:decimal-places"]) || 0;
    const code = places > 0 ? `0.${"0".repeat(Math.min(places, MAX_DECIMAL_PLACES))}%` : "0%";
    if (percentage && letter) formats.set(letter.charCodeAt(0) - "A".charCodeAt(0), code);
  }

  const axis = descendantsOf(chart, "chart:axis").find(({ attribs }) => attribs["chart:dimension"] === "x");
  if (axis && styles.find("number:date-style", dataStyleOf(axis))) formats.set(0, "yyyy-mm-dd");
  return formats;
}

const rangeOf = ({ attribs }: Element): string => (attribs["chart:values-cell-range-address"] ?? "").slice(0, 100);

function displayed(cell: Element, code: string | undefined): string {
  const value = cell.attribs["office:value"];
  if (value === undefined) return childrenOf(cell, "text:p").map(textIn).join(" ");
  return Number.isFinite(Number(value)) ? format(code ?? "General", Number(value), { throws: false }) : "";
}
