import { childOf, childrenOf, type Element } from "../../archive/xml.ts";

/** The children of a `w:rPr` or a `w:pPr`, by their names. */
export type Properties = ReadonlyMap<string, Element>;

export const propertiesOf = (element: Element | undefined): Properties =>
  new Map(childrenOf(element).map((child) => [child.name, child]));

/** The `w:val` of an element, or of the one at a path below it. */
export const valueAt = (element: Element | undefined, ...path: string[]): string | undefined =>
  childOf(element, ...path)?.attribs["w:val"];

export function integerAt(element: Element | undefined, ...path: string[]): number | undefined {
  const value = Number.parseInt(valueAt(element, ...path) ?? "", 10);
  return Number.isSafeInteger(value) ? value : undefined;
}

export const isTrue = (value: string | undefined): boolean => value === "1" || value === "true" || value === "on";

/** An element such as `w:strike` turns its property on, unless its value says otherwise. */
export const isOn = (element: Element | undefined): boolean =>
  element !== undefined && isTrue(element.attribs["w:val"] ?? "1");

/** The branch of an `mc:AlternateContent` to read. Both hold the same thing, and an emoji is text only in the second. */
export function branchOf(alternatives: Element): Element | undefined {
  const choice = childOf(alternatives, "mc:Choice");
  return choice && !childrenOf(choice)[0]?.name.endsWith(":symEx") ? choice : childOf(alternatives, "mc:Fallback");
}
