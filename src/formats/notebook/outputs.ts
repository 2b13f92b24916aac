// Reads what a code cell printed or displayed. An output may come in several forms, of which one is read.
import { stripVTControlCharacters } from "node:util";
import { maskCode } from "../../core/text/secrets.ts";
import type { Part, Table } from "../content/content.ts";
import { wordsIn } from "../content/inlines.ts";
import { partsOfHtml } from "../html/html-parts.ts";
import { parseHtml } from "../html/parse.ts";
import { type JsonObject, objectOf, stringOf, withoutBase64 } from "./json-fields.ts";
import { partsOfMarkdown } from "./markdown-cell.ts";

/** Of a longer text, the start and the end are kept, since a result is usually printed last. */
const MAX_TEXT_LENGTH = 10_000;
const MAX_TABLE_ROWS = 200;
const MAX_OUTPUTS = 50;
const MAX_MARKUP_LENGTH = 2_000_000;

/** Secrets are masked before a text is cut, with this much around the cut, so that half a key is never left. */
const MASKED_MARGIN = 20_000;

/** The text that stands for an object with no text of its own, such as `<Figure size 640x480>`. */
const PLACEHOLDER = /^\[?<(?!class )[\w.]+[ :][^\n]*>\]?$|^<[\w.]+>$/;
const ELLIPSIS = /^(?:\.\.\.|…|⋮|⋯|⋱)$/;

/** Version 3 has short names in the output itself, where version 4 has media types under `data`. */
const VERSION_3_TYPES = { text: "text/plain", html: "text/html", markdown: "text/markdown", latex: "text/latex" };

export function partsOfOutputs(outputs: readonly JsonObject[]): Part[] {
  const joined = joinStreams(outputs);
  const parts = joined.map(partsOfOutput).filter((each) => each.length > 0);
  if (parts.length <= MAX_OUTPUTS) return parts.flat();

  const gap: Part = { kind: "unread", what: "the middle of a long output" };
  return [...parts.slice(0, MAX_OUTPUTS / 2).flat(), gap, ...parts.slice(-MAX_OUTPUTS / 2).flat()];
}

/** A stream is saved in the pieces in which it arrived, which may end in the middle of a line. */
function joinStreams(outputs: readonly JsonObject[]): JsonObject[] {
  const joined: JsonObject[] = [];
  for (const output of outputs) {
    const last = joined.at(-1);
    const isSameStream =
      output.output_type === "stream" &&
      last?.output_type === "stream" &&
      (last.name ?? last.stream) === (output.name ?? output.stream);

    if (isSameStream) last.text = stringOf(last.text) + stringOf(output.text);
    else joined.push({ ...output });
  }
  return joined;
}

function partsOfOutput(output: JsonObject): Part[] {
  const { output_type: type } = output;
  if (type === "stream") return printed(stringOf(output.text));
  if (type === "error" || type === "pyerr") return printed(`${stringOf(output.ename)}: ${stringOf(output.evalue)}`);

  const older = Object.entries(VERSION_3_TYPES).map(([name, mediaType]) => [mediaType, output[name]]);
  const data: JsonObject = { ...Object.fromEntries(older), ...objectOf(output.data) };
  return Object.keys(data).some((each) => each.includes("widget")) ? [] : displayed(data);
}

function displayed(data: JsonObject): Part[] {
  const [text, html, markdown] = ["text/plain", "text/html", "text/markdown"].map((type) =>
    stringOf(data[type]).trim(),
  );
  const hasOwnText = text !== "" && !PLACEHOLDER.test(text!);
  const isTable = /<table[\s>]/i.test(html!) && !/class=["']xr-/.test(html!);

  if (markdown && !isTable) return markdown.length > MAX_TEXT_LENGTH ? printed(markdown) : partsOfMarkdown(markdown);
  if (isTable || (html && !hasOwnText)) {
    const markup = withoutBase64(html!);
    if (markup.length <= MAX_MARKUP_LENGTH) return bounded(partsOfHtml(parseHtml(markup)));
    if (!hasOwnText) return [{ kind: "unread", what: "a large output" }];
  }
  return printed(hasOwnText ? text! : stringOf(data["text/latex"]));
}

/** Text as a terminal shows it: with no colour codes, and with only the last state of a line that was redrawn. */
function printed(written: string): Part[] {
  const lines = withoutBase64(written)
    .split("\n")
    .map((line) => line.split("\r").findLast((state) => state !== "") ?? "");
  const text = lines.join("\n");
  const shown = (piece: string) => stripVTControlCharacters(piece).replaceAll("\b", "");
  const output = (piece: string): Part => ({ kind: "code", language: "output", text: piece });

  const whole = text.length <= MAX_TEXT_LENGTH + MASKED_MARGIN ? shown(text) : undefined;
  if (whole !== undefined && whole.length <= MAX_TEXT_LENGTH) return whole.trim() === "" ? [] : [output(whole)];

  const half = MAX_TEXT_LENGTH / 2;
  const head = maskCode(shown(text.slice(0, half + MASKED_MARGIN))).slice(0, half);
  const tail = maskCode(shown(text.slice(-half - MASKED_MARGIN))).slice(-half);
  // A cut inside a line could leave part of a number, so each piece ends at a line's edge, or else at a space.
  const headEnd = head.includes("\n") ? head.lastIndexOf("\n") : head.lastIndexOf(" ");
  const tailStart = tail.trimEnd().includes("\n") ? tail.indexOf("\n") : tail.indexOf(" ");
  return [
    output(head.slice(0, Math.max(0, headEnd))),
    { kind: "unread", what: "the middle of a long output" },
    output(tailStart < 0 ? "" : tail.slice(tailStart + 1)),
  ];
}

function bounded(parts: readonly Part[]): Part[] {
  const kept = parts.slice(0, MAX_TABLE_ROWS).flatMap((part) => (part.kind === "table" ? boundedTable(part) : part));
  return parts.length > MAX_TABLE_ROWS ? [...kept, { kind: "unread", what: "the end of a long output" }] : kept;
}

/** A data frame shows a row of dots in place of its middle rows, so what is left must not pass for the whole. */
function boundedTable(table: Table): Part[] {
  const isGap = (row: Table["rows"][number]) => {
    const cells = row.map(({ inlines }) => wordsIn(inlines)).filter(Boolean);
    return cells.length > 0 && cells.every((cell) => ELLIPSIS.test(cell));
  };
  const rows = table.rows.slice(0, MAX_TABLE_ROWS + 1).filter((row) => !isGap(row));
  return rows.length === table.rows.length
    ? [table]
    : [
        { ...table, rows },
        { kind: "unread", what: "some rows of a table" },
      ];
}
