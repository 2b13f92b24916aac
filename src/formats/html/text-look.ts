import type { Element } from "domhandler";
import type { Run } from "../content/content.ts";
import type { Declarations } from "./page-styles.ts";

/** How text looks at some place in a page. An element inherits this, and may change it. */
export interface Look {
  run: Omit<Run, "text">;
  /** Text inside an invisible or sizeless element shows again if it sets its own visibility or size. */
  isInvisible: boolean;
  isSizeless: boolean;
}

export const PLAIN_LOOK: Look = { run: {}, isInvisible: false, isSizeless: false };

const ZERO = /^0(?:\.0*)?(?:[a-z]{2,3}|%)?(?:$|[\s/])/;
const RELATIVE_SIZE = /^[\d.]{1,10}(?:em|%)|^(?:inherit|smaller|larger)/;
const STYLED_TAGS = /^(?:s|del|strike|sup|sub|code|a)$/;

/** A page may hide these until its script has run. */
const WHOLE_PAGE = /^(?:html|body|main)$/;

export const isShown = ({ isInvisible, isSizeless }: Look): boolean => !isInvisible && !isSizeless;

/** Whether an element's style takes it off the page, with all that it holds. */
export function isRemoved({ name, attribs }: Element, style: Declarations): boolean {
  if (style.size === 0 || WHOLE_PAGE.test(name) || attribs.role === "tabpanel") return false;

  const hasNoRoom = ["height", "max-height", "width", "max-width"].some((each) => ZERO.test(style.get(each) ?? ""));
  const isClipped = style.get("overflow") === "hidden" || style.get("opacity") === "0";
  return style.get("display") === "none" || style.get("mso-hide") === "all" || (hasNoRoom && isClipped);
}

export function lookOf({ name, attribs }: Element, style: Declarations, inherited: Look): Look {
  if (style.size === 0 && !STYLED_TAGS.test(name)) return inherited;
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
    isInvisible:
      visibility === "visible" ? false : /^(?:hidden|collapse)$/.test(visibility ?? "") || inherited.isInvisible,
    isSizeless:
      size === undefined ? inherited.isSizeless : ZERO.test(size) || (inherited.isSizeless && RELATIVE_SIZE.test(size)),
  };
}
