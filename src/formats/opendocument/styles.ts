import { childOf, childrenOf, type Element } from "../archive/xml.ts";
import { BLACK, blendsIn, type Colour } from "../content/colours.ts";
import type { Run } from "../content/content.ts";

/** How text looks. A field that is absent is taken from the text around it. */
export interface Look extends Omit<Run, "text"> {
  isHidden?: boolean;
  colour?: Colour;
  background?: Colour;
}

/** Whether text cannot be seen, because it is hidden or has the colour of what lies behind it. */
export const isUnseen = ({ isHidden, colour, background }: Look): boolean => isHidden || blendsIn(colour, background);

export const isBlackedOut = ({ isHidden, colour, background }: Look): boolean =>
  !isHidden && blendsIn(colour, background) && blendsIn(colour, BLACK);

/** Bounds inheritance, which a damaged file may make circular. */
const MAX_ANCESTORS = 30;

/** The styles that one part of a file can use: the named ones, and its own automatic ones. */
export class Styles {
  readonly outline: Element | undefined;
  readonly #byName = new Map<string, Element>();
  readonly #looks = new Map<string, Look>();

  constructor(shared: Element | undefined, own: Element | undefined) {
    const named = childOf(shared, "office:styles");
    this.outline = childOf(named, "text:outline-style");

    for (const style of [...childrenOf(named), ...childrenOf(childOf(own, "office:automatic-styles"))])
      this.#byName.set(`${style.attribs["style:family"] ?? style.name} ${style.attribs["style:name"]}`, style);
  }

  /** A style of a family, such as `paragraph`, or one with no family by its element's name, such as `text:list-style`. */
  find(family: string, name: string | undefined): Element | undefined {
    return name === undefined ? undefined : this.#byName.get(`${family} ${name}`);
  }

  /** A style and its ancestors, nearest first. */
  lineageOf(family: string, name: string | undefined): Element[] {
    const lineage: Element[] = [];
    let style = this.find(family, name);
    while (style && lineage.push(style) < MAX_ANCESTORS)
      style = this.find(family, style.attribs["style:parent-style-name"]);
    return lineage;
  }

  /** An attribute of a style or of its properties, with inheritance. */
  property(family: string, name: string | undefined, attribute: string): string | undefined {
    return this.lineageOf(family, name)
      .flatMap((style) => [style, ...childrenOf(style)])
      .find(({ attribs }) => attribute in attribs)?.attribs[attribute];
  }

  lookOf(family: string, name: string | undefined): Look {
    const key = `${family} ${name}`;
    if (!this.#looks.has(key)) this.#looks.set(key, this.#resolveLook(family, name));
    return this.#looks.get(key)!;
  }

  #resolveLook(family: string, name: string | undefined): Look {
    const look: Look = {};
    for (const style of this.lineageOf(family, name).reverse()) {
      const properties = childOf(style, "style:text-properties")?.attribs ?? {};
      const strike = properties["style:text-line-through-style"] ?? properties["style:text-line-through-type"];
      const [display, position] = [properties["text:display"], properties["style:text-position"]];

      if (strike) look.isStruck = strike !== "none" && properties["style:text-line-through-type"] !== "none";
      if (display) look.isHidden = display === "none";
      if (position) look.script = scriptOf(position);
      if (properties["fo:color"]) look.colour = colourOf(properties["fo:color"]);
      if (properties["style:use-window-font-color"] === "true") look.colour = undefined;
      if (childrenOf(style).some(isPainted)) look.background = backgroundOf(style);
      if (style.attribs["style:name"] === "Source_20_Text") look.isCode = true;
    }
    return look;
  }
}

const colourOf = (written: string | undefined): Colour => /^#([\da-f]{6})$/i.exec(written ?? "")?.[1];

/** Whether a style's properties put a colour, a gradient or a picture behind the text. */
export function isPainted(properties: Element): boolean {
  const { "fo:background-color": colour = "transparent", "draw:fill": fill = "none" } = properties.attribs;
  const picture = childOf(properties, "style:background-image");
  return colour !== "transparent" || fill !== "none" || Object.keys(picture?.attribs ?? {}).length > 0;
}

/** The text's own highlight is listed last, and lies on top. A gradient or a picture has no one colour. */
const backgroundOf = (style: Element): Colour =>
  colourOf(childrenOf(style).findLast(isPainted)?.attribs["fo:background-color"]);

/** A position is `super 58%`, `sub`, or a height and a size, such as `-25% 58%`. */
function scriptOf(position: string): Run["script"] {
  const height = Number.parseFloat(position);
  if (position.startsWith("super") || height > 0) return "super";
  return position.startsWith("sub") || height < 0 ? "sub" : undefined;
}
