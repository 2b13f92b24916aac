// Rewrites an app's own elements as the HTML that a browser would need to show them.
import { type ChildNode, Element, Text } from "domhandler";

export function rewrite(element: Element, name: string, attributes: Record<string, string>, text?: string): void {
  Object.assign(element, { name, attribs: attributes });
  if (text !== undefined) element.children = text === "" ? [] : [adopted(new Text(text), element)];
}

export function checkBoxAttributes(isTicked: boolean): Record<string, string> {
  return { type: "checkbox", ...(isTicked && { checked: "" }) };
}

/** Puts a check box and a space before an element's content. */
export function prependCheckBox(element: Element, isTicked: boolean): void {
  const added = [new Element("input", checkBoxAttributes(isTicked)), new Text(" ")];
  element.children.unshift(...added.map((node) => adopted(node, element)));
}

export function appendText(element: Element, text: string): void {
  element.children.push(adopted(new Text(text), element));
}

const adopted = (node: ChildNode, parent: Element): ChildNode => Object.assign(node, { parent });
