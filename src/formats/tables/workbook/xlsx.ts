import { posix } from "node:path";
import type { Unzipped } from "fflate";
import { isTrue, scanXml, withoutPrefixes } from "./scan-xml.ts";
import type { Sheet, SizeLimit, Workbook } from "./sheet.ts";
import { SheetBuilder } from "./sheet-builder.ts";
import { readCells, type SharedParts } from "./xlsx-cells.ts";
import { readBoxes, readComments, readDrawing, readPeople, readThreads, readTicks } from "./xlsx-overlays.ts";
import { readStyles } from "./xlsx-styles.ts";
import { readSharedStrings } from "./xlsx-text.ts";

/** A link from one part of the archive to another. `type` is the last word of its kind's address. */
interface Relationship {
  id: string | undefined;
  type: string;
  path: string;
}

/** Reads an XLSX or XLSM file from its unpacked parts. A formula gives the result that was saved with it. */
export function readXlsx(parts: Unzipped, limit: SizeLimit): Workbook {
  const path = relationshipsOf(parts, "").find(({ type }) => type === "officeDocument")?.path ?? "xl/workbook.xml";
  const { listed, isFrom1904, isStale } = readSheetList(parts[path]);
  if (listed.length === 0) throw new Error("it has no sheets");

  const links = relationshipsOf(parts, path);
  const paths = new Map(links.map((link) => [link.id, link.path]));
  const partOf = (type: string) => partsOf(parts, links, type)[0];
  const shared = {
    strings: readSharedStrings(partOf("sharedStrings")),
    styles: readStyles(partOf("styles"), isFrom1904),
    isStale,
  };
  const people = readPeople(partOf("person"));

  const sheets = listed
    .filter(({ isHidden }) => !isHidden)
    .map(({ name, id }) => readSheet(parts, paths.get(id) ?? "", new SheetBuilder(name, limit), { ...shared, people }));
  return { sheets, hiddenSheets: listed.flatMap(({ name, isHidden }) => (isHidden ? name : [])), isFrom1904 };
}

function readSheetList(xml: Uint8Array | undefined) {
  const listed: { name: string; id: string | undefined; isHidden: boolean }[] = [];
  let [isFrom1904, isStale] = [false, false];

  scanXml(xml, {
    open(tag, attributes) {
      const { name = "", id, state = "visible", date1904, fullCalcOnLoad } = withoutPrefixes(attributes);
      if (tag === "sheet") listed.push({ name, id, isHidden: state !== "visible" });
      else if (tag === "workbookPr") isFrom1904 ||= isTrue(date1904);
      else if (tag === "calcPr") isStale = isTrue(fullCalcOnLoad);
    },
  });
  return { listed, isFrom1904, isStale };
}

function readSheet(
  parts: Unzipped,
  path: string,
  sheet: SheetBuilder,
  shared: SharedParts & { people: ReturnType<typeof readPeople> },
): Sheet {
  const xml = parts[path];
  if (!xml) throw new Error("a sheet is missing");
  const links = relationshipsOf(parts, path);

  const controls = readCells(xml, partsOf(parts, links, "table"), shared, sheet);
  const paths = new Map(links.map((link) => [link.id, link.path]));
  const ticks = readTicks(controls.map((id) => parts[paths.get(id) ?? ""]));

  for (const part of partsOf(parts, links, "comments")) readComments(part, sheet);
  for (const part of partsOf(parts, links, "threadedComment")) readThreads(part, shared.people, sheet);
  for (const part of partsOf(parts, links, "vmlDrawing")) readBoxes(part, ticks, sheet);
  for (const part of partsOf(parts, links, "drawing")) readDrawing(part, sheet);

  // Each part is read once, which frees its memory, and stops a file from listing one sheet a million times.
  for (const read of [path, ...links.filter(({ type }) => type !== "worksheet").map((link) => link.path)])
    delete parts[read];
  return sheet.finish();
}

function partsOf(parts: Unzipped, links: readonly Relationship[], type: string): Uint8Array[] {
  const paths = new Set(links.filter((link) => link.type === type).map(({ path }) => path));
  return [...paths].flatMap((path) => (Object.hasOwn(parts, path) ? [parts[path]!] : []));
}

/** The links of the part at `path`, or of the whole archive if that is "". */
function relationshipsOf(parts: Unzipped, path: string): Relationship[] {
  const folder = posix.dirname(path);
  const links: Relationship[] = [];

  scanXml(parts[posix.join(folder, "_rels", `${posix.basename(path)}.rels`)], {
    open(name, { Id, Type = "", Target = "" }) {
      if (name === "Relationship")
        links.push({ id: Id, type: posix.basename(Type), path: posix.resolve("/", folder, Target).slice(1) });
    },
  });
  return links;
}
