// ENML, the text of an Evernote note, is XHTML with a few elements and styles of its own.
import { type Element, isTag } from "domhandler";
import type { Part } from "../content/content.ts";
import { partsOfHtml } from "../html/html-parts.ts";
import { textIn } from "../html/main-content.ts";
import { elementsIn, parseHtml } from "../html/parse.ts";
import { checkBoxAttributes, prependCheckBox, rewrite } from "./edit-html.ts";

const ENCRYPTED = "encrypted text";
const ENCRYPTED_MARK = `[${ENCRYPTED}]`;

/** The start of the `href` of a link to another note, and to an attachment. Its title or name follows. */
export const [NOTE_LINK, ATTACHMENT_LINK] = ["evernote-note:", "evernote-file:"];

/** The parts of a note. `attachments` has each attachment's name, by the MD5 hash that stands for it in the text. */
export function partsOfEnml(enml: string, attachments: ReadonlyMap<string, string>): Part[] {
  const page = parseHtml(enml);
  const elements = elementsIn(page);
  const encryptedCount = elements.filter(({ name }) => name === "en-crypt").length;
  for (const element of elements) asHtml(element, attachments);

  const isMark = (part: Part) =>
    "inlines" in part && part.inlines.some((inline) => "text" in inline && inline.text === ENCRYPTED_MARK);
  const unread: Part = { kind: "unread", what: ENCRYPTED };
  const parts = partsOfHtml(page).map((part) => (part.kind === "paragraph" && isMark(part) ? unread : part));

  // Encrypted text in a table or a list keeps its mark there, and is reported at the end.
  return parts.filter((part) => part === unread).length < encryptedCount ? [...parts, unread] : parts;
}

function asHtml(element: Element, attachments: ReadonlyMap<string, string>): void {
  const { name, attribs, parent } = element;

  if (name === "en-todo") rewrite(element, "input", checkBoxAttributes(attribs.checked === "true"));
  else if (name === "en-crypt") rewrite(element, "div", {}, ENCRYPTED_MARK);
  else if (name === "en-media") asAttachmentLink(element, attachments.get(attribs.hash?.toLowerCase() ?? ""));
  // An export has no ids for its notes, so a link is followed by its words, which Evernote sets to the note's title.
  else if (name === "a" && isNoteLink(attribs.href ?? "")) rewrite(element, "a", { href: NOTE_LINK + textIn(element) });
  else if (hasFlag(element, "codeblock")) rewrite(element, "pre", {});
  // A group of tasks is a notice for older apps. The tasks themselves follow the note's text in the export.
  else if (hasFlag(element, "task-group")) rewrite(element, "div", {}, "");
  else if (name === "li" && parent && isTag(parent) && hasFlag(parent, "todo"))
    prependCheckBox(element.children.find(isDivision) ?? element, hasFlag(element, "checked"));
}

function asAttachmentLink(element: Element, name: string | undefined): void {
  rewrite(element, "a", name ? { href: ATTACHMENT_LINK + name } : {}, name ? ` ${name} ` : "");
}

const isDivision = (node: Element["children"][number]): node is Element => isTag(node) && node.name === "div";

const isNoteLink = (href: string): boolean =>
  /^(?:evernote:\/\/|https:\/\/(?:www\.evernote\.com\/shard\/\w+\/nl|share\.evernote\.com\/note)\/)/.test(href);

const hasFlag = ({ attribs }: Element, flag: string): boolean =>
  attribs.style?.replaceAll(" ", "").includes(`-en-${flag}:true`) ?? false;
