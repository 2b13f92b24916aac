// Parses the syntax of RTF 1.9.1 into a tree. Text stays as bytes, one a character, since its font decides its encoding:
//
//     {\b caf\'e9\u8364?}   ->   [{ name: "b" }, "caf\xE9", { name: "u", value: 8364 }]
import { BadFile } from "../../problems.ts";

export interface Control {
  name: string;
  value?: number;
}

export type Token = string | Control | Group;
export type Group = Token[];

export const isGroup = (token: Token | undefined): token is Group => Array.isArray(token);
export const isControl = (token: Token | undefined): token is Control => typeof token === "object" && !isGroup(token);

/** Bounds nesting, because the reader is recursive. */
const MAX_NESTING_DEPTH = 500;

const TOKEN = /\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([\da-fA-F]{2})|\\([\s\S]?)|[{}]|[^\\{}]+/y;

/** The text of these groups is a picture or an object in hexadecimal. */
const DATA_GROUPS = new Set(["pict", "objdata", "themedata", "datastore", "colorschememapping", "fontfile"]);

interface OpenGroup {
  tokens: Group;
  /** How many characters follow each `\u` as a substitute for older programs. */
  substitutes: number;
  isData: boolean;
}

export function parseRtf(source: string): { root: Group; isCutOff: boolean } {
  const open: OpenGroup[] = [{ tokens: [], substitutes: 1, isData: false }];
  let toSkip = 0;

  TOKEN.lastIndex = source.indexOf("{") + 1;
  for (let match = TOKEN.exec(source), isClosed = false; ; match = TOKEN.exec(source)) {
    if (!match) return { root: open[0]!.tokens, isCutOff: !isClosed };
    const [written, name, digits, hex, symbol] = match;
    const group = open.at(-1)!;

    if (written === "{" || written === "}") {
      toSkip = 0;
      if (written === "{") openGroup(open);
      else if (open.length > 1) open.pop();
      else isClosed = true;
    } else if (name === "bin") TOKEN.lastIndex += Math.max(0, Number(digits ?? 0));
    else if (name === "uc") group.substitutes = Number(digits ?? 1);
    else if (name || (symbol !== undefined && !"\\{}".includes(symbol))) {
      const control: Control = { name: name ?? symbol!, value: digits ? Number(digits) : undefined };
      // Some programs write no substitute, so a paragraph's end or a further `\u` is never taken for one.
      if (toSkip === 0 || !/^(?:[lr](?:dbl)?quote|e[mn]dash|bullet|[~_-])$/.test(control.name))
        group.tokens.push(control);
      toSkip = name === "u" ? group.substitutes : 0;
      group.isData ||= DATA_GROUPS.has(control.name);
    } else if (!group.isData) {
      const text = hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (symbol ?? written.replace(/[\r\n\0]/g, ""));
      addText(group.tokens, text.slice(Math.max(0, toSkip)));
      toSkip = Math.max(0, toSkip - text.length);
    }
  }
}

function openGroup(open: OpenGroup[]): void {
  if (open.length > MAX_NESTING_DEPTH)
    throw new BadFile(
      "too-large",
      `Its groups are nested over the limit of ${MAX_NESTING_DEPTH} deep. Save it again from its program.`,
    );

  const [parent, tokens]: [OpenGroup, Group] = [open.at(-1)!, []];
  parent.tokens.push(tokens);
  open.push({ tokens, substitutes: parent.substitutes, isData: false });
}

/** Neighbouring bytes are joined, since one character may be two of them. */
function addText(tokens: Group, text: string): void {
  if (typeof tokens.at(-1) === "string") tokens[tokens.length - 1] += text;
  else if (text !== "") tokens.push(text);
}

/** A group's first control word, which says what the group is for. */
export function destinationOf([first, second]: Group): string | undefined {
  const control = isControl(first) && first.name === "*" ? second : first;
  return isControl(control) ? control.name : undefined;
}

/** The groups with a destination, at any depth. A match is not searched for further matches. */
export function groupsIn(group: Group | undefined, destination: string): Group[] {
  return (group ?? [])
    .filter(isGroup)
    .flatMap((child) => (destinationOf(child) === destination ? [child] : groupsIn(child, destination)));
}

export function childGroup(group: Group | undefined, destination: string): Group | undefined {
  return group?.find((token): token is Group => isGroup(token) && destinationOf(token) === destination);
}

/** The value of one of a group's own control words. A word with no value gives 1. */
export function valueIn(group: Group | undefined, name: string): number | undefined {
  const control = group?.find((token): token is Control => isControl(token) && token.name === name);
  return control && (control.value ?? 1);
}
