import { childOf, childrenOf, type Element } from "../../archive/xml.ts";
import { type Part, plain } from "../../content/content.ts";
import { pictureOf } from "../../content/inlines.ts";
import { partsOfChart } from "../../office/chart.ts";
import { partsOfDiagram } from "../../office/diagram.ts";
import type { PackagePart } from "../../office/package.ts";
import { unreadObject } from "../field-codes.ts";
import { branchOf, isTrue } from "./properties.ts";
import type { Scope } from "./scope.ts";

/** The text in a picture, shape or object, in DrawingML or the older VML, and the names of what cannot be read. */
export function readDrawing(element: Element, scope: Scope): Part[] {
  const { name, attribs } = element;
  if (isTrue(childOf(element, "wp:docPr")?.attribs.hidden) || /visibility: ?hidden/.test(attribs.style ?? ""))
    return [];

  switch (name) {
    case "w:txbxContent":
      // What lies behind a text box is not known, so text of any colour is read.
      return scope.readBlocks(element, { ...scope, background: undefined, href: undefined, box: undefined });
    case "mc:AlternateContent":
      return childrenOf(branchOf(element)).flatMap((child) => readDrawing(child, scope));
    case "wp:docPr":
      return pictureOf(attribs.descr || attribs.title);
    case "v:textpath":
      return described(scope.isInMargin ? "Watermark" : "WordArt", attribs.string);
    case "v:imagedata":
      return pictureOf((element.parent as Element).attribs.alt);
    case "dgm:relIds":
      return readPlaced(attribs["r:dm"], scope, partsOfDiagram) ?? [{ kind: "unread", what: "a diagram" }];
    case "c:chart":
      return (
        readPlaced(attribs["r:id"], scope, ({ root }) => partsOfChart(root)) ?? [{ kind: "unread", what: "a chart" }]
      );
    case "cx:chart":
      return [{ kind: "unread", what: "a chart" }];
    case "o:OLEObject":
    case "w:objectEmbed":
      return [unreadObject(attribs.ProgID ?? attribs["w:progId"] ?? "")];
    case "w:control":
      return [{ kind: "unread", what: "an ActiveX control" }];
    default:
      return childrenOf(element).flatMap((child) => readDrawing(child, scope));
  }
}

function described(label: string, text: string | undefined): Part[] {
  return text?.trim() ? [{ kind: "note", label, inlines: plain(text) }] : [];
}

/** Reads the part that a drawing names, unless it was read before. Undefined if the part is missing. */
function readPlaced(
  id: string | undefined,
  { part, placed }: Scope,
  read: (named: PackagePart) => Part[],
): Part[] | undefined {
  const named = part.byId(id);
  if (!named) return undefined;
  if (placed.has(named)) return [];

  placed.add(named);
  return read(named);
}
