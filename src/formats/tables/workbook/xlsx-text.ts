import type { Run } from "../../content/content.ts";
import { type Attributes, scanXml, type XmlVisitor } from "./scan-xml.ts";

export interface Font extends Pick<Run, "isStruck" | "script"> {
  isBold?: boolean;
}

/** A string, or its runs. A run without a font of its own has the cell's. */
export type RichText = string | { text: string; font?: Font }[];

const SCRIPTS: Record<string, Run["script"]> = { superscript: "super", subscript: "sub" };

/** Notes in `font` what one of its child elements says. */
export function readFontProperty(font: Font, name: string, { val }: Attributes): void {
  const isOn = val !== "0" && val !== "false";
  if (name === "strike") font.isStruck = isOn;
  else if (name === "b") font.isBold = isOn;
  else if (name === "vertAlign") font.script = SCRIPTS[val ?? ""];
}

/** Reads the content of a shared string, an inline string or a comment. */
export class RichTextReader implements XmlVisitor {
  #runs: { text: string; font?: Font }[] = [];
  #font: Font | undefined;
  #isInText = false;
  /** A phonetic guide repeats the text in another script. */
  #isInGuide = false;

  open(name: string, attributes: Attributes): void {
    if (name === "t" && !this.#isInGuide) {
      this.#isInText = true;
      this.#runs.push({ text: "", font: this.#font });
    } else if (name === "rPh") this.#isInGuide = true;
    else if (name === "rPr") this.#font = {};
    else if (this.#font) readFontProperty(this.#font, name, attributes);
  }

  text(text: string): void {
    if (this.#isInText) this.#runs.at(-1)!.text += text;
  }

  close(name: string): void {
    if (name === "t") this.#isInText = false;
    else if (name === "rPh") this.#isInGuide = false;
    else if (name === "r") this.#font = undefined;
  }

  /** The text that was read since the last call. */
  take(): RichText {
    const runs = this.#runs;
    this.#runs = [];
    if (runs.length === 1 && !runs[0]!.font) return unescaped(runs[0]!.text);
    return runs.map(({ text, font }) => ({ text: unescaped(text), font }));
  }
}

/** Excel writes a character that XML forbids as `_x000D_`. */
export const unescaped = (text: string): string =>
  text.includes("_x")
    ? text.replace(/_x([\dA-F]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    : text;

export function runsOf(text: RichText, cellFont: Font = {}): Run[] {
  const runs = typeof text === "string" ? [{ text, font: undefined }] : text;
  return runs.map(({ text, font: { isStruck, script } = cellFont }) => ({ text, isStruck, script }));
}

export function readSharedStrings(xml: Uint8Array | undefined): RichText[] {
  const [strings, reader] = [[] as RichText[], new RichTextReader()];
  scanXml(xml, {
    open: (name, attributes) => reader.open(name, attributes),
    text: (text) => reader.text(text),
    close: (name) => (name === "si" ? strings.push(reader.take()) : reader.close(name)),
  });
  return strings;
}
