// Small presentations, OpenDocument files, books and notebooks, for what the programs at hand cannot write.
import { strToU8, zipSync } from "fflate";

export const zipOf = (files) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(
        Object.entries(files).map(([name, data]) => [name, typeof data === "string" ? strToU8(data) : data]),
      ),
    ),
  );

const OOXML = "http://schemas.openxmlformats.org";
export const SLIDE_NAMESPACES = [
  `xmlns:p="${OOXML}/presentationml/2006/main"`,
  `xmlns:a="${OOXML}/drawingml/2006/main"`,
  `xmlns:c="${OOXML}/drawingml/2006/chart"`,
  `xmlns:dgm="${OOXML}/drawingml/2006/diagram"`,
  `xmlns:r="${OOXML}/officeDocument/2006/relationships"`,
  `xmlns:m="${OOXML}/officeDocument/2006/math"`,
  `xmlns:mc="${OOXML}/markup-compatibility/2006"`,
  'xmlns:a14="http://schemas.microsoft.com/office/drawing/2010/main"',
  'xmlns:p188="http://schemas.microsoft.com/office/powerpoint/2018/8/main"',
].join(" ");

/** Each relationship is `[id, type, target]`. */
const relationshipsOf = (all) =>
  `<Relationships>${all.map(([id, type, target]) => `<Relationship Id="${id}" Type="${OOXML}/${type}" Target="${target}"/>`).join("")}</Relationships>`;

/**
 * A deck with these shapes on each slide, whose parts are numbered backwards. `related` has the XML of other parts by
 * their type, which is also the id by which the deck and each slide refer to them.
 */
export function pptxOf(slides, related = {}) {
  const others = Object.keys(related).map((type) => [type, type, `/ppt/${type}.xml`]);
  const numbers = slides.map((_, index) => slides.length - index);
  return zipOf({
    "_rels/.rels": relationshipsOf([["a", "officeDocument", "ppt/presentation.xml"]]),
    "ppt/presentation.xml": `<p:presentation ${SLIDE_NAMESPACES}><p:sldIdLst>${numbers.map((each) => `<p:sldId r:id="s${each}"/>`).join("")}</p:sldIdLst></p:presentation>`,
    "ppt/_rels/presentation.xml.rels": relationshipsOf([
      ...numbers.map((each) => [`s${each}`, "slide", `slides/slide${each}.xml`]),
      ...others,
    ]),
    ...Object.fromEntries(
      slides.flatMap((shapes, index) => [
        [
          `ppt/slides/slide${numbers[index]}.xml`,
          `<p:sld ${SLIDE_NAMESPACES}><p:cSld><p:spTree>${shapes}</p:spTree></p:cSld></p:sld>`,
        ],
        [`ppt/slides/_rels/slide${numbers[index]}.xml.rels`, relationshipsOf(others)],
      ]),
    ),
    ...Object.fromEntries(
      Object.entries(related).map(([type, xml]) => [`ppt/${type}.xml`, xml.replace(">", ` ${SLIDE_NAMESPACES}>`)]),
    ),
  });
}

export const lineOf = (text) => `<a:p><a:r><a:t>${text}</a:t></a:r></a:p>`;

/** A text box, or a placeholder of a type. `box` is `[left, top, width, height]`. */
export function shapeOf(paragraphs, { type, box } = {}) {
  const place = box && `<a:xfrm><a:off x="${box[0]}" y="${box[1]}"/><a:ext cx="${box[2]}" cy="${box[3]}"/></a:xfrm>`;
  const placeholder = type ? `<p:ph type="${type}"/>` : "";
  return `<p:sp><p:nvSpPr><p:cNvPr/><p:nvPr>${placeholder}</p:nvPr></p:nvSpPr><p:spPr>${place ?? ""}</p:spPr><p:txBody>${paragraphs}</p:txBody></p:sp>`;
}

const ODF_NAMESPACES = Object.entries({ office: 0, text: 0, style: 0, table: 0, presentation: 0, draw: "drawing" })
  .map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name || prefix}:1.0"`)
  .join(" ");

/** A flat OpenDocument file. `kind` is `text` or `presentation`, and `head` is what precedes the body. */
export const flatOdfOf = (kind, body, head = "") =>
  `<office:document ${ODF_NAMESPACES}>${head}<office:body><office:${kind}>${body}</office:${kind}></office:body></office:document>`;

/** An EPUB 2 with these pages, in order. Each entry of `contents` is `[label, href]`. */
export function epubOf(pages, contents = [], others = {}) {
  const names = Object.keys(pages);
  const items = names.map((name, id) => `<item id="p${id}" href="${name}" media-type="application/xhtml+xml"/>`);
  const points = contents.map(
    ([label, href]) => `<navPoint><navLabel><text>${label}</text></navLabel><content src="${href}"/></navPoint>`,
  );
  return zipOf({
    mimetype: "application/epub+zip",
    "META-INF/container.xml": '<container><rootfiles><rootfile full-path="b/book.opf"/></rootfiles></container>',
    "b/book.opf": `<package><metadata><dc:title>Tides</dc:title></metadata><manifest>${items.toReversed().join("")}<item id="n" href="toc.ncx"/></manifest><spine toc="n">${names.map((_, id) => `<itemref idref="p${id}"/>`).join("")}</spine></package>`,
    "b/toc.ncx": `<ncx><navMap>${points.join("")}</navMap></ncx>`,
    ...Object.fromEntries(
      names.map((name) => [`b/${name}`, `<html><head><title/></head><body>${pages[name]}</body></html>`]),
    ),
    ...others,
  });
}

/** A notebook. A string is a Markdown cell, and `[source, ...outputs]` is a code cell. */
export const notebookOf = (...cells) =>
  JSON.stringify({
    cells: cells.map((cell) =>
      typeof cell === "string"
        ? { cell_type: "markdown", source: cell.split(/(?<=\n)/) }
        : { cell_type: "code", source: cell[0], outputs: cell.slice(1) },
    ),
    metadata: { language_info: { name: "python" } },
    nbformat: 4,
  });
