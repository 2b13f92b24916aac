// Reads what is inside one paragraph.
import { isTag, isText } from "domhandler";
import { childOf, childrenOf, descendantsOf, type Element, textIn } from "../archive/xml.ts";
import type { Inline, Note, Part } from "../content/content.ts";
import { commentOf, endsRedacted, joinParts, REDACTED } from "../content/inlines.ts";
import { withBoxes } from "../word/symbols.ts";
import { controlsOf, inlinesOfFieldmark } from "./form-controls.ts";
import { isBlackedOut, isUnseen, type Look, type Styles } from "./styles.ts";

/** What one paragraph holds. */
export interface ParagraphContent {
  inlines: Inline[];
  anchors: string[];
  /** The footnotes, comments and frames that are anchored in it, and are written after it. */
  attached: Part[];
}

/** How the things in a paragraph that hold blocks of their own are read. */
export interface NestedReader {
  blocks(parent: Element | undefined): Part[];
  /** A formula is part of the line, so it is returned as text. */
  drawing(shape: Element): Part[] | string;
}

const SPACES: Record<string, string> = { "text:s": " ", "text:tab": "\t", "text:line-break": "\n" };
const NEVER_SHOWN = new Set(["text:number", "text:ruby-text", "text:script", "office:event-listeners"]);

export class InlineReader {
  readonly #styles: Styles;
  readonly #nested: NestedReader;
  readonly #controls: ReadonlyMap<string, Inline[]>;
  /** The ids of the tracked changes that are deletions. */
  readonly #deletions: ReadonlySet<string | undefined>;
  /** Most programs move deleted text out of the body, but some leave it between a change's two marks. */
  readonly #openDeletions = new Set<string | undefined>();

  constructor(body: Element | undefined, styles: Styles, nested: NestedReader) {
    this.#styles = styles;
    this.#nested = nested;
    this.#controls = controlsOf(body);
    this.#deletions = new Set(
      descendantsOf(body, "text:changed-region")
        .filter((region) => childOf(region, "text:deletion"))
        .map(({ attribs }) => attribs["text:id"] ?? attribs["xml:id"]),
    );
  }

  read(paragraph: Element, look: Look): ParagraphContent {
    const content: ParagraphContent = { inlines: [], anchors: [], attached: [] };
    this.#children(paragraph, look, content);
    return content;
  }

  /** Follows the start or the end of a tracked change, which may stand in a paragraph or between two. */
  trackChange({ name, attribs }: Element): void {
    const id = attribs["text:change-id"];
    if (name === "text:change-start" && this.#deletions.has(id)) this.#openDeletions.add(id);
    if (name === "text:change-end") this.#openDeletions.delete(id);
  }

  /** What a form control shows. */
  controlOf(shape: Element): Inline[] {
    return this.#controls.get(shape.attribs["draw:control"] ?? "") ?? [];
  }

  #children(parent: Element, look: Look, content: ParagraphContent): void {
    const { isStruck, script, isCode, href } = look;
    const style = { isStruck, script, isCode, href };
    for (const child of parent.children) {
      if (isTag(child)) this.#element(child, look, content);
      else if (!isUnseen(look) && this.#openDeletions.size === 0 && (isText(child) || "children" in child))
        for (const inline of withBoxes({ ...style, text: textIn(child).replace(/\s+/g, " ") }))
          content.inlines.push(inline);
      else if (isBlackedOut(look) && this.#openDeletions.size === 0 && !endsRedacted(content.inlines))
        content.inlines.push({ text: REDACTED });
    }
  }

  #element(element: Element, look: Look, content: ParagraphContent): void {
    const { name, attribs } = element;
    this.trackChange(element);
    if (NEVER_SHOWN.has(name) || attribs["text:is-hidden"] === "true" || attribs["text:display"] === "none") return;

    if (name === "text:span" || name === "text:a") {
      const own = this.#styles.lookOf("text", attribs["text:style-name"]);
      // A relative address starts inside the file, as if that were a folder.
      const link = name === "text:a" ? { href: attribs["xlink:href"]?.replace(/^\.\.\//, "") } : {};
      this.#children(element, { ...look, ...own, ...link }, content);
    } else if (name.startsWith("text:") && name !== "text:note" && !(name in SPACES)) {
      if (/^text:bookmark(?:-start)?$/.test(name)) content.anchors.push(attribs["text:name"] ?? "");
      this.#children(element, look, content);
    } else if (!look.isHidden && this.#openDeletions.size === 0) this.#object(element, look, content);
  }

  #object(element: Element, look: Look, content: ParagraphContent): void {
    const { name } = element;
    const { inlines, attached } = content;

    if (name in SPACES) inlines.push({ text: SPACES[name]!, isStruck: look.isStruck });
    else if (name === "text:note") this.#note(element, look, content);
    else if (name === "office:annotation") attached.push(this.commentOf(element));
    else if (name === "draw:control") inlines.push(...this.controlOf(element));
    else if (name.startsWith("field:")) inlines.push(...inlinesOfFieldmark(element));
    else if (name.startsWith("draw:")) {
      const drawing = this.#nested.drawing(element);
      if (typeof drawing === "string") inlines.push({ text: drawing, isStruck: look.isStruck });
      else for (const part of drawing) attached.push(part);
    } else this.#children(element, look, content);
  }

  #note(note: Element, { isStruck }: Look, { inlines, attached }: ParagraphContent): void {
    const mark = textIn(childOf(note, "text:note-citation")).trim();
    const kind = note.attribs["text:note-class"] === "endnote" ? "Endnote" : "Footnote";
    const words = joinParts(this.#nested.blocks(childOf(note, "text:note-body")));

    inlines.push({ text: mark, script: "super", isStruck });
    attached.push({
      kind: "note",
      label: `${kind} ${mark}`,
      inlines: isStruck ? words.map((word) => ({ ...word, isStruck })) : words,
    });
  }

  commentOf(annotation: Element): Note {
    const [author] = childrenOf(annotation, "dc:creator").map(textIn);
    return commentOf(author, joinParts(this.#nested.blocks(annotation)));
  }
}
