import { parse, TomlError } from "smol-toml";
import { fieldsOf } from "../fields.ts";

/**
 * The fields of TOML front matter, or why they cannot be read. `firstLine` is the number of its first line in the file.
 */
export function parseTomlFields(toml: string, firstLine: number): Map<string, unknown> | string {
  try {
    // Zola keeps a page's tags in a table.
    const { taxonomies, ...record } = parse(toml, { integersAsBigInt: "asNeeded" });
    const entries = Object.entries({ ...(typeof taxonomies === "object" && taxonomies), ...record });
    return fieldsOf(Object.fromEntries(entries.map(([name, value]) => [name, plainValueOf(value)])));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [cause = ""] = error.message.replace(/^Invalid TOML document: /, "").split("\n");
    return `${cause}, on line ${firstLine + error.line - 1}`;
  }
}

/** A TOML date gives its ISO form with only the parts that were written. */
function plainValueOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(plainValueOf);
  if (typeof value === "bigint") return String(value);
  return value instanceof Date ? value.toISOString().replace(".000", "") : value;
}
