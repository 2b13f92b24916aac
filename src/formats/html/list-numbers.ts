import { type Element, isTag } from "domhandler";
import type { Declarations } from "./page-styles.ts";

const TYPES: Record<string, string> = {
  decimal: "1",
  "decimal-leading-zero": "1",
  "lower-alpha": "a",
  "lower-latin": "a",
  "upper-alpha": "A",
  "upper-latin": "A",
  "lower-roman": "i",
  "upper-roman": "I",
  disc: "",
  circle: "",
  square: "",
};

const NUMERALS = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const MAX_ROMAN = 3999;

/** Returns a function that gives each item of a list its number as shown, or undefined for a bullet. Call it in order. */
export function numbererOf(
  list: Element,
  style: Declarations,
): (item: Element, own: Declarations) => string | undefined {
  const isOrdered = list.name === "ol";
  const step = isOrdered && "reversed" in list.attribs ? -1 : 1;
  const length = list.children.filter((child) => isTag(child) && child.name === "li").length;
  const listType = typeOf(list, style) ?? (isOrdered ? "1" : "");
  let next = integerOf(list.attribs.start) ?? (step < 0 ? length : 1);

  return (item, own) => {
    const [number, type] = [integerOf(item.attribs.value) ?? next, typeOf(item, own) ?? listType];
    next = number + step;
    return type === "" ? undefined : `${numeral(number, type)}.`;
  };
}

function typeOf({ attribs }: Element, style: Declarations): string | undefined {
  const words = (style.get("list-style-type") ?? style.get("list-style") ?? "").split(" ");
  const styled = words.find((word) => Object.hasOwn(TYPES, word));
  return styled ? TYPES[styled] : /^[1aAiI]$/.exec(attribs.type ?? "")?.[0];
}

function integerOf(written = ""): number | undefined {
  const number = Number.parseInt(written, 10);
  return Number.isSafeInteger(number) ? number : undefined;
}

function numeral(number: number, type: string): string {
  if (type === "1" || number < 1 || number > MAX_ROMAN) return String(number);
  const lower = type.toLowerCase() === "a" ? letters(number) : roman(number);
  return type === type.toLowerCase() ? lower : lower.toUpperCase();
}

const letters = (number: number): string =>
  number === 0 ? "" : letters(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + ((number - 1) % 26));

function roman(number: number): string {
  const [numeral, value] = NUMERALS.find(([, each]) => each <= number) ?? [];
  return numeral ? numeral + roman(number - value!) : "";
}
