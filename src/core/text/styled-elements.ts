// Finds the HTML elements of a note that are hidden or struck out by their attributes.

const NAMES = "span|div|p|font|a|b|i|u|em|strong|mark|small|sup|sub|li|ul|ol|td|th|tr|table|h[1-6]|section|details";

/** A pattern for an opening tag that may hide its element. */
export const STYLED_TAG = String.raw`<(?<styled>${NAMES})(?<attributes>\s(?=[^<>]{0,600}?(?:hidden|style))[^<>]{1,600})>`;

const STYLE = /\sstyle\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))/i;
const HIDING_STYLE =
  /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|(?:font-size|opacity)\s*:\s*0(?:px|pt|r?em|%)?\s*(?:$|[;!]))/i;
const STRIKING_STYLE = /text-decoration(?:-line)?\s*:[^;]*line-through/i;

/** What an element's attributes make of its text. Hidden text counts as a comment. */
export function effectOf(attributes: string): "comment" | "struck" | undefined {
  const style = STYLE.exec(attributes)?.slice(1).join("") ?? "";
  const names = attributes.replace(/"[^"]*"|'[^']*'/g, "");

  if (HIDING_STYLE.test(style) || /\shidden(?![\w-])/i.test(names)) return "comment";
  return STRIKING_STYLE.test(style) ? "struck" : undefined;
}

/** Returns a function that gives the end of the element that opens at an offset. Elements of one name may nest. */
export function elementEndFinder(text: string): (start: number) => number | undefined {
  let ends: Map<number, number> | undefined;
  return (start) => {
    ends ??= pairTags(text);
    return ends.get(start);
  };
}

function pairTags(text: string): Map<number, number> {
  const ends = new Map<number, number>();
  const openByName = new Map<string, number[]>();

  for (const match of text.matchAll(new RegExp(String.raw`<(/?)(${NAMES})(?:\s[^<>]{0,600})?(?<!/)>`, "gi"))) {
    const name = match[2]!.toLowerCase();
    const open = openByName.get(name) ?? [];
    openByName.set(name, open);

    if (!match[1]) open.push(match.index);
    else if (open.length > 0) ends.set(open.pop()!, match.index + match[0].length);
  }
  return ends;
}
