// An OpenDocument file is a ZIP with `content.xml`, `styles.xml` and `meta.xml`, or one flat XML file that holds the
// children of all three.
import { posix } from "node:path";
import { openArchive } from "../archive/open-archive.ts";
import { childOf, descendantsOf, type Element, type Namespaces, parseXml, textIn } from "../archive/xml.ts";
import type { Content } from "../content/content.ts";
import { BadFile } from "../problems.ts";

const oasis = (name: string): string => `urn:oasis:names:tc:opendocument:xmlns:${name}:1.0`;
const SELF_NAMED = ["office", "text", "style", "table", "form", "meta", "presentation", "chart"];

const NAMESPACES: Namespaces = {
  ...Object.fromEntries(SELF_NAMED.map((name) => [name, oasis(name)])),
  draw: oasis("drawing"),
  number: oasis("datastyle"),
  svg: oasis("svg-compatible"),
  fo: oasis("xsl-fo-compatible"),
  dc: "http://purl.org/dc/elements/1.1/",
  xlink: "http://www.w3.org/1999/xlink",
  loext: "urn:org:documentfoundation:names:experimental:office:xmlns:loext:1.0",
  field: "urn:openoffice:names:experimental:ooo-ms-interop:xmlns:field:1.0",
  officeooo: "http://openoffice.org/2009/office",
  drawooo: "http://openoffice.org/2010/draw",
  "": "http://www.w3.org/1998/Math/MathML",
};

export interface OpenDocument {
  content: Element;
  styles: Element | undefined;
  properties: Omit<Content, "parts">;
  /** The root of an embedded formula or chart, by the `href` of its folder. */
  objectAt(href: string): Element | undefined;
}

export function openDocument(bytes: Uint8Array): OpenDocument {
  const isZip = bytes[0] === 0x50 && bytes[1] === 0x4b;
  if (!isZip) {
    const root = parseXml(bytes, NAMESPACES);
    return { content: root, styles: root, properties: propertiesOf(root), objectAt: () => undefined };
  }

  const files = openArchive(bytes, (name) => /(?:^|\/)(?:content|styles|meta|manifest)\.xml$|^encrypted-/.test(name));
  const rootOf = (name: string) => (Object.hasOwn(files, name) ? parseXml(files[name]!, NAMESPACES) : undefined);

  const manifest = files["META-INF/manifest.xml"];
  if (manifest && descendantsOf(parseXml(manifest), "encryption-data").length > 0)
    throw new BadFile("encrypted", "It has a password. Save a copy without a password.");

  const content = rootOf("content.xml");
  if (!content) throw notOpenDocument();
  return {
    content,
    styles: rootOf("styles.xml"),
    properties: propertiesOf(rootOf("meta.xml")),
    objectAt: (href) => (/[^./]/.test(href) ? rootOf(posix.join(href, "content.xml")) : undefined),
  };
}

export const notOpenDocument = (): BadFile =>
  new BadFile("damaged", "It is not an OpenDocument file of the kind that its name says. Save it again.");

function propertiesOf(root: Element | undefined): OpenDocument["properties"] {
  const property = (name: string) => textIn(childOf(root, "office:meta", name));
  return { title: property("dc:title"), date: property("dc:date") || property("meta:creation-date") };
}
