// A form's values are not among its page's glyphs. Each becomes a run at its field's place, on the baseline of its
// label, so that it is read where it is seen: "Name: Tamsin Orrell", "[x] I will keep bees".
import { RIGHT_TO_LEFT, visualOrder } from "../bidi.ts";
import type { TextRun } from "../pdf-text.ts";
import type { Annotation } from "./annotations.ts";
import { type Box, BoxIndex, boxOf, grow, type Matrix } from "./geometry.ts";
import type { Glyph } from "./painting.ts";

interface Widget extends Annotation {
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  options?: { exportValue: string; displayValue: string }[];
  exportValue?: string;
  buttonValue?: string | null;
  checkBox?: boolean;
  radioButton?: boolean;
  password?: boolean;
  hidden?: boolean;
}

export interface Field extends Box {
  /** The field's description or name, for when the page prints no label near it. */
  name: string;
  value: string | boolean;
}

/** What is printed to show where to write or tick. */
const BLANK = /^[_.…☐□○◯❏❑\ufffd]$/;
const DEFAULT_SIZE = 10;
/** In points. */
const MAX_LABEL_DISTANCE = { across: 250, up: 24 };
const MAX_LABELS_TRIED = 5000;

/** The boxes and the filled fields on a page. A password is never among them. */
export function fieldsOf(annotations: readonly Widget[], toPage: Matrix): Field[] {
  return annotations.flatMap((widget) => {
    const value = widget.subtype === "Widget" && !widget.password && !widget.hidden ? valueIn(widget) : "";
    const box = boxOf(widget.rect, toPage);
    const name = [widget.alternativeText || widget.fieldName, widget.radioButton && widget.buttonValue].filter(Boolean);
    return value === "" || box.width * box.height === 0 ? [] : [{ ...box, name: name.join(": "), value }];
  });
}

function valueIn({
  fieldType,
  fieldValue,
  options,
  checkBox,
  radioButton,
  exportValue,
  buttonValue,
}: Widget): string | boolean {
  if (checkBox || radioButton) {
    const on = checkBox ? exportValue : buttonValue;
    return Boolean(fieldValue) && fieldValue !== "Off" && fieldValue === (on ?? fieldValue);
  }
  if (fieldType !== "Tx" && fieldType !== "Ch") return "";

  const shown = new Map(options?.map((option) => [option.exportValue, option.displayValue]));
  const values = [fieldValue ?? []].flat().map((value) => shown.get(value) ?? value);
  return values.join(", ").replace(/\s+/g, " ").trim();
}

/** Drops the dotted lines and empty boxes that are printed under fields. */
export function withoutBlanks(glyphs: Glyph[], fields: readonly Field[], page: Box): Glyph[] {
  if (fields.length === 0) return glyphs;
  const index = new BoxIndex(
    page,
    fields.map((field) => grow(field, typeof field.value === "string" ? 2 : 0, 2)),
  );
  return glyphs.filter(({ text, middleX, middleY }) => !BLANK.test(text) || index.at(middleX, middleY).length === 0);
}

/** The runs of the fields' values. A label that stands above its field gains a colon, and the value follows it. */
export function runsOfFields(fields: readonly Field[], printed: readonly TextRun[]): TextRun[] {
  const labels = printed.slice(0, MAX_LABELS_TRIED);
  const neighbours = fields.slice(0, MAX_LABELS_TRIED);
  return fields.flatMap((field) => {
    const { x, y, width, height, name, value } = field;
    const isLevel = (run: TextRun) => run.y > y + 1 && run.y - run.size / 2 < y + Math.min(height, 3 * run.size);
    // The fields of one row share its label, however far the last is from it.
    const isInRow = neighbours.some((other) => other.x < x && Math.abs(other.y - y) < 1);
    const beside = nearest(field, labels, isLevel, isInRow ? Number.POSITIVE_INFINITY : undefined);

    const above = beside || typeof value !== "string" ? undefined : labelAbove(field, labels, neighbours);
    if (above) {
      if (/[\p{L}\p{N})]$/u.test(above.text)) above.text += ":";
      return [
        { ...above, x: above.x + above.width, width: above.size, text: visualOrder(String(value)), isField: true },
      ];
    }

    const label =
      beside ?? nearest(field, labels, (run) => Math.max(y - run.y, run.y - y - height) < MAX_LABEL_DISTANCE.up);
    const size = label?.size ?? DEFAULT_SIZE;
    const style = {
      y: beside?.y ?? y + Math.min(height, 1.2 * size) - 0.2 * size,
      size,
      font: label?.font ?? "",
      isField: true,
    };

    if (typeof value === "boolean") {
      const box: TextRun = { ...style, x, width, text: value ? "☒" : "☐" };
      return label ? [box] : [box, { ...style, x: x + width + size / 2, width: size, text: visualOrder(name) }];
    }
    const text = visualOrder(label || !name ? value : `${name}: ${value}`);
    return [{ ...style, x, width: Math.min(width, (text.length * size) / 2), text }];
  });
}

/** The label that stands alone just above a field, unless it heads a column of fields or a nearer one stands below. */
function labelAbove(field: Box, runs: readonly TextRun[], fields: readonly Box[]): TextRun | undefined {
  const bottom = field.y + field.height;
  const overlaps = ({ x, width }: TextRun | Box) => x < field.x + field.width && x + width > field.x;
  const near = runs.filter(
    (run) => overlaps(run) && Math.abs(run.y - field.y) < field.height + 2 * MAX_LABEL_DISTANCE.up,
  );

  const above = near.filter(({ y }) => y <= field.y + 1 && y > field.y - MAX_LABEL_DISTANCE.up);
  const baseline = Math.max(...above.map(({ y }) => y));
  const line = above.filter(({ y }) => y > baseline - 1).sort((one, other) => one.x - other.x);
  const [first, last] = [line[0], line.at(-1)];
  if (!first || !last || Math.abs(first.x - field.x) > first.size || RIGHT_TO_LEFT.test(last.text)) return undefined;
  if (line.some((run, index) => index > 0 && run.x - line[index - 1]!.x - line[index - 1]!.width > run.size))
    return undefined;

  const nextLabel = Math.min(...near.filter(({ y }) => y > bottom).map(({ y, size }) => y - 0.8 * size));
  const reach = Math.min(nextLabel, bottom + MAX_LABEL_DISTANCE.up);
  const headsColumn = fields.some((other) => overlaps(other) && other.y > bottom - 2 && other.y < reach);
  return headsColumn || nextLabel - bottom < field.y - baseline ? undefined : last;
}

/** Among the runs at the right height, the one that is nearest to a field from side to side. */
function nearest(
  field: Box,
  runs: readonly TextRun[],
  isAtHeight: (run: TextRun) => boolean,
  reach = MAX_LABEL_DISTANCE.across,
): TextRun | undefined {
  let [best, least]: [TextRun | undefined, number] = [undefined, reach];
  for (const run of runs) {
    const distance = Math.max(0, field.x - run.x - run.width, run.x - field.x - field.width);
    if (distance < least && isAtHeight(run)) [best, least] = [run, distance];
  }
  return best;
}
