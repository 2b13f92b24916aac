// Reads what a paragraph holds. Deleted text is in `w:del` and `w:moveFrom` elements, which nothing here opens.
import { childOf, type Element, textIn } from "../../archive/xml.ts";
import type { Run } from "../../content/content.ts";
import { commentLabel } from "../../content/inlines.ts";
import { equationText } from "../../office/equations.ts";
import { type FieldMeaning, hrefOf, meaningOf } from "../field-codes.ts";
import { noteMark, noteOf } from "../notes.ts";
import type { OpenParagraph } from "../open-paragraph.ts";
import { shownIn } from "../symbols.ts";
import type { NoteKind } from "./note-parts.ts";
import type { OpenFields } from "./open-fields.ts";
import { isTrue } from "./properties.ts";
import { readDrawing } from "./read-drawing.ts";
import { type RunFormat, runFormatOf } from "./run-format.ts";
import { contentsOf, type Scope } from "./scope.ts";
import type { Style } from "./styles.ts";

/** Where runs are written, and the style of their paragraph. */
export interface RunTarget {
  paragraph: OpenParagraph;
  fields: OpenFields;
  style: Style;
}

const CHARACTERS = new Map([
  ["w:tab", "\t"],
  ["w:ptab", " "],
  ["w:br", "\n"],
  ["w:cr", "\n"],
  ["w:noBreakHyphen", "-"],
]);
const REFERENCES = new Map<string, NoteKind>([
  ["w:footnoteReference", "footnote"],
  ["w:endnoteReference", "endnote"],
  ["w:commentReference", "comment"],
]);
const DRAWINGS = new Set(["w:drawing", "w:pict", "w:object"]);

/** A longer run that is raised or lowered by hand is only being aligned. */
const MAX_SHIFTED_LENGTH = 4;

export function readRuns(parent: Element | undefined, outer: Scope, target: RunTarget): void {
  for (const [child, scope] of contentsOf(parent, outer)) {
    if (child.name === "w:r") readRun(child, scope, target);
    else if (child.name === "w:bookmarkStart") target.paragraph.bookmark(child.attribs["w:name"] ?? "");
    else if (child.name === "w:hyperlink") readRuns(child, { ...scope, href: linkOf(child, scope) }, target);
    else if (child.name === "w:fldSimple") readSimpleField(child, scope, target);
    else if (child.name === "m:oMath" || child.name === "m:oMathPara") readEquation(child, scope, target);
    else if (child.name === "w:subDoc") target.paragraph.attach([{ kind: "unread", what: "a linked subdocument" }]);
  }
}

function linkOf({ attribs }: Element, { part }: Scope): string | undefined {
  return hrefOf(part.addressOf(attribs["r:id"]), attribs["w:anchor"]);
}

function readSimpleField(field: Element, scope: Scope, target: RunTarget): void {
  const meaning = meaningOf(field.attribs["w:instr"] ?? "", scope.isInMargin === true);
  if (!target.fields.isMuted) showField(meaning, undefined, target);
  if (!meaning.shown) readRuns(field, { ...scope, href: meaning.href ?? scope.href }, target);
}

function showField({ shown = [], unread }: FieldMeaning, isStruck: boolean | undefined, target: RunTarget): void {
  for (const inline of shown) target.paragraph.add("text" in inline ? { ...inline, isStruck } : inline);
  if (unread) target.paragraph.attach([unread]);
}

/** An equation is hidden or struck as a whole, by the format of its first run. */
export function readEquation(equation: Element, scope: Scope, { paragraph, style }: RunTarget): void {
  const properties = childOf(firstRunOf(equation), "w:rPr");
  const { isHidden, isCamouflaged, isStruck } = runFormatOf(properties, scope.styles, style, scope.background);
  if (!isHidden && !isCamouflaged && !scope.isPrompt) paragraph.add({ text: equationText(equation), isStruck });
}

function firstRunOf(element: Element): Element | undefined {
  for (const child of element.children) {
    const found = "attribs" in child ? (child.name === "m:r" ? child : firstRunOf(child)) : undefined;
    if (found) return found;
  }
  return undefined;
}

function readRun(run: Element, scope: Scope, target: RunTarget): void {
  const { paragraph, fields, style } = target;
  const format = runFormatOf(childOf(run, "w:rPr"), scope.styles, style, scope.background);
  const isShown = !format.isHidden && !scope.isPrompt;

  for (const [child] of contentsOf(run, scope)) {
    const { name } = child;
    if (name === "w:fldChar") {
      const meaning = fields.mark(child, scope.isInMargin === true);
      if (meaning && isShown) showField(meaning, format.isStruck, target);
    } else if (name === "w:instrText") fields.addCode(textIn(child));
    // Older versions of Word mark a comment's reference as hidden, and still show the comment.
    else if (name === "w:commentReference") readNote(child, scope, format, paragraph);
    else if (!isShown || fields.isMuted) continue;
    else if (REFERENCES.has(name)) readNote(child, scope, format, paragraph);
    else if (DRAWINGS.has(name)) paragraph.attach(readDrawing(child, scope));
    else if (name === "w:ruby") readRuns(childOf(child, "w:rubyBase"), scope, target);
    else writeText(textOf(child, format), format, scope, target);
  }
}

function textOf(element: Element, { font }: RunFormat): string {
  if (element.name === "w:t") return shownIn(font, textIn(element).replace(/[\r\n]/g, " ")).replaceAll("\u00AD", "");
  if (element.name !== "w:sym") return CHARACTERS.get(element.name) ?? "";

  const code = Number.parseInt(element.attribs["w:char"] ?? "", 16);
  return code > 0 ? shownIn(element.attribs["w:font"], String.fromCharCode(code)) : "";
}

function writeText(text: string, format: RunFormat, { box, href }: Scope, { paragraph, fields }: RunTarget): void {
  if (text === "") return;
  if (format.isCamouflaged) return void paragraph.conceal(format.isBlack);
  if (box && !box.isWritten && !format.isStruck) {
    box.isWritten = true;
    return void paragraph.add({ isTicked: box.isTicked });
  }

  const script: Run["script"] = format.script ?? (text.length <= MAX_SHIFTED_LENGTH ? format.shift : undefined);
  paragraph.write({ text, isStruck: format.isStruck, script, href: fields.href ?? href });
}

function readNote(reference: Element, scope: Scope, { isStruck }: RunFormat, paragraph: OpenParagraph): void {
  const kind = REFERENCES.get(reference.name)!;
  const note = scope.notes.take(kind, reference.attribs["w:id"]);
  if (!note) return;

  let label = commentLabel(note.element.attribs["w:author"]);
  if (kind !== "comment") {
    const number = isTrue(reference.attribs["w:customMarkFollows"]) ? "" : scope.notes.nextNumber(kind);
    if (number) paragraph.add({ ...noteMark(number), isStruck });
    label = `${kind === "footnote" ? "Footnote" : "Endnote"} ${number}`.trim();
  }

  const within: Scope = {
    ...scope,
    part: note.part,
    background: scope.page,
    href: undefined,
    box: undefined,
    isPrompt: false,
  };
  paragraph.attach(noteOf(label, scope.readBlocks(note.element, within)));
}
