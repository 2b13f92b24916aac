// How a run looks. Its own properties come first, then its character style, its paragraph's style and the defaults.
import type { Element } from "../../archive/xml.ts";
import { BLACK, blendsIn, type Colour, WHITE } from "../../content/colours.ts";
import type { Run } from "../../content/content.ts";
import { integerAt, isOn, propertiesOf, valueAt } from "./properties.ts";
import type { Style, Styles } from "./styles.ts";

export interface RunFormat extends Pick<Run, "isStruck" | "script"> {
  isHidden: boolean;
  /** The text has the colour of its background. Pictures and text boxes in the run still show. */
  isCamouflaged: boolean;
  /** Whether such text is black, as where a black highlighter has been drawn over it. */
  isBlack: boolean;
  /** The script that a short run is in, because it is raised or lowered by hand. */
  shift?: Run["script"];
  font?: string;
}

/** In half points. A smaller shift only aligns text. */
const MIN_SHIFT = 4;

/** With these, text shows even in the colour of its background. */
const EDGE_EFFECTS = ["w:outline", "w:shadow", "w:emboss", "w:imprint", "w14:textOutline", "w14:textFill"];

export function runFormatOf(written: Element | undefined, styles: Styles, paragraph: Style, behind: Colour): RunFormat {
  const own = propertiesOf(written);
  const character = styles.get(valueAt(own.get("w:rStyle")));
  const layers = [own, character.run, paragraph.run, styles.runDefaults];
  const get = (name: string): Element | undefined => layers.find((layer) => layer.has(name))?.get(name);

  // Where both styles turn such a property on, they cancel out (ECMA-376 part 1, 17.7.3).
  const toggle = (name: string): boolean =>
    own.has(name)
      ? isOn(own.get(name))
      : isOn(styles.runDefaults.get(name)) || isOn(character.run.get(name)) !== isOn(paragraph.run.get(name));

  const alignment = valueAt(get("w:vertAlign"));
  const position = integerAt(get("w:position")) ?? 0;
  return {
    isHidden: toggle("w:vanish") || own.has("w:del"),
    isCamouflaged: isCamouflaged(get, behind),
    isBlack: valueAt(get("w:highlight")) === "black" || blendsIn(valueAt(get("w:color")), BLACK),
    isStruck: toggle("w:strike") || isOn(get("w:dstrike")) || undefined,
    script: alignment === "superscript" ? "super" : alignment === "subscript" ? "sub" : undefined,
    shift: Math.abs(position) < MIN_SHIFT ? undefined : position > 0 ? "super" : "sub",
    font: layers.map((layer) => fontOf(layer.get("w:rFonts"))).find(Boolean),
  };
}

export function fontOf(fonts: Element | undefined): string | undefined {
  return fonts && (fonts.attribs["w:asciiTheme"] ?? fonts.attribs["w:ascii"] ?? fonts.attribs["w:hAnsi"]);
}

/** The colour that a `w:shd` puts behind text. A pattern has no one colour. */
export function shadedWith(shading: Element | undefined, behind: Colour): Colour {
  const { "w:val": pattern = "clear", "w:fill": fill = "auto", "w:themeFill": theme } = shading?.attribs ?? {};
  if (pattern === "nil") return behind;
  if (pattern !== "clear") return undefined;
  return fill !== "auto" ? fill : theme ? undefined : behind;
}

function isCamouflaged(get: (name: string) => Element | undefined, behind: Colour): boolean {
  const written = valueAt(get("w:color"));
  const colour = written === "auto" ? undefined : written;
  const highlight = valueAt(get("w:highlight")) ?? "none";

  // Automatic text turns white on dark shading, but stays black under a black highlighter.
  if (highlight === "black") return blendsIn(colour ?? BLACK, BLACK);
  const background =
    highlight === "none" ? shadedWith(get("w:shd"), behind) : highlight === "white" ? WHITE : undefined;
  return blendsIn(colour, background) && !EDGE_EFFECTS.some((name) => isOn(get(name)));
}
