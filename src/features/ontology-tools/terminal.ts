import type { OntologyChange } from "../../core/model/ontology/diff.ts";
import type { Screen } from "../../core/terminal/screen.ts";
import { failureLines } from "../../core/terminal/sources/failures.ts";
import { safe, safeLine, shorten, table } from "../../core/terminal/text.ts";
import { counted } from "../../core/text/counted.ts";
import type { KindList, KindSummary } from "./list-kinds.ts";
import type { LockReport } from "./versions.ts";

/** Prints a draft as a YAML file, under a comment that says what to do with it. */
export function renderDraft(text: string, ...remarks: string[]): string[] {
  return [["#", ...remarks, "Read it, save it, and run `clew ontology lock` on it."].join(" "), safe(text).trimEnd()];
}

export function renderChanges({ changes }: { changes: OntologyChange[] }, screen: Screen): string[] {
  const marks = { added: screen.green("+"), removed: screen.red("−"), changed: screen.yellow("~") };
  const lineOf = ({ change, path, before, after }: OntologyChange) => {
    const values = [before, after].filter((value) => value !== undefined).map((value) => JSON.stringify(value));
    return `${marks[change]} ${shorten(safeLine(`${path}${values.length > 0 ? `: ${values.join(" → ")}` : ""}`), screen.width - 2)}`;
  };
  return changes.length === 0 ? ["There is no difference."] : changes.map(lineOf);
}

export function renderLock(
  { name, version, entities, relations, changes, failures }: LockReport,
  screen: Screen,
): string[] {
  const what = `${safeLine(name)}, version ${version}: ${counted(entities.length, "entity type")} and ${counted(relations.length, "relation")}`;
  return [
    ...failureLines(failures, screen),
    `${screen.green("✓")} ${changes.length > 0 ? "Locked" : "Nothing differs from"} ${what}.`,
  ];
}

const MAX_FIELDS_SHOWN = 12;

/** One line for each kind. A kind that stands alone gets one line for each field. */
export function renderKinds({ kinds, count }: KindList, screen: Screen): string[] {
  const [only] = kinds;
  if (!only) return ["There are no notes or spreadsheets."];

  const rows =
    count === 1
      ? [
          [`${safeLine(only.name)} (${only.count})`, "type", "have it", "of another type"],
          ...only.fields.map((field) => [
            safeLine(field.name),
            field.kind,
            String(field.count),
            String(field.unreadable || ""),
          ]),
        ]
      : [
          ["kind", "count", "from", "fields"],
          ...kinds.map((kind) => [
            safeLine(kind.name),
            String(kind.count),
            kind.from.join(", "),
            commonestFields(kind),
          ]),
        ];
  const [head = "", ...lines] = table(rows);
  const more = count > kinds.length ? ["", screen.dim(`${count} kinds in all; --limit shows more.`)] : [];
  return [screen.dim(head), ...lines, ...more];
}

function commonestFields({ fields }: KindSummary): string {
  const names = fields.toSorted((left, right) => right.count - left.count).map(({ name }) => safeLine(name));
  const rest = names.length - MAX_FIELDS_SHOWN;
  return names.slice(0, MAX_FIELDS_SHOWN).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}
