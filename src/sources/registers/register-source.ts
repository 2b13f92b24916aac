import { fileURLToPath } from "node:url";
import { codeOf } from "../../core/model/errors.ts";
import type { Item, Problem, Read, ReadOptions } from "../../core/model/source.ts";
import { contentHash } from "../../core/text/hash.ts";
import { empty, problem, unreadable } from "../../formats/problems.ts";
import { hiddenPartsOf } from "../../formats/tables/hidden-parts.ts";
import { readTables } from "../../formats/tables/read-tables.ts";
import { RecordParser, type RegisterShape } from "../../formats/tables/record-parser.ts";
import { isRegisterFile, UNREAD_SPREADSHEET } from "../../formats/tables/register-files.ts";
import { registerTablesOf } from "../../formats/tables/register-tables.ts";
import { NotATable } from "../../formats/tables/table.ts";
import { STRIKING_RULE } from "../../formats/tables/workbook/sheet.ts";
import { FileSource } from "../files/file-source.ts";

const PARSER_VERSION = 3;
const MAX_LISTED_PROBLEMS = 100;

/** A CSV, TSV, JSONL, XLSX or ODS file, or a folder of them, whose rows are entities of one type. */
export class RegisterSource extends FileSource {
  override readonly version: string;
  readonly #shape: RegisterShape;

  constructor(uri: string, shape: RegisterShape) {
    super(uri);
    this.#shape = shape;
    this.version = contentHash(PARSER_VERSION, shape.type, shape.dateOrder, [...shape.columns]).slice(0, 12);
  }

  protected override whyLeftOut(key: string, isFolder: boolean): string | undefined {
    if (isFolder || isRegisterFile(key)) return undefined;
    return UNREAD_SPREADSHEET.test(key) ? super.whyLeftOut(key, isFolder) : "not a table";
  }

  override async *read(item: Item, { onShare, signal }: ReadOptions): AsyncIterable<Read> {
    let file: Awaited<ReturnType<typeof readTables>>;
    try {
      file = await readTables(fileURLToPath(item.uri), signal);
    } catch (error) {
      if (error instanceof NotATable) return yield problem(item.uri, "bad-register", error.message);
      if (codeOf(error) === undefined) throw error;
      return yield unreadable(item.uri, error);
    }

    if (file.workbook) yield* hiddenPartsOf(file.workbook, item.uri);
    const keys = new Map<string, number>();
    const parsers = file.tables
      .flatMap((sheet) => registerTablesOf(sheet, this.#shape.columns))
      .map((table) => new RecordParser(item, table, this.#shape, keys));

    // A workbook's other sheets and tables are notes and summaries.
    const usable = parsers.filter((parser) => parser.canName);
    const total = usable.reduce((sum, parser) => sum + parser.rows.length, 0);
    if (usable.length === 0)
      return yield this.#unusable(
        item,
        parsers.find((parser) => parser.names.length > 0),
      );

    const rule = file.workbook?.sheets.flatMap(({ unread }) => unread).find((what) => what.startsWith(STRIKING_RULE));
    const caveat = rule && `It has ${rule}. Such rules are not applied, so those rows are counted.`;

    let [done, problems] = [0, 0];
    for (const parser of usable) {
      for (const row of parser.rows) {
        onShare?.(done++ / total);
        for (const result of parser.read(row)) {
          if ("text" in result) result.caveat ??= caveat;
          if (!("failure" in result) || ++problems <= MAX_LISTED_PROBLEMS) yield result;
        }
      }
    }
    if (problems > MAX_LISTED_PROBLEMS)
      yield problem(
        item.uri,
        "bad-row",
        `${problems - MAX_LISTED_PROBLEMS} more rows have problems. Correct those above, then sync.`,
      );
  }

  #unusable(item: Item, first: RecordParser | undefined): Problem {
    if (!first) return empty(item.uri);

    const { type, columns } = this.#shape;
    const wanted = [...columns.values()].flatMap((column) => (column.is === "identifier" ? [column.field] : []));
    const cause = `No column says which ${type} a row is: its columns are ${first.names.slice(0, 12).join(", ")}.`;
    const fix = `Name one ${[...new Set([...wanted, "name"])].join(" or ")}, or map it under \`columns\` in the ontology.`;
    return problem(item.uri, "bad-register", `${cause} ${fix}`);
  }
}
