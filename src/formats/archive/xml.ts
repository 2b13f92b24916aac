// Parses the XML inside office files and books. A program may choose any prefix for a namespace, so elements and
// attributes are renamed to the prefixes that the caller chooses, and `w:p` is a paragraph in every Word file.
import { type AnyNode, DomHandler, type Element, isTag, isText } from "domhandler";
import { Parser } from "htmlparser2";
import { decode } from "../../core/text/decode.ts";
import { BadFile } from "../problems.ts";

export type { Element };

/** For each prefix that the caller uses, its namespace's URI or URIs. The prefix "" gives bare names. */
export type Namespaces = Readonly<Record<string, string | readonly string[]>>;

/** Bounds nesting, because readers are recursive. */
const MAX_NESTING_DEPTH = 500;

/**
 * The root element of an XML file. A name in one of `namespaces` gets the prefix that is given there, and any other
 * name stays as written. With no `namespaces`, elements lose their prefixes and attributes stay as written.
 */
export function parseXml(xml: string | Uint8Array, namespaces?: Namespaces): Element {
  const handler = new RenamingHandler(namespaces);
  const text = typeof xml === "string" ? xml : decode(Buffer.from(xml.buffer, xml.byteOffset, xml.byteLength));
  new Parser(handler, { xmlMode: true }).end(text ?? "");

  const root = handler.root.children.find(isTag);
  if (!root) throw new BadFile("damaged", "A part of it that should be XML is not. Save it again, or get it again.");
  return root;
}

/** The child elements, or only those with a name. */
export function childrenOf(parent: Element | undefined, name?: string): Element[] {
  return (parent?.children ?? []).filter((node): node is Element => isTag(node) && (!name || node.name === name));
}

/** The element at a path of names, each the first such child: `childOf(paragraph, "w:pPr", "w:numPr")`. */
export function childOf(parent: Element | undefined, ...path: string[]): Element | undefined {
  let found = parent;
  for (const name of path) found = found?.children.find((node): node is Element => isTag(node) && node.name === name);
  return found;
}

/** The elements with a name at any depth, in document order. A match is not searched for further matches. */
export function descendantsOf(parent: Element | undefined, name: string): Element[] {
  const found: Element[] = [];
  const visit = (element: Element | undefined): void => {
    for (const child of childrenOf(element)) child.name === name ? found.push(child) : visit(child);
  };
  visit(parent);
  return found;
}

/** An attribute, or undefined if it or the element is missing. A name with no prefix also matches any prefix. */
export function attributeOf(element: Element | undefined, name: string): string | undefined {
  const attributes = element?.attribs ?? {};
  if (Object.hasOwn(attributes, name)) return attributes[name];
  const prefixed = Object.keys(attributes).find((each) => each.endsWith(`:${name}`) && !each.startsWith("xmlns:"));
  return prefixed && attributes[prefixed];
}

/** All the text in a node, with that of CDATA sections. */
export function textIn(node: AnyNode | undefined): string {
  if (node && isText(node)) return node.data;
  return node && "children" in node ? node.children.map(textIn).join("") : "";
}

class RenamingHandler extends DomHandler {
  readonly #chosen: Map<string, string> | undefined;
  /** For each prefix in the file, the URIs that the open elements bind it to, innermost last. */
  readonly #bindings = new Map<string, string[]>();
  /** The prefixes that each open element binds. */
  readonly #bound: string[][] = [];

  constructor(namespaces: Namespaces | undefined) {
    super(undefined, { xmlMode: true });
    this.#chosen =
      namespaces &&
      new Map(Object.entries(namespaces).flatMap(([prefix, uris]) => [uris].flat().map((uri) => [uri, prefix])));
  }

  override onopentag(name: string, attributes: Record<string, string>): void {
    if (this.tagStack.length > MAX_NESTING_DEPTH)
      throw new BadFile(
        "too-large",
        `Its elements are nested over the limit of ${MAX_NESTING_DEPTH} deep. Save it again from its program.`,
      );
    if (!this.#chosen) return void super.onopentag(name.slice(name.indexOf(":") + 1), attributes);

    this.#bind(attributes);
    const renamed: Record<string, string> = {};
    for (const each in attributes) renamed[each.includes(":") ? this.#renamed(each) : each] = attributes[each]!;
    super.onopentag(this.#renamed(name), renamed);
  }

  override onclosetag(): void {
    for (const prefix of this.#bound.pop() ?? []) this.#bindings.get(prefix)!.pop();
    super.onclosetag();
  }

  #bind(attributes: Record<string, string>): void {
    const prefixes: string[] = [];
    for (const name in attributes) {
      if (name !== "xmlns" && !name.startsWith("xmlns:")) continue;
      const prefix = name.slice("xmlns:".length);
      if (!this.#bindings.has(prefix)) this.#bindings.set(prefix, []);
      this.#bindings.get(prefix)!.push(attributes[name]!);
      prefixes.push(prefix);
    }
    this.#bound.push(prefixes);
  }

  #renamed(name: string): string {
    const colon = name.indexOf(":");
    const written = colon < 0 ? "" : name.slice(0, colon);
    const chosen = this.#chosen!.get(this.#bindings.get(written)?.at(-1) ?? "");
    if (chosen === undefined || chosen === written) return name;
    return chosen === "" ? name.slice(colon + 1) : `${chosen}:${name.slice(colon + 1)}`;
  }
}
