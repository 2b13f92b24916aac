import { posix } from "node:path";
import { openArchive } from "../../archive/open-archive.ts";
import { childrenOf, type Element, type Namespaces, parseXml } from "../../archive/xml.ts";

/** A namespace's URIs in transitional and in strict files. */
const both = (area: string, name: string): string[] => [
  `http://schemas.openxmlformats.org/${area}/2006/${name}`,
  `http://purl.oclc.org/ooxml/${area}/${name}`,
];

const NAMESPACES: Namespaces = {
  w: both("wordprocessingml", "main"),
  r: both("officeDocument", "relationships"),
  m: both("officeDocument", "math"),
  a: both("drawingml", "main"),
  c: both("drawingml", "chart"),
  dgm: both("drawingml", "diagram"),
  wp: both("drawingml", "wordprocessingDrawing"),
  mc: "http://schemas.openxmlformats.org/markup-compatibility/2006",
  w14: "http://schemas.microsoft.com/office/word/2010/wordml",
  cx: "http://schemas.microsoft.com/office/drawing/2014/chartex",
  v: "urn:schemas-microsoft-com:vml",
  o: "urn:schemas-microsoft-com:office:office",
  dc: "http://purl.org/dc/elements/1.1/",
  dcterms: "http://purl.org/dc/terms/",
};

/** The parts that may hold text. Pictures, fonts and embedded objects are never unpacked. */
const TEXT_PART = /^(?!.*\/embeddings\/).*\.(?:xml|rels|x?html?|mht|mhtml|rtf|txt|docx|dat)$/i;

export interface Relationship {
  /** The last word of the type's URI, such as `styles`. */
  type: string;
  /** As written, which is what a link needs. */
  target: string;
  /** The path of the part that it leads to. */
  path: string;
}

/** The parts of a Word file, and the relationships by which they name each other. */
export class WordPackage {
  readonly #files: Map<string, Uint8Array>;
  readonly #relationships = new Map<string, Map<string, Relationship>>();

  constructor(bytes: Uint8Array) {
    const files = Object.entries(openArchive(bytes, (name) => TEXT_PART.test(name)));
    this.#files = new Map(files.map(([name, data]) => [name.replaceAll("\\", "/").toLowerCase(), data]));
  }

  /** A part's bytes. Each part is given once, so that a part which is named many times is read once. */
  take(path: string | undefined): Uint8Array | undefined {
    const name = path?.toLowerCase() ?? "";
    const bytes = this.#files.get(name);
    this.#files.delete(name);
    return bytes?.length ? bytes : undefined;
  }

  takeXml(path: string | undefined): Element | undefined {
    const bytes = this.take(path);
    return bytes && parseXml(bytes, NAMESPACES);
  }

  /** A part's relationships by their ids. The path "" gives those of the whole file. */
  relationshipsOf(path: string): Map<string, Relationship> {
    const known = this.#relationships.get(path);
    if (known) return known;

    const { dir, base } = posix.parse(path);
    const listed = childrenOf(this.takeXml(posix.join(dir, "_rels", `${base}.rels`)));
    const found = new Map(
      listed.map(({ attribs: { Id = "", Type = "", Target = "" } }) => [
        Id,
        { type: posix.basename(Type), target: Target, path: posix.resolve("/", dir, Target).slice(1) },
      ]),
    );
    this.#relationships.set(path, found);
    return found;
  }

  /** The path of the first part of a type that another part names. */
  pathOf(type: string, from: string): string | undefined {
    return [...this.relationshipsOf(from).values()].find((each) => each.type === type)?.path;
  }
}
