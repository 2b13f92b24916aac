import { childOf, childrenOf, descendantsOf, type Element, textIn } from "../../archive/xml.ts";
import { type Part, plain } from "../../content/content.ts";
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
      return described("Picture", attribs.descr || attribs.title);
    case "v:textpath":
      return described(scope.isInMargin ? "Watermark" : "WordArt", attribs.string);
    case "v:imagedata":
      return described("Picture", (element.parent as Element).attribs.alt);
    case "dgm:relIds":
      return readSmartArt(attribs["r:dm"] ?? "", scope);
    case "c:chart":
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

function readSmartArt(id: string, { files, path }: Scope): Part[] {
  const data = files.takeXml(files.relationshipsOf(path).get(id)?.path);
  return descendantsOf(data, "dgm:pt").flatMap((point): Part[] => {
    const text = descendantsOf(point, "a:p").map(textIn).join("\n");
    return text.trim() ? [{ kind: "item", depth: 0, inlines: plain(text) }] : [];
  });
}
