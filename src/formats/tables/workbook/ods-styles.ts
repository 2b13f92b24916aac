import type { Denomination } from "../../../core/text/values/currencies.ts";
import type { Run } from "../../content/content.ts";
import { currencyIn } from "./currency-formats.ts";
import type { Attributes } from "./scan-xml.ts";

/** What a style of a cell, a span of text or a sheet says. What it leaves open comes from its parent. */
export interface OdsStyle extends Pick<Run, "isStruck"> {
  script?: Run["script"] | "none";
  isBold?: boolean;
  isHidden?: boolean;
  /** The name of its number format. */
  format?: string;
  parent?: string;
}

const MAX_ANCESTORS = 20;

/** Collects the styles of `styles.xml` and `content.xml` as their tags go by. */
export class OdsStyles {
  readonly #own = new Map<string, OdsStyle>();
  readonly #resolved = new Map<string, OdsStyle>();
  readonly #currencies = new Map<string | undefined, Denomination>();
  #style: OdsStyle | undefined;
  #formatName: string | undefined;
  #symbol: { country: string; sign: string } | undefined;

  open(tag: string, attributes: Attributes): void {
    const { name = "", family, display } = attributes;
    if (tag === "style") {
      this.#style = { parent: attributes["parent-style-name"], format: attributes["data-style-name"] };
      for (const each of [name, attributes["display-name"] ?? name]) this.#own.set(`${family} ${each}`, this.#style);
    } else if (tag === "currency-style") this.#formatName = name;
    else if (tag === "currency-symbol") this.#symbol = { country: attributes.country ?? "", sign: "" };
    else if (!this.#style) return;
    else if (tag === "text-properties") Object.assign(this.#style, fontOf(attributes));
    else if (tag === "table-properties") this.#style.isHidden = display === "false";
  }

  text(text: string): void {
    if (this.#symbol) this.#symbol.sign += text;
  }

  close(tag: string): void {
    if (tag === "style") this.#style = undefined;
    if (this.#symbol?.sign) this.#currencies.set(this.#formatName, currencyIn(this.#symbol.sign, this.#symbol.country));
    this.#symbol = undefined;
  }

  /** A style with all that it inherits. */
  get(family: "table" | "table-cell" | "text", name: string | undefined): OdsStyle {
    const key = `${family} ${name}`;
    if (!this.#resolved.has(key)) {
      const line: OdsStyle[] = [];
      for (
        let style = this.#own.get(key);
        style && line.length < MAX_ANCESTORS;
        style = this.#own.get(`${family} ${style.parent}`)
      )
        line.unshift(style);
      const said = line.flatMap((style) => Object.entries(style)).filter(([, value]) => value !== undefined);
      this.#resolved.set(key, Object.fromEntries(said));
    }
    return this.#resolved.get(key)!;
  }

  currencyOf({ format }: OdsStyle): Denomination | undefined {
    return format === undefined ? undefined : this.#currencies.get(format);
  }
}

function fontOf(attributes: Attributes): OdsStyle {
  // In a cell's rich text, LibreOffice gives only the line's type.
  const line = attributes["text-line-through-style"] ?? attributes["text-line-through-type"];
  const { "text-position": position, "font-weight": weight } = attributes;
  const rise = position?.startsWith("super") ? 1 : position?.startsWith("sub") ? -1 : Number.parseFloat(position ?? "");
  return {
    isStruck: line === undefined ? undefined : line !== "none",
    script: position === undefined ? undefined : rise > 0 ? "super" : rise < 0 ? "sub" : "none",
    isBold: weight === undefined ? undefined : weight === "bold" || Number(weight) >= 600,
  };
}
