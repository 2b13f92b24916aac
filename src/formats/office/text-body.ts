// Reads the paragraphs of a shape, a cell or a comment (DrawingML's `txBody`).
import { childOf, childrenOf, type Element, textIn } from "../archive/xml.ts";
import type { Inline, Part, Run } from "../content/content.ts";
import { hasWords } from "../content/inlines.ts";
import { formatNumber } from "../content/number-formats.ts";
import { shownIn, withBoxes } from "../word/symbols.ts";
import { equationText } from "./equations.ts";
import { chosenChildren, type PackagePart } from "./package.ts";

const MAX_LEVEL = 8;
const BULLETS = ["a:buNone", "a:buAutoNum", "a:buChar", "a:buBlip"];

const NUMBER_FORMATS: [scheme: string, format: string][] = [
  ["alphaLc", "lowerLetter"],
  ["alphaUc", "upperLetter"],
  ["romanLc", "lowerRoman"],
  ["romanUc", "upperRoman"],
  ["circleNum", "decimalEnclosedCircle"],
  ["ea1", "chineseCounting"],
  ["hebrew", "hebrew2"],
  ["thaiNum", "thaiNumbers"],
  ["hindiNum", "hindiNumbers"],
];

/** The number that a level has reached, and the scheme and first number of its sequence. */
type Counter = { sequence: string; value: number } | undefined;

/** `inherited` has the list styles that apply after the body's own, such as those of the layout and the master. */
export function partsOfBody(body: Element | undefined, part: PackagePart, inherited: readonly Element[] = []): Part[] {
  const listStyles = [childOf(body, "a:lstStyle"), ...inherited];
  const counters: Counter[] = [];

  return childrenOf(body, "a:p").flatMap((paragraph): Part[] => {
    const own = childOf(paragraph, "a:pPr");
    const depth = Math.max(0, Math.min(MAX_LEVEL, Math.trunc(Number(own?.attribs.lvl)) || 0));
    const levels = listStyles.flatMap((style) => childOf(style, `a:lvl${depth + 1}pPr`) ?? []);
    const defaults = levels.flatMap((level) => childOf(level, "a:defRPr") ?? []);

    const inlines = chosenChildren(paragraph).flatMap((child) => inlinesOf(child, defaults, part));
    if (!hasWords(inlines)) return [];

    const bullet = [own, ...levels].flatMap((each) => childrenOf(each)).find(({ name }) => BULLETS.includes(name));
    const number = count(counters, depth, bullet);
    const isItem = bullet !== undefined && bullet.name !== "a:buNone";
    return [isItem ? { kind: "item", depth, number, inlines } : { kind: "paragraph", inlines }];
  });
}

function inlinesOf(element: Element, defaults: readonly Element[], part: PackagePart): Inline[] {
  if (element.name === "a:br") return [{ text: "\n" }];
  if (element.name === "a14:m") return childrenOf(element).map((equation) => ({ text: equationText(equation) }));
  if (element.name !== "a:r" && element.name !== "a:fld") return [];

  const own = childOf(element, "a:rPr");
  const property = (name: string) => [own, ...defaults].find((each) => each?.attribs[name])?.attribs[name];
  const baseline = Number.parseFloat(property("baseline") ?? "0");

  // The symbol font is used only for characters in the private range.
  const [font, symbolFont] = ["a:latin", "a:sym"].map((name) => childOf(own, name)?.attribs.typeface);
  const text = textIn(childOf(element, "a:t")).replace(/[\uF020-\uF0FF]+/g, (symbols) => shownIn(symbolFont, symbols));

  const run: Run = { text: shownIn(font, text) };
  if (/^(?:sng|dbl)Strike$/.test(property("strike") ?? "")) run.isStruck = true;
  if (baseline) run.script = baseline > 0 ? "super" : "sub";
  run.href = part.addressOf(childOf(own, "a:hlinkClick")?.attribs["r:id"]);
  return withBoxes(run);
}

/** Numbers a paragraph. A sequence goes on past deeper paragraphs, and ends at any other that is not part of it. */
function count(counters: Counter[], depth: number, bullet: Element | undefined): string | undefined {
  const last = counters[depth];
  counters.length = depth;
  if (bullet?.name !== "a:buAutoNum") return undefined;

  const { type = "arabicPeriod", startAt = "1" } = bullet.attribs;
  const sequence = `${type} ${startAt}`;
  const value = last?.sequence === sequence ? last.value + 1 : Number(startAt) || 1;
  counters[depth] = { sequence, value };

  const numeral = formatNumber(value, NUMBER_FORMATS.find(([scheme]) => type.startsWith(scheme))?.[1] ?? "decimal");
  if (type.endsWith("ParenBoth")) return `(${numeral})`;
  return numeral + (type.endsWith("ParenR") ? ")" : type.endsWith("Period") ? "." : "");
}
