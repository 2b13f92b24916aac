import { messageOf } from "../../core/model/errors.ts";
import type { Property } from "../../core/model/structure.ts";
import type { Line } from "../../core/text/lines.ts";
import { type Fields, fieldsOf, valuesOf } from "../fields.ts";

interface Properties {
  fields: Map<string, unknown>;
  /** How many lines at the top of the note the properties take. */
  lineCount: number;
  /** Why the properties could not be read. */
  fault?: string;
}

const MAX_FRONT_MATTER_LENGTH = 100_000;
const OUTLINER_PROPERTY = /^(?:- )?\s*([\w-]+)::(.*)$/;
const YAML_PROPERTY = /^["']?([^\s#"':-][^"':]{0,100})["']?:(?:\s|$)/;
const TOML_PROPERTY = /^["']?([\p{L}\w][\p{L}\w -]{0,100})["']?\s*=/u;
const LOOKS_LIKE_YAML = /^\s*["']?[\p{L}\w][^:]{0,60}:(?:\s|$)/u;

/** A note's YAML or TOML front matter, and the `key:: value` lines with which a Logseq page opens. */
export async function readProperties(lines: readonly Line[]): Promise<Properties> {
  const properties = await readFrontMatter(lines);

  for (let index = properties.lineCount; index < lines.length; index++) {
    const { text } = lines[index]!;
    const match = OUTLINER_PROPERTY.exec(text);
    if (!match && text.trim() !== "") break;
    if (!match) continue;

    const name = match[1]!.toLowerCase();
    if (!properties.fields.has(name)) properties.fields.set(name, match[2]!.trim());
    properties.lineCount = index + 1;
  }

  return properties;
}

/** Each property that has a value, with the lines that give it. */
export function placedProperties(fields: Fields, lines: readonly Line[]): Property[] {
  const properties = new Map<string, Property>();
  const isToml = lines.find(({ text }) => text.trim() !== "")?.text.trim() === "+++";
  let open: Property | undefined;

  for (const { start, end, text } of lines) {
    const name = (OUTLINER_PROPERTY.exec(text) ?? (isToml ? TOML_PROPERTY : YAML_PROPERTY).exec(text))?.[1]?.trim();
    if (name !== undefined) {
      open = { name, start, end, values: valuesOf(fields.get(name.toLowerCase())) };
      if (open.values.length > 0 && !properties.has(name.toLowerCase())) properties.set(name.toLowerCase(), open);
    } else if (open && /^(?:\s+\S|- |\])/.test(text)) {
      open.end = end;
    }
  }
  return [...properties.values()];
}

async function readFrontMatter(lines: readonly Line[]): Promise<Properties> {
  const none = { fields: new Map(), lineCount: 0 };
  const open = lines.findIndex((line) => line.text.trim() !== "");
  const fence = lines[open]?.text.trim();
  if (fence !== "---" && fence !== "+++") return none;

  const close = lines.findIndex((line, index) => index > open && /^(?:---|\.\.\.|\+\+\+)\s*$/.test(line.text));
  const inside = lines.slice(open + 1, close < 0 ? open + 50 : close).map((line) => line.text);

  const faulty = (fault: string): Properties => {
    // Broken front matter that mentions `readers` restricts the note to its owner until it is mended.
    const restricts = inside.some((line) => /\breaders["']?\s*[:=]|^\s*readers\b/i.test(line));
    return { fields: new Map(restricts ? [["readers", []]] : []), lineCount: close + 1, fault };
  };

  const namesReaders = inside.some((line) => /^\s*readers\b/i.test(line));

  // A note may also open with a horizontal rule.
  if (!namesReaders && !inside.some((line) => (fence === "+++" ? TOML_PROPERTY : LOOKS_LIKE_YAML).test(line)))
    return none;
  if (close < 0) return faulty(`it has no closing ${fence}`);
  if (lines[close]!.start > MAX_FRONT_MATTER_LENGTH) return faulty(`it is over ${MAX_FRONT_MATTER_LENGTH / 1000} kB`);

  if (fence === "+++") {
    const fields = (await import("./toml-fields.ts")).parseTomlFields(inside.join("\n"), open + 2);
    if (typeof fields === "string") return faulty(fields);
    const isMisplaced = !fields.has("readers") && inside.some((line) => /^\s*["']?readers["']?\s*=/i.test(line));
    return isMisplaced ? faulty("`readers` must stand above the first [table]") : { fields, lineCount: close + 1 };
  }

  try {
    const { parse } = await import("yaml");
    const record: unknown = parse(inside.join("\n"), { logLevel: "error" });
    if (typeof record !== "object" || Array.isArray(record)) return faulty("it is not a list of `name: value` lines");
    const fields = fieldsOf(record ?? {});
    const isComment = fields.get("readers") === null && inside.some((line) => /^readers\s*:\s*#/i.test(line));
    return isComment ? faulty("YAML takes what follows `readers: #` for a comment") : { fields, lineCount: close + 1 };
  } catch (error) {
    const [cause = ""] = messageOf(error).split("\n");
    return faulty(cause.replace(/ at line (\d+), column \d+:?$/, (_, line) => `, on line ${Number(line) + open + 1}`));
  }
}
