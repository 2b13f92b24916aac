// The tables at the top of an RTF file, to which its text refers by number: fonts, colours and styles.
import iconv from "iconv-lite";
import type { Colour } from "../../content/colours.ts";
import { headingLevelOf } from "../open-paragraph.ts";
import { shownIn } from "../symbols.ts";
import { childGroup, type Group, isControl, isGroup, type Token, valueIn } from "./parse-rtf.ts";

interface Font {
  name: string;
  encoding?: string;
}

/** The encoding of each `\fcharset`. The others use the file's own. */
const CHARSETS: Record<number, string> = {
  0: "cp1252",
  2: "latin1",
  77: "macintosh",
  78: "cp932",
  79: "cp949",
  80: "cp936",
  81: "cp950",
  85: "macgreek",
  86: "macturkish",
  88: "maccenteuro",
  89: "maccyrillic",
  128: "cp932",
  129: "cp949",
  134: "cp936",
  136: "cp950",
  161: "cp1253",
  162: "cp1254",
  163: "cp1258",
  177: "cp1255",
  178: "cp1256",
  186: "cp1257",
  204: "cp1251",
  222: "cp874",
  238: "cp1250",
  254: "cp437",
  255: "cp850",
};
const CODE_PAGES: Record<number, string> = { 10000: "macintosh", 65001: "utf8" };
const PLATFORMS = { mac: "macintosh", pc: "cp437", pca: "cp850" };

export class HeaderTables {
  readonly defaultFont: number;
  readonly colours: Colour[];
  /** For each paragraph style that is a heading's, its level. */
  readonly headingLevels = new Map<number, number | undefined>();
  readonly #fonts = new Map<number, Font>();
  readonly #encoding: string;

  constructor(root: Group) {
    const platform = Object.entries(PLATFORMS).find(([name]) => valueIn(root, name))?.[1];
    this.#encoding = encodingOf(valueIn(root, "ansicpg")) ?? platform ?? "cp1252";
    this.defaultFont = valueIn(root, "deff") ?? 0;
    this.colours = coloursOf(childGroup(root, "colortbl") ?? []);
    this.#readFonts(childGroup(root, "fonttbl") ?? []);

    for (const style of childGroup(root, "stylesheet")?.filter(isGroup) ?? []) {
      const [id, outline] = [valueIn(style, "s"), valueIn(style, "outlinelevel")];
      const named = headingLevelOf(
        this.textOf(style)
          .replace(/[;,].*/s, "")
          .trim(),
      );
      if (id !== undefined) this.headingLevels.set(id, outline === undefined ? named : headingLevelAt(outline));
    }
  }

  /** The text that some bytes show in a font. */
  decode(bytes: string, font: number | undefined): string {
    const { name, encoding } = this.#fonts.get(font ?? Number.NaN) ?? {};
    const symbols = shownIn(name, bytes);
    if (symbols !== bytes || !/[\x80-\xFF]/.test(bytes)) return symbols;
    return iconv.decode(
      Buffer.from(bytes, "latin1"),
      this.#encoding === "utf8" ? "utf8" : (encoding ?? this.#encoding),
    );
  }

  /** The character of a `\u`, whose value is signed. */
  character(value: number, font: number | undefined): string {
    const character = String.fromCharCode(value);
    return /[\uF020-\uF0FF]/.test(character)
      ? shownIn(this.#fonts.get(font ?? Number.NaN)?.name, character)
      : character;
  }

  /** All the text in a group that has no formatting of its own, such as a title or a field's code. */
  textOf(group: Group | undefined, outerFont?: number): string {
    let font = outerFont;
    const texts = (group ?? []).map((token) => {
      if (typeof token === "string") return this.decode(token, font);
      if (isGroup(token)) return isIgnorable(token) ? "" : this.textOf(token, font);
      if (token.name === "f") font = token.value;
      return token.name === "u" ? this.character(token.value ?? 0, font) : token.name === "tab" ? " " : "";
    });
    return texts.join("");
  }

  /** Word puts each font in a group of its own, and TextEdit does not. */
  #readFonts(table: Group): void {
    let font: Font = { name: "" };
    for (const token of table.flatMap((each): Token[] => (isGroup(each) && !isIgnorable(each) ? each : [each]))) {
      if (typeof token === "string")
        font.name = (font.name + token.slice(0, 60)).replace(/;.*/s, "").trim().slice(0, 60);
      else if (isGroup(token)) continue;
      else if (token.name === "fcharset") font.encoding = CHARSETS[token.value ?? 0];
      else if (token.name === "cpg") font.encoding ??= encodingOf(token.value);
      else if (token.name === "f") {
        font = { name: "" };
        this.#fonts.set(token.value ?? 0, font);
      }
    }
  }
}

/** A group that opens with `\*` is to be passed over by a program that does not know it. */
export const isIgnorable = ([first]: Group): boolean => isControl(first) && first.name === "*";

/** Outline levels count from 0, and 9 is body text. */
export const headingLevelAt = (outline: number): number => (outline >= 0 && outline < 9 ? outline + 1 : 0);

function encodingOf(codePage: number | undefined): string | undefined {
  const name = CODE_PAGES[codePage ?? 0] ?? `cp${codePage}`;
  return iconv.encodingExists(name) ? name : undefined;
}

/** Each colour ends in a semicolon, and one with no channels is the automatic colour. */
function coloursOf(table: Group): Colour[] {
  const colours: Colour[] = [];
  let entry: Group = [];
  for (const token of table) {
    if (typeof token !== "string") entry.push(token);
    else
      for (const _ of token.matchAll(/;/g)) {
        const hex = (name: string): string => ((valueIn(entry, name) ?? 0) & 0xff).toString(16).padStart(2, "0");
        colours.push(entry.length > 0 ? hex("red") + hex("green") + hex("blue") : undefined);
        entry = [];
      }
  }
  return colours;
}
