import { type Element, isTag } from "domhandler";
import { formatNumber } from "../content/number-formats.ts";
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

const FORMATS: Record<string, string> = { a: "lowerAlpha", A: "upperAlpha", i: "lowerRoman", I: "upperRoman" };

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
    return type === "" ? undefined : `${formatNumber(number, FORMATS[type] ?? "decimal")}.`;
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
