import { attributeInColumn } from "../../core/model/ontology/field-names.ts";
import { type Column, EMAIL, isIdentifier } from "../../core/model/ontology/ontology.ts";
import type { Property } from "../../core/model/structure.ts";
import { periodOf } from "../../core/text/time/periods.ts";
import type { Denomination } from "../../core/text/values/currencies.ts";
import {
  hasShortYear,
  type ParsedValue,
  parseValue,
  splitList,
  type ValueConventions,
  withCenturyHints,
} from "../../core/text/values/parse-value.ts";
import { type Cells, currencyOfAmount } from "../../core/text/values/record-currency.ts";
import type { TableRow } from "./table.ts";

/** A column of a table: its name, its meaning in the ontology, and how it writes dates and numbers. */
export interface ColumnHeader {
  name: string;
  column: Column | undefined;
  habits: ValueConventions;
}

export const holdsDates = (column: Column | undefined) =>
  column?.is === "from" || column?.is === "to" || (column?.is === "attribute" && column.attribute.kind === "date");

const FORMULA_ERROR = /^(?:#(?:N\/A|(?:DIV\/0|VALUE|REF|NUM|NULL|SPILL|CALC)!|NAME\?)|Err:\d{3})$/;

/** A cell's values as its column's type, or the fault in them. `formatted` is the currency that a workbook shows it in. */
export function parseCell(
  cell: TableRow["cells"][number],
  { name, column, habits: usual }: ColumnHeader,
  record: Cells,
  formatted: Denomination | undefined,
): Pick<Property, "values" | "currency"> | Extract<ParsedValue, { fault: string }> {
  const values = [cell]
    .flat()
    .map((value) => (typeof value === "string" ? value.trim().replace(/^="(.*)"$/, "$1") : value));
  const text = values.join("; ");
  if (column && FORMULA_ERROR.test(text)) return { fault: "is a formula's error" };

  // A relation's cell may hold a name in place of an identifier. An entry with a digit is taken for an identifier, and
  // must fit a pattern.
  const patterns =
    column?.is === "relation"
      ? column.patterns
      : column?.is === "identifier" && column.pattern
        ? [column.pattern]
        : undefined;
  const entries =
    column?.is === "relation"
      ? splitList(values).filter((entry) => /\d/.test(entry) && !entry.startsWith("[["))
      : [text];
  if (patterns && entries.some((entry) => !patterns.some((pattern) => isIdentifier(pattern, entry))))
    return {
      fault: patterns.includes(EMAIL) ? "is not an email address" : `does not fit the pattern ${patterns.join(" or ")}`,
    };

  const field = column?.is === "attribute" ? column.field : (column?.is ?? "");
  const habits = holdsDates(column) && hasShortYear(text) ? withCenturyHints(`${field} ${name}`, record, usual) : usual;

  let parsed: ParsedValue;
  if (column?.is === "attribute")
    parsed = parseValue(text, attributeInColumn(column.attribute, name), typeof cell === "number" ? {} : habits);
  else if (holdsDates(column))
    parsed =
      /^\d{4}(?:-\d\d)?$/.test(text) && periodOf(text) ? { value: text } : parseValue(text, { kind: "date" }, habits);
  else return { values };

  if ("fault" in parsed) return parsed;
  if (typeof parsed.value !== "number") return { values: [parsed.value] };

  const amount = { field, heading: name, written: parsed.denomination, formatted };
  const { currency, contradicted } = currencyOfAmount(amount, record);
  if (contradicted) return { fault: `is in ${currency}, and the row's currency is ${contradicted}` };
  return { values: [parsed.value], ...(currency && { currency }) };
}
