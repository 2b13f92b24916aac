import { unitInName, unitOfField } from "../../model/ontology/field-names.ts";
import type { EntityType } from "../../model/ontology/ontology.ts";
import { type ParsedValue, parseValue, type ValueConventions } from "../../text/values/parse-value.ts";
import { convertUnit } from "../../text/values/units.ts";

/**
 * Parses a cell or a property as the value of a field. A number under a heading such as "Weight (lb)" is converted to
 * the field's unit. If the field has none, the number stays as it is, and `unit` is the heading's.
 */
export function parseInColumn(
  text: string,
  type: EntityType,
  field: string,
  heading: string,
  conventions?: ValueConventions,
): ParsedValue & { unit?: string } {
  const attribute = type.attributes[field]!;
  if (attribute.kind !== "number") return parseValue(text, attribute, conventions);

  const own = unitOfField(type, field);
  const written = unitInName(heading)?.unit ?? own;
  const parsed = parseValue(text, { ...attribute, unit: written?.symbol }, conventions);
  if (!written || "fault" in parsed) return parsed;
  if (!own) return { ...parsed, unit: written.symbol };

  const value = convertUnit(Number(parsed.value), written, own);
  return value === undefined ? { fault: `is in ${written.symbol}, and not in ${own.symbol}` } : { value };
}
