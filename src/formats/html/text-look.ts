import type { Element } from "domhandler";
import { blendsIn, WHITE } from "../content/colours.ts";
import type { Run } from "../content/content.ts";
import { type Colours, coloursOf } from "./colours.ts";
import type { Declarations } from "./page-styles.ts";

/** How text looks at some place in a page. An element inherits this, and may change it. */
export interface Look {
  run: Omit<Run, "text">;
  /** Text inside an invisible or sizeless element shows again if it sets its own visibility or size. */
  isInvisible: boolean;
  isSizeless: boolean;
  /** Undefined if a style sheet may change them. */
  colours?: Colours;
}

/** The look of the text at the top of a page's tree. */
export function startingLook(knowsColours: boolean): Look {
  const colours = knowsColours ? { text: undefined, background: WHITE } : undefined;
  return { run: {}, isInvisible: false, isSizeless: false, colours };
}

const ZERO = /^0(?:\.0*)?(?:[a-z]{2,3}|%)?(?:$|[\s/])/;
const RELATIVE_SIZE = /^[\d.]{1,10}(?:em|%)|^(?:inherit|smaller|larger)/;
const STYLED_TAGS = /^(?:s|del|strike|sup|sub|code|a|font)$/;

/** A page may hide these until its script has run. */
const WHOLE_PAGE = /^(?:html|body|main)$/;

const FAR_OFF_THE_PAGE = /^-(?:\d{4,}px|\d{3,}r?em)$/;

export const isShown = ({ isInvisible, isSizeless, colours }: Look): boolean =>
  !isInvisible && !isSizeless && !(colours && isCamouflaged(colours));

const isCamouflaged = ({ text, background }: Colours): boolean =>
  text === "transparent" ? background !== undefined : blendsIn(text, background);

/** Whether an element's style takes it off the page, with all that it holds. */
export function isRemoved({ name, attribs }: Element, style: Declarations): boolean {
  if (style.size === 0 || WHOLE_PAGE.test(name) || attribs.role === "tabpanel") return false;

  const hasNoRoom = ["height", "max-height", "width", "max-width"].some((each) => ZERO.test(style.get(each) ?? ""));
  const isClipped = style.get("overflow") === "hidden" || style.get("opacity") === "0";
  const isOffThePage =
    style.get("position") === "absolute" &&
    ["left", "top"].some((each) => FAR_OFF_THE_PAGE.test(style.get(each) ?? ""));
  return isOffThePage || style.get("display") === "none" || style.get("mso-hide") === "all" || (hasNoRoom && isClipped);
}

export function lookOf(element: Element, style: Declarations, inherited: Look): Look {
  const { name, attribs } = element;
  if (style.size === 0 && !STYLED_TAGS.test(name) && !attribs.bgcolor && !attribs.background) return inherited;
  const run = { ...inherited.run };

  const decoration = style.get("text-decoration-line") ?? style.get("text-decoration");
  if (name === "del" || (decoration?.includes("line-through") ?? (name === "s" || name === "strike")))
    run.isStruck = true;

  const alignment = style.get("vertical-align");
  if (name === "sup" || alignment === "super") run.script = "super";
  if (name === "sub" || alignment === "sub") run.script = "sub";
  if (name === "code") run.isCode = true;
  if (name === "a" && attribs.href !== undefined) run.href = attribs.href;

  const visibility = WHOLE_PAGE.test(name) ? undefined : style.get("visibility");
  const size = style.get("font-size") ?? style.get("font");
  return {
    run,
    colours: inherited.colours && coloursOf(element, style, inherited.colours),
    isInvisible:
      visibility === "visible" ? false : /^(?:hidden|collapse)$/.test(visibility ?? "") || inherited.isInvisible,
    isSizeless:
      size === undefined ? inherited.isSizeless : ZERO.test(size) || (inherited.isSizeless && RELATIVE_SIZE.test(size)),
  };
}
