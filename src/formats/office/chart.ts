// A chart keeps a copy of the values that it draws. They become a table with a row for each category and a column for
// each series. Series with different categories, as in a scatter chart, get a table each.
import { format } from "numfmt";
import { childOf, childrenOf, descendantsOf, type Element, textIn } from "../archive/xml.ts";
import { type Part, plain, type Table } from "../content/content.ts";
import { isTrue } from "./package.ts";

/** Values as they are shown, by their index. A missing index is an empty cell. */
type Values = Map<number, string>;

interface Series {
  name: string;
  values: Values;
}

/** This format is shown in the order of each reader's country, so it says nothing of which number is the month. */
const READERS_DATE_FORMAT = /^m\/d\/yy(?:yy)?$/;
const DAYS_FROM_1900_TO_1904 = 1462;

export function partsOfChart(root: Element): Part[] {
  const chart = childOf(root, "c:chart");
  const plot = childOf(chart, "c:plotArea");
  const dateOffset = isTrue(childOf(root, "c:date1904")?.attribs.val) ? DAYS_FROM_1900_TO_1904 : 0;
  const axisTitle = (name: string, index = 0) => titleOf(childrenOf(plot, name).at(index));

  const groups = new Map<string, { categories: Values; columns: Series[] }>();
  for (const [index, series] of descendantsOf(plot, "c:ser").entries()) {
    const categories = valuesOf(childOf(series, "c:cat") ?? childOf(series, "c:xVal"), dateOffset);
    const key = JSON.stringify([...categories]);
    if (!groups.has(key)) groups.set(key, { categories, columns: [] });
    groups.get(key)!.columns.push(...columnsOf(series, index, dateOffset));
  }

  const isScatter = descendantsOf(plot, "c:xVal").length > 0;
  const corner = isScatter ? axisTitle("c:valAx") || "X" : axisTitle("c:catAx") || axisTitle("c:dateAx");
  const units = childrenOf(plot, "c:valAx").slice(Number(isScatter)).map(titleOf).filter(Boolean);
  const caption = [titleOf(chart), units.length > 0 ? `(${units.join("; ")})` : ""].join(" ").trim();

  const tables = [...groups.values()]
    .filter(({ columns }) => columns.length > 0)
    .map(({ categories, columns }) => tableOf(corner, categories, columns));
  if (tables.length === 0) return [{ kind: "unread", what: "a chart" }];
  return [{ kind: "paragraph", inlines: plain(caption && `Chart: ${caption}`) }, ...tables];
}

function columnsOf(series: Element, index: number, dateOffset: number): Series[] {
  const name = descendantsOf(childOf(series, "c:tx"), "c:v").map(textIn).join(" ") || `Series ${index + 1}`;

  // A label may have a format of its own. A pie's percentages are not its values, so their format does not apply.
  const labels = childOf(series, "c:dLbls");
  const { formatCode, sourceLinked } = childOf(labels, "c:numFmt")?.attribs ?? {};
  const isOwn = !isTrue(sourceLinked) && !isTrue(childOf(labels, "c:showPercent")?.attribs.val);
  const data = childOf(series, "c:val") ?? childOf(series, "c:yVal");

  return [
    { name, values: valuesOf(data, dateOffset, isOwn ? formatCode : undefined) },
    { name: `${name} (size)`, values: valuesOf(childOf(series, "c:bubbleSize"), dateOffset) },
  ].filter(({ values }) => values.size > 0);
}

function tableOf(corner: string, categories: Values, columns: readonly Series[]): Table {
  const indexes = [...new Set(columns.flatMap(({ values }) => [...values.keys()]))].sort((one, other) => one - other);
  const rows = [
    [corner, ...columns.map(({ name }) => name)],
    ...indexes.map((at) => [categories.get(at) ?? `${at + 1}`, ...columns.map(({ values }) => values.get(at) ?? "")]),
  ];
  return { kind: "table", headerRows: 1, rows: rows.map((row) => row.map((text) => ({ inlines: plain(text) }))) };
}

function valuesOf(data: Element | undefined, dateOffset: number, labelFormat?: string): Values {
  const levels = descendantsOf(data, "c:lvl");
  if (levels.length > 0) return nestedCategoriesOf(levels);

  const isNumeric = childrenOf(data).some(({ name }) => name.startsWith("c:num"));
  const shared = textIn(descendantsOf(data, "c:formatCode")[0]);
  return new Map(
    descendantsOf(data, "c:pt").map((point) => {
      const text = textIn(childOf(point, "c:v"));
      const code = labelFormat || point.attribs.formatCode || shared || "General";
      return [Number(point.attribs.idx), isNumeric ? displayed(text, code, dateOffset) : text];
    }),
  );
}

/** The levels run from the innermost out, and an outer label holds until the next one: `2024 / Q1`, `2024 / Q2`. */
function nestedCategoriesOf(levels: readonly Element[]): Values {
  const labels = levels.map((level) => valuesOf(level, 0));
  const current: string[] = [];
  const categories: Values = new Map();

  for (const index of labels[0]!.keys()) {
    for (const [depth, level] of labels.entries()) current[depth] = level.get(index) ?? current[depth] ?? "";
    categories.set(index, current.filter(Boolean).reverse().join(" / "));
  }
  return categories;
}

function displayed(text: string, code: string, dateOffset: number): string {
  const value = Number(text);
  if (text.trim() === "" || !Number.isFinite(value)) return text;

  const serial = /yy|mmm|dd/i.test(code) ? value + dateOffset : value;
  const shown = format(READERS_DATE_FORMAT.test(code) ? "yyyy-mm-dd" : code, serial, { throws: false, invalid: text });
  return shown.trim() || text;
}

function titleOf(owner: Element | undefined): string {
  const title = childOf(owner, "c:title", "c:tx");
  const lines = descendantsOf(title, "a:p").map((line) => descendantsOf(line, "a:t").map(textIn).join(""));
  return [...lines, ...descendantsOf(title, "c:v").map(textIn)].join(" ").trim();
}
