// A placeholder on a slide takes its place and its bullets from its twin on the layout, and then on the master. The
// twins' own text is only a prompt, such as "Click to add title", and is never read.
import { childOf, childrenOf, descendantsOf, type Element } from "../archive/xml.ts";
import type { PackagePart } from "../office/package.ts";

export interface Inheritance {
  /** Such as `title`, `body` or `sldNum`. Undefined for a shape that is no placeholder. */
  type?: string;
  /** The twins, nearest first. */
  twins: Element[];
  listStyles: Element[];
}

/** The placeholders of a layout or a master, by `type` and by `idx`. */
type PlaceholderIndex = Map<string, Element>;

const indexes = new WeakMap<PackagePart, PlaceholderIndex>();

export function inheritanceOf(shape: Element, slide: PackagePart): Inheritance {
  const placeholder = placeholderOf(shape);
  if (!placeholder) return { twins: [], listStyles: [] };

  const [layout] = slide.byType("slideLayout");
  const [master] = layout?.byType("slideMaster") ?? [];
  const { idx, type: ownType } = placeholder.attribs;
  const onLayout = indexOf(layout).get(`idx ${idx}`) ?? indexOf(layout).get(`type ${familyOf(ownType)}`);

  const type = ownType ?? (onLayout && placeholderOf(onLayout)?.attribs.type) ?? "body";
  const family = familyOf(type);
  const twins = [onLayout, indexOf(master).get(`type ${family}`)].flatMap((twin) => twin ?? []);
  const listStyles = [
    ...twins.map((twin) => childOf(twin, "p:txBody", "a:lstStyle")),
    childOf(master?.root, "p:txStyles", `p:${family}Style`),
  ];
  return { type, twins, listStyles: listStyles.flatMap((style) => style ?? []) };
}

export const placeholderOf = (shape: Element): Element | undefined => childOf(childrenOf(shape)[0], "p:nvPr", "p:ph");

/** The type of the master's placeholder that a type stands under. */
function familyOf(type = "body"): string {
  if (type === "title" || type === "ctrTitle") return "title";
  return ["dt", "ftr", "sldNum"].includes(type) ? type : "body";
}

function indexOf(part: PackagePart | undefined): PlaceholderIndex {
  const index: PlaceholderIndex = (part && indexes.get(part)) ?? new Map();
  if (!part || indexes.has(part)) return index;

  for (const shape of descendantsOf(part.root, "p:sp").reverse()) {
    const attributes = placeholderOf(shape)?.attribs;
    if (attributes) index.set(`type ${familyOf(attributes.type)}`, shape);
    if (attributes?.idx) index.set(`idx ${attributes.idx}`, shape);
  }
  indexes.set(part, index);
  return index;
}
