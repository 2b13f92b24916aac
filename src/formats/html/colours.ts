// The colours that an element gives itself, by its `style` attribute or by the attributes that mail still uses.
import type { Element } from "domhandler";
import { BLACK, type Colour, WHITE } from "../content/colours.ts";
import type { Declarations } from "./page-styles.ts";

export interface Colours {
  text: Colour | "transparent";
  background: Colour;
}

const NAMED: Record<string, string> = { white: WHITE, black: BLACK };
const NO_BACKGROUND = /^(?:transparent|none|inherit|initial|unset)$/;

export function coloursOf({ name, attribs }: Element, style: Declarations, inherited: Colours): Colours {
  const text = style.get("color") ?? (name === "font" ? attribs.color : name === "a" ? "link" : undefined);
  const background = style.get("background-color") ?? style.get("background") ?? attribs.bgcolor ?? "none";

  // A picture may lie behind the text, or show through transparent letters.
  const isOverPicture =
    style.has("background-image") ||
    "background" in attribs ||
    /^(?:absolute|fixed|relative)$/.test(style.get("position") ?? "");
  const behind = NO_BACKGROUND.test(background) ? inherited.background : colourOf(background);
  const own = text === "transparent" ? text : text === undefined ? inherited.text : colourOf(text);
  return {
    text: style.has("text-shadow") ? undefined : own,
    background: isOverPicture ? undefined : behind,
  };
}

/** Undefined for any notation but `#fff`, `#ffffff`, `rgb(255, 255, 255)`, `white` and `black`. */
function colourOf(written: string): Colour {
  const lower = written.toLowerCase();
  if (Object.hasOwn(NAMED, lower)) return NAMED[lower];
  if (/^#[\da-f]{3}$/.test(lower)) return lower.slice(1).replace(/./g, "$&$&");

  const channels = /^rgb\((\d{1,3}),? ?(\d{1,3}),? ?(\d{1,3})\)$/.exec(lower)?.slice(1);
  return (
    channels?.map((channel) => Number(channel).toString(16).padStart(2, "0")).join("") ??
    /^#([\da-f]{6})$/.exec(lower)?.[1]
  );
}
