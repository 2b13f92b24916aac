// Turns the elements of a page into the parts of a document, as a browser would show them. The walk gathers runs of
// text, and each edge of a block element ends a paragraph. Inside a heading or a cell, such an edge is only a space.
import { type AnyNode, type Element, isTag, isText } from "domhandler";
import { wordSet } from "../../core/text/tokens.ts";
import type { Inline, ListItem, Part } from "../content/content.ts";
import { inlinesOfControl, isControl } from "./form-controls.ts";
import { tableOf } from "./html-tables.ts";
import { numbererOf } from "./list-numbers.ts";
import { isInvisible, textIn } from "./main-content.ts";
import { isMath, mathText } from "./math-text.ts";
import { type Declarations, PageStyles } from "./page-styles.ts";
import { isRemoved, isShown, type Look, lookOf, startingLook } from "./text-look.ts";

export interface HtmlOptions {
  /** Leaves out an element with all that it holds. The default is `isInvisible`. What a style hides is always left out. */
  isSkipped?(element: Element): boolean;
}

const BLOCKS =
  wordSet(`p div section article main header footer aside blockquote figure figcaption details summary dl dt dd address
  hr form fieldset legend center caption table tr td th body h1 h2 h3 h4 h5 h6 pre ul ol li`);

/** In a cell, these are kept apart by a semicolon, since a space would run their values together. */
const LISTED = wordSet("li tr dd");

/** The visible content under a node of `parseHtml`. A link keeps its `href` as written. */
export function partsOfHtml(root: AnyNode, { isSkipped = isInvisible }: HtmlOptions = {}): Part[] {
  return new PartReader(root, isSkipped).parts;
}

const hasWords = (inline: Inline): boolean => "text" in inline && /\S/.test(inline.text);

class PartReader {
  readonly parts: Part[] = [];
  readonly #styles: PageStyles;
  readonly #isSkipped: (element: Element) => boolean;
  readonly #lists: ReturnType<typeof numbererOf>[] = [];
  /** The block that is being read. */
  #inlines: Inline[] = [];
  #anchors: string[] = [];
  #item: Pick<ListItem, "depth" | "number"> | undefined;
  #isInline = false;
  /** Whether the block goes on past the next edge, as a lone box does to its label, and a term to its definition. */
  #awaitsWords = false;
  #hasWords = false;
  /** What to put before the next words, if there are any. */
  #joint = "";

  constructor(root: AnyNode, isSkipped: (element: Element) => boolean) {
    this.#styles = new PageStyles(root);
    this.#isSkipped = isSkipped;
    this.#children(root, { ...startingLook(false), colours: this.#lookAt(root).colours });
    this.#endBlock();
  }

  /** The look that a node has from its ancestors and itself. */
  #lookAt(node: AnyNode | null): Look {
    if (!node || !isTag(node)) return startingLook(!this.#styles.setsColours);
    return lookOf(node, this.#styles.of(node), this.#lookAt(node.parent));
  }

  #children(node: AnyNode, look: Look): void {
    for (const child of "children" in node ? node.children : []) {
      if (isText(child)) this.#append({ text: child.data.replace(/\s{2,}|[^\S ]/g, " ") }, look);
      else if (isTag(child) && !this.#isSkipped(child)) this.#element(child, look);
    }
  }

  #append(inline: Inline, look: Look): void {
    if (!isShown(look)) return void this.#inlines.push({ text: " " });

    if (hasWords(inline)) {
      if (this.#joint && this.#hasWords) this.#join();
      [this.#hasWords, this.#awaitsWords, this.#joint] = [true, false, ""];
    } else if ("isTicked" in inline && !this.#hasWords) this.#awaitsWords = true;
    this.#inlines.push("text" in inline ? { ...look.run, ...inline } : inline);
  }

  #join(): void {
    const last = this.#inlines.findLastIndex(hasWords);
    const run = this.#inlines[last] as Inline & { text: string };
    const boxes = this.#inlines.splice(last + 1).filter((inline) => "isTicked" in inline);
    run.text = run.text.trimEnd();
    this.#inlines.push({ text: /[:;,.!?]$/.test(run.text) ? " " : this.#joint }, ...boxes.slice(-1));
  }

  #element(element: Element, inherited: Look): void {
    const { name, attribs } = element;
    const style = this.#styles.of(element);
    if (isRemoved(element, style)) return;

    const isBlock = BLOCKS.has(name);
    if (name === "dd" && this.#awaitsWords) this.#joint = ": ";
    if (isBlock) this.#edge();

    const id = attribs.id ?? (name === "a" ? attribs.name : undefined);
    if (id) this.#anchors.push(id);
    this.#content(element, style, lookOf(element, style, inherited));

    if (this.#isInline && LISTED.has(name)) this.#joint = "; ";
    if (!this.#isInline && /^(?:dt|dd|li|dl)$/.test(name))
      this.#awaitsWords = name === "dt" && hasShortDefinition(element);
    if (isBlock) this.#edge();
    if (name === "li" && !this.#isInline) this.#item = undefined;
  }

  #content(element: Element, style: Declarations, look: Look): void {
    const { name, attribs } = element;
    if (/^(?:checkbox|radio)$/.test(attribs.role ?? "") && name !== "input")
      this.#append({ isTicked: attribs["aria-checked"] === "true" }, look);

    if (name === "br") this.#inlines.push({ text: "\n" });
    else if (name === "img") this.#append({ text: attribs.alt ? ` ${attribs.alt} ` : "" }, look);
    else if (isControl(element)) for (const inline of inlinesOfControl(element)) this.#append(inline, look);
    else if (isMath(element)) this.#append({ text: mathText(element).trim() }, look);
    else if (this.#isInline) this.#children(element, look);
    else if (/^h[1-6]$/.test(name)) this.#heading(element, look);
    else if (name === "pre" && !look.run.isStruck) this.#code(element, look);
    else if (name === "table") this.#table(element, look);
    else if (name === "ul" || name === "ol") this.#list(element, style, look);
    else {
      if (name === "li")
        this.#item = { depth: Math.max(0, this.#lists.length - 1), number: this.#lists.at(-1)?.(element, style) };
      this.#children(element, look);
    }
  }

  #edge(): void {
    if (this.#isInline || this.#awaitsWords) this.#inlines.push({ text: " " });
    else this.#endBlock();
  }

  #endBlock(): void {
    const [hadWords, inlines] = [this.#hasWords, this.#takeInlines()];
    if (!hadWords) return;

    const anchors = this.#anchors.splice(0);
    this.parts.push(
      this.#item ? { kind: "item", ...this.#item, inlines, anchors } : { kind: "paragraph", inlines, anchors },
    );
    this.#item = undefined;
  }

  #takeInlines(): Inline[] {
    [this.#hasWords, this.#awaitsWords, this.#joint] = [false, false, ""];
    return this.#inlines.splice(0);
  }

  #lineOf(element: Element, look: Look): Inline[] {
    this.#endBlock();
    this.#isInline = true;
    this.#children(element, look);
    this.#isInline = false;
    return this.#takeInlines();
  }

  #heading(element: Element, look: Look): void {
    const inlines = this.#lineOf(element, look);
    this.parts.push({ kind: "heading", level: Number(element.name[1]), inlines, anchors: this.#anchors.splice(0) });
  }

  /** Code has no mark for struck text, so that is left out with the hidden text. */
  #code(element: Element, look: Look): void {
    const isLeftOut = (inner: Element) => {
      const style = this.#styles.of(inner);
      const own = lookOf(inner, style, look);
      return this.#isSkipped(inner) || isRemoved(inner, style) || !isShown(own) || own.run.isStruck === true;
    };
    this.#endBlock();
    if (isShown(look)) this.parts.push({ kind: "code", text: textIn(element, isLeftOut) });
  }

  #table(element: Element, look: Look): void {
    const lookWithin = (inner: Element): Look =>
      inner === element ? look : lookOf(inner, this.#styles.of(inner), lookWithin(inner.parent as Element));

    // A cell that is hidden only from screen readers keeps its place, or the cells after it would slide left.
    const keepsPlace = ({ name, attribs }: Element) => /^t[dh]$/.test(name) && !("hidden" in attribs);
    const table = tableOf(element, {
      isRemoved: (inner) => isRemoved(inner, this.#styles.of(inner)) || (!keepsPlace(inner) && this.#isSkipped(inner)),
      inlinesOf: (cell) => {
        for (const { attribs } of [cell.parent as Element, cell]) if (attribs.id) this.#anchors.push(attribs.id);
        return this.#isSkipped(cell) ? [] : this.#lineOf(cell, lookWithin(cell));
      },
    });

    if (table) this.parts.push({ ...table, anchors: this.#anchors.splice(0) });
    else this.#children(element, look);
  }

  #list(element: Element, style: Declarations, look: Look): void {
    this.#lists.push(numbererOf(element, style));
    this.#children(element, look);
    this.#endBlock();
    this.#lists.pop();
  }
}

/** Whether a term's definition is one paragraph, so that the two read as `term: definition`. */
function hasShortDefinition(term: Element): boolean {
  let next = term.next;
  while (next && !isTag(next)) next = next.next;
  if (next?.name !== "dd") return false;

  const blocks = next.children.filter((child): child is Element => isTag(child) && BLOCKS.has(child.name));
  return blocks.length <= 1 && blocks.every(({ name }) => name === "p");
}
