// A Word or PowerPoint file is a ZIP of XML parts, which refer to each other through relationships (ECMA-376, part 2).
import { posix } from "node:path";
import { decodePercent } from "../../core/text/decode.ts";
import { openArchive } from "../archive/open-archive.ts";
import { childrenOf, type Element, type Namespaces, parseXml } from "../archive/xml.ts";

/** A namespace has one URI in transitional files and another in strict ones. */
const urisOf = (area: string, name: string): string[] => [
  `http://schemas.openxmlformats.org/${area}/2006/${name}`,
  `http://purl.oclc.org/ooxml/${area}/${name}`,
];

const NAMESPACES: Namespaces = {
  p: urisOf("presentationml", "main"),
  w: urisOf("wordprocessingml", "main"),
  wp: urisOf("drawingml", "wordprocessingDrawing"),
  a: urisOf("drawingml", "main"),
  c: urisOf("drawingml", "chart"),
  dgm: urisOf("drawingml", "diagram"),
  r: urisOf("officeDocument", "relationships"),
  m: urisOf("officeDocument", "math"),
  mc: "http://schemas.openxmlformats.org/markup-compatibility/2006",
  a14: "http://schemas.microsoft.com/office/drawing/2010/main",
  p188: "http://schemas.microsoft.com/office/powerpoint/2018/8/main",
  w14: "http://schemas.microsoft.com/office/word/2010/wordml",
  cx: "http://schemas.microsoft.com/office/drawing/2014/chartex",
  v: "urn:schemas-microsoft-com:vml",
  o: "urn:schemas-microsoft-com:office:office",
  dc: "http://purl.org/dc/elements/1.1/",
  dcterms: "http://purl.org/dc/terms/",
};

interface Relationship {
  /** The last step of the type's URI, such as `notesSlide`. */
  type: string;
  target: string;
  isExternal: boolean;
}

/** One part of the file, from which the parts that it refers to can be reached. */
export class PackagePart {
  readonly #path: string;
  readonly #files: ReadonlyMap<string, Uint8Array>;
  readonly #opened: Map<string, PackagePart>;
  #root: Element | undefined;
  #relationships: Map<string, Relationship> | undefined;

  private constructor(path: string, files: ReadonlyMap<string, Uint8Array>, opened: Map<string, PackagePart>) {
    this.#path = path;
    this.#files = files;
    this.#opened = opened;
  }

  /** The package itself, which has relationships and no XML. Names are compared without case, as the standard says. */
  static open(bytes: Uint8Array, wanted: RegExp = /\.(?:xml|rels)$/i): PackagePart {
    const entries = Object.entries(openArchive(bytes, (name) => wanted.test(name)));
    const files = new Map(
      entries.map(([name, data]) => [posix.join("/", name.replaceAll("\\", "/").toLowerCase()), data]),
    );
    return new PackagePart("/", files, new Map());
  }

  get path(): string {
    return this.#path;
  }

  get bytes(): Uint8Array {
    return this.#files.get(this.#path) ?? new Uint8Array();
  }

  /** The part at a path from this one's folder, for a file that leaves out a relationship. */
  at(target: string): PackagePart | undefined {
    return this.#follow({ type: "", target, isExternal: false });
  }

  get root(): Element {
    this.#root ??= parseXml(this.#files.get(this.#path) ?? "", NAMESPACES);
    return this.#root;
  }

  byId(id: string | undefined): PackagePart | undefined {
    return this.#follow(this.#related().get(id ?? ""));
  }

  byType(type: string): PackagePart[] {
    return [...this.#related().values()].flatMap((each) => (each.type === type && this.#follow(each)) || []);
  }

  /** The address of a hyperlink. */
  addressOf(id: string | undefined): string | undefined {
    const relationship = this.#related().get(id ?? "");
    return relationship?.isExternal ? relationship.target : undefined;
  }

  #follow(relationship: Relationship | undefined): PackagePart | undefined {
    if (!relationship || relationship.isExternal) return undefined;
    const path = posix.resolve(posix.dirname(this.#path), decodePercent(relationship.target).toLowerCase());
    if (!this.#files.get(path)?.length) return undefined;

    if (!this.#opened.has(path)) this.#opened.set(path, new PackagePart(path, this.#files, this.#opened));
    return this.#opened.get(path);
  }

  #related(): Map<string, Relationship> {
    if (this.#relationships) return this.#relationships;

    const file = this.#files.get(posix.join(posix.dirname(this.#path), "_rels", `${posix.basename(this.#path)}.rels`));
    this.#relationships = new Map(
      childrenOf(file && parseXml(file)).map(({ attribs: { Id = "", Type = "", Target = "", TargetMode } }) => [
        Id,
        { type: posix.basename(Type), target: Target, isExternal: TargetMode === "External" },
      ]),
    );
    return this.#relationships;
  }
}

/** XML Schema's booleans are `1` and `true`. */
export const isTrue = (value: string | undefined): boolean => value === "1" || value === "true";

/** An element's children, where each set of alternatives is replaced by the one for the newest programs. */
export function chosenChildren(parent: Element | undefined): Element[] {
  return childrenOf(parent).flatMap((child) =>
    child.name === "mc:AlternateContent" ? chosenChildren(childrenOf(child)[0]) : child,
  );
}
