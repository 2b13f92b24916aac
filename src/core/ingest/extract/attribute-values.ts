import type { Details } from "../../model/graph/findings.ts";
import type { EntityType, Value } from "../../model/ontology/ontology.ts";
import { withCenturyHints } from "../../text/values/parse-value.ts";
import { type Cells, currencyOfAmount } from "../../text/values/record-currency.ts";
import { parseInColumn } from "./column-values.ts";
import { currenciesFrom } from "./records.ts";

export type StatedAttributes = Details & { attributes: Record<string, Value> };

/** A longer value of a text attribute is a remark. */
const MAX_WORDS_IN_A_TEXT = 8;

/** Parses the values that a document gives some attributes, and leaves out any that is not of its attribute's kind. */
export function readAttributes(
  type: EntityType,
  written: readonly { field: string; heading: string; text: string }[],
  cells: Cells = [],
): StatedAttributes {
  const attributes: Record<string, Value> = {};
  const units: Record<string, string> = {};
  const currencies = new Map<string, string | undefined>();

  for (const { field, heading, text } of written) {
    const parsed = parseInColumn(text, type, field, heading, withCenturyHints(`${field} ${heading}`, cells, {}));
    if (text === "" || "fault" in parsed || Object.hasOwn(attributes, field)) continue;
    if (text.split(" ").length > MAX_WORDS_IN_A_TEXT) continue;

    attributes[field] = parsed.value;
    if (parsed.unit) units[field] = parsed.unit;
    if (typeof parsed.value === "number")
      currencies.set(field, currencyOfAmount({ field, heading, written: parsed.denomination }, cells).currency);
  }
  return { attributes, ...currenciesFrom(currencies), ...(Object.keys(units).length > 0 && { units }) };
}
