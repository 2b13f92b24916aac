// Reads what lies over a worksheet's cells: comments, check boxes, text boxes and charts.
import { Parser } from "htmlparser2";
import type { Run } from "../../content/content.ts";
import { textCell } from "./cell-values.ts";
import { isTrue, scanXml } from "./scan-xml.ts";
import { rangeOf } from "./sheet.ts";
import type { SheetBuilder } from "./sheet-builder.ts";
import { RichTextReader, runsOf } from "./xlsx-text.ts";

const BOX_TYPE = /^(?:checkbox|radio)$/i;

/** Reads the comments that Excel calls notes. */
export function readComments(xml: Uint8Array, sheet: SheetBuilder): void {
  const [authors, reader] = [[] as string[], new RichTextReader()];
  let [reference, author, isInAuthor] = ["", "", false];

  scanXml(xml, {
    open(name, attributes) {
      isInAuthor = name === "author";
      if (isInAuthor) authors.push("");
      else if (name === "comment")
        [reference, author] = [attributes.ref ?? "", authors[Number(attributes.authorId)] ?? ""];
      else reader.open(name, attributes);
    },
    text(text) {
      if (isInAuthor) authors[authors.length - 1] += text;
      else reader.text(text);
    },
    close(name) {
      isInAuthor = false;
      if (name !== "comment") return reader.close(name);

      const [cell, text] = [rangeOf(reference), String(textCell(runsOf(reader.take())).value)];
      // A thread is also saved as a note for older programs, under such an author.
      if (!cell || author.startsWith("tc=")) return;
      const words = text.startsWith(`${author}:`) ? text.slice(author.length + 1) : text;
      sheet.comment(cell.top, { column: cell.left, author, text: words.trim() });
    },
  });
}

/** The names of the people who wrote threaded comments, by their ids. */
export function readPeople(xml: Uint8Array | undefined): Map<string | undefined, string | undefined> {
  const people = new Map<string | undefined, string | undefined>();
  scanXml(xml, { open: (name, { id, displayName }) => name === "person" && people.set(id, displayName) });
  return people;
}

export function readThreads(xml: Uint8Array, people: ReturnType<typeof readPeople>, sheet: SheetBuilder): void {
  let [reference, author, text] = ["", "", ""];
  scanXml(xml, {
    open(name, { ref = "", personId }) {
      if (name === "threadedComment") [reference, author] = [ref, people.get(personId) ?? ""];
      text = "";
    },
    text: (piece) => (text += piece),
    close(name) {
      const cell = name === "text" && rangeOf(reference);
      if (cell) sheet.comment(cell.top, { column: cell.left, author, text: text.trim() });
    },
  });
}

/** Whether each check box or option button is ticked, from the parts that hold the properties of a sheet's controls. */
export function readTicks(controls: readonly (Uint8Array | undefined)[]): boolean[] {
  const ticks: boolean[] = [];
  for (const xml of controls)
    scanXml(xml, {
      open: (_, { objectType = "", checked }) => BOX_TYPE.test(objectType) && ticks.push(checked === "Checked"),
    });
  return ticks;
}

/**
 * Reads the check boxes and option buttons of a VML drawing. Excel notes there which are ticked, and LibreOffice only
 * in the controls' properties, which are in the same order.
 */
export function readBoxes(vml: Uint8Array, ticks: readonly boolean[], sheet: SheetBuilder): void {
  const boxes = shapesOf(vml).filter((shape) => BOX_TYPE.test(shape.get("type") ?? ""));
  const hasOwnTicks = boxes.some((box) => box.has("checked"));

  for (const [index, box] of boxes.entries()) {
    // The anchor is the column and the row of two corners, each with an offset. A box often overhangs its own row.
    const [left = -1, , top = -1, , , , bottom = top] = (box.get("anchor") ?? "").split(",").map(Number);
    if (!(Number.isInteger(left) && left >= 0 && top + bottom >= 0) || /visibility: ?hidden/.test(box.get("style")!))
      continue;

    const isTicked = hasOwnTicks ? box.get("checked")?.trim() === "1" : ticks[index] === true;
    sheet.putBox(Math.floor((top + bottom) / 2) + 1, left, isTicked, (box.get("textbox") ?? "").trim());
  }
}

/** Each shape's style, its type, and the text of its elements. VML holds HTML, and so is often not well-formed XML. */
function shapesOf(vml: Uint8Array): Map<string, string>[] {
  const shapes: Map<string, string>[] = [];
  let inside = "";

  const onopentag = (tag: string, { objecttype, style = "" }: Record<string, string>) => {
    if (!tag.includes(":")) return;
    inside = tag.slice(tag.indexOf(":") + 1);
    if (inside === "shape") shapes.push(new Map([["style", style]]));
    if (objecttype) shapes.at(-1)?.set("type", objecttype);
  };
  const ontext = (text: string) => shapes.at(-1)?.set(inside, (shapes.at(-1)!.get(inside) ?? "") + text);
  new Parser({ onopentag, ontext }, { recognizeSelfClosing: true }).end(new TextDecoder().decode(vml));
  return shapes;
}

/** Reads a drawing's text boxes, and names its charts and equations as unread. */
export function readDrawing(xml: Uint8Array, sheet: SheetBuilder): void {
  let [runs, style, isInText, isHidden] = [[] as Run[], {} as Omit<Run, "text">, false, false];
  // Alternate content repeats a control's label, or tells older programs what they cannot show.
  let isAlternate = false;

  scanXml(xml, {
    open(name, { hidden, strike = "noStrike", baseline = "" }) {
      isInText = name === "t" && !isHidden && !isAlternate;
      if (name === "AlternateContent") isAlternate = true;
      else if (name === "cNvPr") isHidden = isTrue(hidden);
      else if (name === "chart" && !isHidden) sheet.unread.add("a chart");
      else if (name === "oMath" && !isHidden) sheet.unread.add("a text box with an equation");
      else if (name === "br") runs.push({ text: " " });
      else if (name === "r") style = {};
      else if (name === "rPr")
        style = { isStruck: strike !== "noStrike", script: Number.parseInt(baseline, 10) > 0 ? "super" : undefined };
    },
    text: (text) => isInText && runs.push({ text, ...style }),
    close(name) {
      isInText = false;
      if (name === "AlternateContent") isAlternate = false;
      if (name !== "p") return;
      if (runs.some(({ text }) => text.trim() !== "")) sheet.textBoxes.push(runs);
      runs = [];
    },
  });
}
