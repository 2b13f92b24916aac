import { readFileSync } from "node:fs";
import { documentOf } from "../../src/formats/content/document-of.ts";
import { convertWord } from "../../src/formats/word/convert.ts";
import { docxOf } from "./made-files.ts";

const NAMESPACES = [
  'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"',
  'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"',
].join(" ");

/** A file in test/formats/word. LibreOffice wrote the agreement, Pandoc the equations, and python-docx the rest. */
export const wordSample = (name) => readFileSync(new URL(`../formats/word/${name}`, import.meta.url));

/** The text that a DOCX or RTF file is stored as, with one line end between blocks. */
export async function storedText(bytes) {
  const content = await convertWord(typeof bytes === "string" ? Buffer.from(bytes, "latin1") : bytes);
  return documentOf({ key: "a.docx", uri: "file:///a.docx" }, content, { kind: "word" }).text.replaceAll("\n\n", "\n");
}

export const run = (text, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;

/** A paragraph of plain text, or of XML. */
export const paragraph = (content, properties = "") =>
  `<w:p><w:pPr>${properties}</w:pPr>${content.startsWith("<") ? content : run(content)}</w:p>`;

export const value = (name, written) => `<w:${name} w:val="${written}"/>`;

/**
 * A Word file with further parts, each given as its name and what its root holds. The body names a part, or any of
 * `files`, by its name as the relationship's id.
 */
export function wordFileOf(body, parts = {}, files = {}) {
  const all = {
    ...Object.fromEntries(
      Object.entries(parts).map(([name, xml]) => [`${name}.xml`, `<w:${name} ${NAMESPACES}>${xml}</w:${name}>`]),
    ),
    ...files,
  };
  const relationships = Object.keys(all).map((name) => {
    const id = name.split(".")[0];
    return `<Relationship Id="${id}" Type="urn:types/${id.startsWith("chunk") ? "aFChunk" : id}" Target="${name}"/>`;
  });
  return docxOf(body, {
    ...Object.fromEntries(Object.entries(all).map(([name, data]) => [`word/${name}`, data])),
    "word/_rels/document.xml.rels": `<Relationships>${relationships.join("")}</Relationships>`,
  });
}
