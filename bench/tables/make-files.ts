// Writes each table in five formats. LibreOffice makes the Word and Excel files, and Chromium prints the PDFs.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { contentHash } from "../../src/core/text/hash.ts";
import { CACHE } from "../lib/paths.ts";
import type { BenchTable } from "./read-tables.ts";

export const FORMATS = ["md", "docx", "html", "xlsx", "pdf"] as const;

/** Every other table is ruled all round, and the rest have only a line under the header. */
const STYLES = ["td, th { border: 1px solid }", "th { border-bottom: 1px solid }"];

/** Returns a folder with a subfolder for each format. The files are kept between runs. */
export function makeFiles(tables: readonly BenchTable[]): string {
  const pages = tables.map((table, index) => pageOf(table, STYLES[index % STYLES.length]!));
  const folder = join(CACHE, "tables", contentHash(pages).slice(0, 12));
  const pathOf = (format: string, { title }: BenchTable) => join(folder, format, `${title}.${format}`);
  if (FORMATS.every((format) => tables.every((table) => existsSync(pathOf(format, table))))) return folder;

  for (const format of FORMATS) mkdirSync(join(folder, format), { recursive: true });
  for (const [index, table] of tables.entries()) {
    writeFileSync(pathOf("md", table), noteOf(table));
    writeFileSync(pathOf("html", table), pages[index]!);
    const printing = ["--headless", "--no-sandbox", "--no-pdf-header-footer", `--print-to-pdf=${pathOf("pdf", table)}`];
    execFileSync("chromium", [...printing, pathToFileURL(pathOf("html", table)).href], { stdio: "ignore" });
  }

  const sources = readdirSync(join(folder, "html")).map((name) => join(folder, "html", name));
  const profile = `-env:UserInstallation=${pathToFileURL(join(CACHE, "libreoffice"))}`;
  for (const [format, filter] of Object.entries({ docx: "HTML (StarWriter)", xlsx: "HTML (StarCalc)" })) {
    const converting = [`--infilter=${filter}`, "--convert-to", format, "--outdir", join(folder, format)];
    execFileSync("soffice", ["--headless", profile, ...converting, ...sources], { stdio: "ignore" });
  }
  return folder;
}

const isMerged = (cell: string | undefined): boolean => cell === "^" || cell === "<";

function pageOf(table: BenchTable, style: string): string {
  return `<!doctype html><html lang="en-GB"><meta charset="utf-8"><title>${table.title}</title>
<style>table { border-collapse: collapse } td, th { padding: 3px 12px; text-align: left } ${style}</style>
<h1>${table.title}</h1>\n${htmlTableOf(table)}</html>`;
}

/** Markdown cannot merge cells or do without a header, so such a table is HTML within the note. */
function noteOf(table: BenchTable): string {
  const [header, ...rows] = table.rows.map(({ cells }) => cells);
  const needsHtml = !table.rows[0]!.isHeader || table.rows.some(({ cells }) => cells.some(isMerged));
  const lines = [header!, header!.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  return `# ${table.title}\n\n${needsHtml ? htmlTableOf(table) : lines.join("\n")}\n`;
}

function htmlTableOf({ rows }: BenchTable): string {
  const runOf = (cells: (string | undefined)[], mark: string) => 1 + [...cells, ""].findIndex((cell) => cell !== mark);
  const lines = rows.map(({ cells, isHeader }, row) => {
    const written = cells.map((cell, column) => {
      const below = rows.slice(row + 1).map((each) => each.cells[column]);
      const spans = Object.entries({ colspan: runOf(cells.slice(column + 1), "<"), rowspan: runOf(below, "^") });
      const attributes = spans.map(([name, span]) => (span > 1 ? ` ${name}="${span}"` : "")).join("");
      const tag = isHeader ? "th" : "td";
      return isMerged(cell) ? "" : `<${tag}${attributes}>${cell}</${tag}>`;
    });
    return `<tr>${written.join("")}</tr>\n`;
  });

  const depth = rows.filter(({ isHeader }) => isHeader).length;
  const head = depth > 0 ? `<thead>\n${lines.slice(0, depth).join("")}</thead>\n` : "";
  return `<table>\n${head}<tbody>\n${lines.slice(depth).join("")}</tbody>\n</table>`;
}
