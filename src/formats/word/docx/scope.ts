import { childOf, childrenOf, type Element } from "../../archive/xml.ts";
import type { Colour } from "../../content/colours.ts";
import type { Part } from "../../content/content.ts";
import type { PackagePart } from "../../office/package.ts";
import type { NoteParts } from "./note-parts.ts";
import type { Numbering } from "./numbering.ts";
import { branchOf, isOn, isTrue } from "./properties.ts";
import type { Styles } from "./styles.ts";

/** What an element is read with: the file's shared parts, and what the elements around it say of it. */
export interface Scope {
  styles: Styles;
  numbering: Numbering;
  notes: NoteParts;
  /** Reads the paragraphs and tables in an element. */
  readBlocks(container: Element | undefined, scope: Scope): Part[];
  /** The content of each file that is inserted whole. */
  inserted: Map<PackagePart, Part[] | undefined>;
  /** The charts, diagrams and inserted files so far. One that is placed many times is read once. */
  placed: Set<PackagePart>;

  /** The part that the element is in. */
  part: PackagePart;
  /** The colour of the page, and the colour behind the element. */
  page: Colour;
  background: Colour;
  isInMargin?: boolean;
  href?: string;
  /** Inside a content control that shows its prompt, such as "Click here to enter a date". */
  isPrompt?: boolean;
  /** Inside a content control that is a check box. Its first text is the box, whichever character draws it. */
  box?: { isTicked: boolean; isWritten: boolean };
}

/** Elements that only wrap content. Inserted and moved text counts as accepted. */
const WRAPPERS = new Set(["w:ins", "w:moveTo", "w:customXml", "w:smartTag", "w:dir", "w:bdo"]);

/** An element's children, with each wrapper replaced by what it holds. */
export function contentsOf(
  parent: Element | undefined,
  scope: Scope,
  found: [Element, Scope][] = [],
): [Element, Scope][] {
  for (const child of childrenOf(parent)) {
    if (child.name === "w:sdt") contentsOf(childOf(child, "w:sdtContent"), withinControl(child, scope), found);
    else if (child.name === "mc:AlternateContent") contentsOf(branchOf(child), scope, found);
    else if (WRAPPERS.has(child.name)) contentsOf(child, scope, found);
    else found.push([child, scope]);
  }
  return found;
}

function withinControl(control: Element, scope: Scope): Scope {
  const properties = childOf(control, "w:sdtPr");
  const box = childOf(properties, "w14:checkbox");
  if (!box) return isOn(childOf(properties, "w:showingPlcHdr")) ? { ...scope, isPrompt: true } : scope;

  const checked = childOf(box, "w14:checked");
  const isTicked = checked !== undefined && isTrue(checked.attribs["w14:val"] ?? "1");
  return { ...scope, box: { isTicked, isWritten: false } };
}
