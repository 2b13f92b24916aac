// Walks an RTF file's groups. Most only change the format for a while. A destination, such as `{\footnote …}`, sends
// its text somewhere else, and has a reader here.

import type { Colour } from "../../content/colours.ts";
import { type Inline, type Part, plain } from "../../content/content.ts";
import { commentLabel } from "../../content/inlines.ts";
import { type FieldMeaning, meaningOf, unreadObject } from "../field-codes.ts";
import { noteMark, noteOf } from "../notes.ts";
import { rtfEquationText } from "./equations.ts";
import { applyFormat, type Format } from "./format.ts";
import { type HeaderTables, isIgnorable } from "./header-tables.ts";
import {
  type Control,
  childGroup,
  destinationOf,
  type Group,
  groupsIn,
  isControl,
  isGroup,
  valueIn,
} from "./parse-rtf.ts";
import { type RtfFile, Story, tableDepthOf } from "./story.ts";

type DestinationReader = (group: Group, story: Story, format: Format) => void;

const CHARACTERS = new Map(
  Object.entries({
    line: "\n",
    page: "\n",
    column: "\n",
    tab: "\t",
    emspace: " ",
    enspace: " ",
    qmspace: " ",
    "~": " ",
    _: "-",
    emdash: "—",
    endash: "–",
    bullet: "•",
    lquote: "‘",
    rquote: "’",
    ldblquote: "“",
    rdblquote: "”",
    zwj: "\u200D",
    zwnj: "\u200C",
  }),
);

/** These hold no text of the page, or a second copy of it for older programs. */
const PASSED_OVER = new Set(
  (
    "fonttbl colortbl stylesheet info listtable listoverridetable revtbl filetbl pn xe tc tcn nonshppict shprslt " +
    "nonesttables ftnsep ftnsepc ftncn aftnsep aftnsepc aftncn"
  ).split(" "),
);

/** The parts of the body, or of a group that is a text of its own. */
export function readStory(group: Group, file: RtfFile, page: Colour, isInMargin = false): Part[] {
  const story = new Story(file, page, isInMargin);
  return story.finish(readTokens(group, story, { character: {}, paragraph: {} }));
}

/** Reads a group's content, and gives the format at its end. */
function readTokens(group: Group | undefined, story: Story, outer: Format): Format {
  const format = { ...outer };
  for (const token of group ?? []) {
    if (isGroup(token)) readGroup(token, story, format);
    else if (isControl(token)) readControl(token, story, format);
    else story.write(story.file.tables.decode(token, fontOf(format, story)), format);
  }
  return format;
}

const fontOf = ({ character }: Format, { file }: Story): number => character.font ?? file.tables.defaultFont;

function readGroup(group: Group, story: Story, format: Format): void {
  // TextEdit wraps a picture's name, and a character that stands for it, in one more group.
  if (isGroup(group[0]) && destinationOf(group[0]) === "NeXTGraphic") return;

  const destination = destinationOf(group) ?? "";
  const reader = DESTINATIONS.get(destination);
  if (reader) reader(group, story, format);
  else if (/^(?:head|foot)er[lrf]?$/.test(destination)) readMargin(group, destination, story);
  else if (!isIgnorable(group) && !PASSED_OVER.has(destination)) readTokens(group, story, format);
}

function readControl(control: Control, story: Story, format: Format): void {
  const { name, value = 0 } = control;
  if (CHARACTERS.has(name)) story.write(CHARACTERS.get(name)!, format);
  else if (name === "u")
    story.write(story.file.tables.character(value, fontOf(format, story)).replace("\u2028", "\n"), format);
  else if (name === "par" || name === "sect" || name === "\n" || name === "\r") {
    // A paragraph whose end was deleted runs on into the next.
    if (format.character.isDeleted) story.listText = undefined;
    else story.endParagraph(format);
  } else if (name === "cell") story.endCell(format, 1);
  else if (name === "nestcell") story.endCell(format, Math.max(2, tableDepthOf(format)));
  else if (name === "row") story.tables.endRow(false);
  else if (name === "chftn") story.hasNoteMark = true;
  else {
    applyFormat(format, control);
    story.tables.define(control, false);
  }
}

/** Makes a reader pass over a group that is hidden or deleted. */
function ifShown(reader: DestinationReader): DestinationReader {
  return (group, story, format) => {
    if (!format.character.isHidden && !format.character.isDeleted) reader(group, story, format);
  };
}

const DESTINATIONS = new Map<string, DestinationReader>(
  Object.entries({
    listtext: readListText,
    pntext: readListText,
    field: readField,
    footnote: ifShown(readFootnote),
    annotation: readComment,
    atnauthor: (group, story) => {
      story.author = story.file.tables.textOf(group);
    },
    bkmkstart: (group, story) => story.paragraph.bookmark(story.file.tables.textOf(group)),
    nesttableprops: readNestedRow,
    upr: (group, story, format) => void readTokens(childGroup(group, "ud"), story, format),
    mmath: ifShown((group, { paragraph, file }, { character }) =>
      paragraph.add({ text: rtfEquationText(group, file.tables), isStruck: character.isStruck }),
    ),
    object: ifShown((group, { paragraph, file }) =>
      paragraph.attach([unreadObject(file.tables.textOf(childGroup(group, "objclass")))]),
    ),
    ...Object.fromEntries(["shp", "shpgrp", "shppict", "pict", "do"].map((name) => [name, ifShown(readShape)])),
  } satisfies Record<string, DestinationReader>),
);

function readListText(group: Group, story: Story, format: Format): void {
  story.listText = story.file.tables.textOf(group, fontOf(format, story));
}

function readNestedRow(group: Group, story: Story): void {
  for (const control of group.filter(isControl)) story.tables.define(control, true);
  story.tables.endRow(true);
}

function readField(group: Group, story: Story, format: Format): void {
  const { tables } = story.file;
  const code = childGroup(group, "fldinst");
  const value = formValueOf(groupsIn(code, "formfield")[0], tables);
  const meaning: FieldMeaning = value ? { shown: value } : meaningOf(tables.textOf(code), story.isInMargin);
  const { shown } = meaning;
  if (!shown) readTokens(childGroup(group, "fldrslt"), story, { ...format, href: meaning.href ?? format.href });

  const { isHidden, isDeleted, isStruck } = format.character;
  if (isHidden || isDeleted) return;
  for (const inline of shown ?? []) story.paragraph.add("text" in inline ? { ...inline, isStruck } : inline);
  if (meaning.unread) story.paragraph.attach([meaning.unread]);
}

/** The result that means "the default". */
const NO_RESULT = 25;

function formValueOf(field: Group | undefined, tables: HeaderTables): Inline[] | undefined {
  const form = field?.flatMap((token) => (isGroup(token) && !isIgnorable(token) ? token : [token]));
  const [type, result = NO_RESULT] = [valueIn(form, "fftype"), valueIn(form, "ffres")];
  const chosen = result === NO_RESULT ? (valueIn(form, "ffdefres") ?? 0) : result;
  if (type === 1) return [{ isTicked: chosen === 1 }];
  return type === 2 ? plain(tables.textOf(groupsIn(form, "ffl")[chosen])) : undefined;
}

function readFootnote(group: Group, story: Story, { character: { isStruck } }: Format): void {
  const { file, paragraph } = story;
  const kind = valueIn(group, "ftnalt") ? "Endnote" : "Footnote";
  const number = story.hasNoteMark ? file.nextNumber(kind) : "";
  story.hasNoteMark = false;

  if (number) paragraph.add({ ...noteMark(number), isStruck });
  paragraph.attach(noteOf(`${kind} ${number}`.trim(), readStory(group, file, file.page)));
}

function readComment(group: Group, story: Story, { character }: Format): void {
  if (!character.isDeleted)
    story.paragraph.attach(noteOf(commentLabel(story.author), readStory(group, story.file, undefined)));
  story.author = undefined;
}

function readMargin(group: Group, destination: string, { file }: Story): void {
  if (file.showsMargin(destination))
    file.margins.add(destination.startsWith("h") ? "Header" : "Footer", readStory(group, file, file.page, true));
}

/** Reads the text boxes and descriptions in a shape or a picture. */
function readShape(group: Group, story: Story): void {
  const { file, paragraph, isInMargin } = story;
  const destination = destinationOf(group);
  if (destination === "shptxt" || destination === "dptxbxtext")
    paragraph.attach(readStory(group, file, undefined, isInMargin));
  else if (destination === "sp") {
    const name = file.tables.textOf(childGroup(group, "sn")).trim();
    const label =
      name === "wzDescription" ? "Picture" : name !== "gtextUNICODE" ? "" : isInMargin ? "Watermark" : "WordArt";
    if (label) paragraph.attach([{ kind: "note", label, inlines: plain(file.tables.textOf(childGroup(group, "sv"))) }]);
  } else if (destination !== "shprslt") for (const child of group.filter(isGroup)) readShape(child, story);
}
