// Reads the paragraphs, headings, lists, tables and drawings of a text, or of a shape on a slide.
import { childOf, childrenOf, type Element, textIn } from "../archive/xml.ts";
import { type Part, plain } from "../content/content.ts";
import { hasWords, pictureOf } from "../content/inlines.ts";
import { readObject } from "./embedded-object.ts";
import { InlineReader } from "./inline-reader.ts";
import { Counter, depthOf, MAX_LEVELS } from "./numbering.ts";
import type { OpenDocument } from "./package.ts";
import type { Look, Styles } from "./styles.ts";
import { TableReader } from "./table-reader.ts";

/** What a block takes from the elements around it. */
interface Context {
  look: Look;
  /** The counter that all lists in a shape on a slide share. */
  sharedCounter?: Counter;
  list?: { style: Element | undefined; counter: Counter; depth: number };
}

/** The blocks that only hold other blocks. A table of contents only repeats the headings, so it is not among them. */
const CONTAINER =
  /^text:(?:section|index-body|index-title|bibliography|(?:alphabetical|illustration|table|object|user)-index)$/;

export class BlockReader {
  readonly inline: InlineReader;
  readonly #document: OpenDocument;
  readonly #styles: Styles;
  readonly #tables: TableReader;
  readonly #outline = new Counter();
  /** The counters that a later list may continue, by a list's id and by the name of its style. */
  readonly #counters = new Map<string, Counter>();

  constructor(document: OpenDocument, body: Element | undefined, styles: Styles) {
    this.#document = document;
    this.#styles = styles;
    this.#tables = new TableReader(styles, (cell) => this.blocks(cell));
    this.inline = new InlineReader(body, styles, this);
  }

  blocks(parent: Element | undefined, context: Context = { look: {} }): Part[] {
    return childrenOf(parent).flatMap((child) => this.#block(child, context));
  }

  /** What a frame, a shape or a group shows. A formula is returned as its text. */
  drawing(shape: Element, sharedCounter?: Counter): Part[] | string {
    const { name, attribs } = shape;
    if (isHiddenShape(shape)) return [];
    if (name === "draw:control") return [{ kind: "paragraph", inlines: this.inline.controlOf(shape) }];

    const object = childOf(shape, "draw:object") ?? childOf(shape, "draw:object-ole");
    if (object) return readObject(object, this.#document);

    // A table's frame also has a picture of the table, for programs that cannot draw it.
    if (childOf(shape, "draw:image") && !childOf(shape, "table:table"))
      return pictureOf(textIn(childOf(shape, "svg:desc") ?? childOf(shape, "svg:title")));

    const look = {
      ...this.#styles.lookOf("presentation", attribs["presentation:style-name"]),
      ...this.#styles.lookOf("graphic", attribs["draw:style-name"]),
    };
    return this.blocks(childOf(shape, "draw:text-box") ?? shape, { look, sharedCounter });
  }

  #block(element: Element, context: Context): Part[] {
    const { name, attribs } = element;
    this.inline.trackChange(element);

    if (name === "text:p" || name === "text:h") return this.#paragraph(element, context);
    if (name === "text:list") return this.#list(element, context);
    if (name === "text:numbered-paragraph") return this.#numberedParagraph(element, context);
    if (name === "table:table") return this.#tables.read(element);
    if (name.startsWith("draw:")) return asParts(this.drawing(element));
    if (!CONTAINER.test(name)) return [];

    // A hidden section is still read, since its items and headings use up numbers.
    const look = { ...context.look, ...this.#styles.lookOf("section", attribs["text:style-name"]) };
    const parts = this.blocks(element, { ...context, look });
    return attribs["text:display"] === "none" || attribs["text:is-hidden"] === "true" ? [] : parts;
  }

  /** `item` is given for the first paragraph of a list's item, which is the one that has its label. */
  #paragraph(paragraph: Element, context: Context, item?: { depth: number; number?: string }): Part[] {
    const { name, attribs } = paragraph;
    const style = attribs["text:style-name"];
    const look = { ...context.look, ...this.#styles.lookOf("paragraph", style) };
    const { inlines, anchors, attached } = this.inline.read(paragraph, look);

    const level = name === "text:h" ? depthOf(attribs["text:outline-level"]) + 1 : this.#titleLevelOf(style);
    const number = name === "text:h" && !context.list ? this.#outlineNumberOf(paragraph, level) : item?.number;
    if (isHiddenParagraph(paragraph)) return [];
    if (!hasWords(inlines)) return attached;

    if (!context.list) context.sharedCounter?.endAt(0);
    if (level > 0) return [{ kind: "heading", level, number, inlines, anchors }, ...attached];
    return [item ? { kind: "item", ...item, inlines, anchors } : { kind: "paragraph", inlines, anchors }, ...attached];
  }

  /** A document's title is an ordinary paragraph in the style `Title`. */
  #titleLevelOf(style: string | undefined): number {
    const named = this.#styles.lineageOf("paragraph", style).slice(0, 2);
    const names = named.map(({ attribs }) => attribs["style:name"]);
    return Number(names.includes("Title") && !names.includes("Subtitle"));
  }

  /** A heading outside any list is numbered by the outline, unless it or its style opts out. */
  #outlineNumberOf({ attribs }: Element, level: number): string | undefined {
    const { outline } = this.#styles;
    const listStyle = this.#styles.property("paragraph", attribs["text:style-name"], "style:list-style-name");
    const isOfOutline = listStyle === undefined || listStyle === outline?.attribs["style:name"];
    if (!isOfOutline || attribs["text:is-list-header"] === "true") return undefined;

    const restart = attribs["text:restart-numbering"] === "true" ? "1" : undefined;
    return this.#outline.next(outline, level - 1, attribs["text:start-value"] ?? restart);
  }

  #list(list: Element, context: Context): Part[] {
    const { list: outer, sharedCounter } = context;
    const styleName = list.attribs["text:style-name"] ?? (outer ? undefined : this.#impliedStyleOf(list));
    const style = this.#listStyle(styleName) ?? outer?.style;
    const counter = outer?.counter ?? sharedCounter ?? this.#counterOf(list, styleName, style);
    const depth = Math.min(MAX_LEVELS - 1, outer ? outer.depth + 1 : 0);

    return childrenOf(list).flatMap((item) => {
      const own = this.#listStyle(item.attribs["text:style-override"]) ?? style;
      return this.#item(item, { ...context, list: { style: own, counter, depth } });
    });
  }

  /** An item that opens with a list has no label of its own, and nor has a list's header. */
  #item(item: Element, context: Context & Required<Pick<Context, "list">>): Part[] {
    const { style, counter, depth } = context.list;
    const children = childrenOf(item).filter(({ name }) => name !== "text:number" && name !== "text:soft-page-break");

    return children.flatMap((child, index) => {
      const isLabelled = index === 0 && item.name !== "text:list-header" && /^text:[ph]$/.test(child.name);
      if (!isLabelled) return this.#block(child, context);
      // A slide shows no number on an empty line.
      if (context.sharedCounter && child.children.length === 0) return [];

      const number = counter.next(style, depth, item.attribs["text:start-value"]);
      return this.#paragraph(child, context, { depth, number });
    });
  }

  #numberedParagraph(paragraph: Element, context: Context): Part[] {
    const { "text:list-id": id, "text:level": level, "text:style-name": styleName } = paragraph.attribs;
    const counter = this.#counters.get(`id ${id}`) ?? new Counter();
    this.#counters.set(`id ${id}`, counter);

    const style = this.#listStyle(styleName ?? this.#impliedStyleOf(paragraph));
    return this.#item(paragraph, { ...context, list: { style, counter, depth: depthOf(level) } });
  }

  #counterOf({ attribs }: Element, styleName: string | undefined, style: Element | undefined): Counter {
    const continued =
      this.#counters.get(`id ${attribs["text:continue-list"]}`) ??
      (attribs["text:continue-numbering"] === "true" ? this.#counters.get(`style ${styleName}`) : undefined);
    const counter = style && style === this.#styles.outline ? this.#outline : (continued ?? new Counter());

    if (attribs["xml:id"]) this.#counters.set(`id ${attribs["xml:id"]}`, counter);
    this.#counters.set(`style ${styleName}`, counter);
    return counter;
  }

  #listStyle(name: string | undefined): Element | undefined {
    return this.#styles.find("text:list-style", name) ?? this.#styles.find("text:outline-style", name);
  }

  /** A list with no style of its own takes the one that its first paragraph's style names. */
  #impliedStyleOf(list: Element): string | undefined {
    let first: Element | undefined = list;
    while (first && !/^text:[ph]$/.test(first.name))
      first = childrenOf(first).find(({ name }) => name !== "text:number");
    return this.#styles.property("paragraph", first?.attribs["text:style-name"], "style:list-style-name");
  }
}

export const asParts = (drawing: Part[] | string): Part[] =>
  typeof drawing === "string" ? [{ kind: "paragraph", inlines: plain(drawing) }] : drawing;

export function isHiddenShape({ attribs }: Element): boolean {
  const display = attribs["draw:display"] ?? attribs["drawooo:display"];
  return display === "none" || attribs["presentation:placeholder"] === "true";
}

/** A field hides its whole paragraph while its condition holds. */
function isHiddenParagraph(paragraph: Element): boolean {
  return [paragraph, ...childrenOf(paragraph, "text:span")].some((parent) =>
    childrenOf(parent, "text:hidden-paragraph").some(({ attribs }) => attribs["text:is-hidden"] === "true"),
  );
}
