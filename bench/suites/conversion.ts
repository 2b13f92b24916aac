import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CLI, PLAIN_ENV } from "../lib/processes.ts";
import { startTable } from "../lib/report.ts";
import { makeFiles } from "../tables/make-files.ts";
import { readTables } from "../tables/read-tables.ts";

const TURNS = 3;

/**
 * The CPU time of `clew add --no-embed` on folders of formatted files. `CLEW_BENCH_BASELINE` names the `cli.js` of
 * another build to compare with, and `CLEW_BENCH_FILES` names further folders.
 */
export async function conversionSuite(data: string): Promise<void> {
  const tables = makeFiles(readTables("studied"));
  const folders = [
    ...["docx", "html", "pdf"].map((format) => join(tables, format)),
    join(data, "files", "papers"),
    ...(process.env.CLEW_BENCH_FILES?.split(":") ?? []),
  ];
  const builds = [CLI, ...(process.env.CLEW_BENCH_BASELINE ? [process.env.CLEW_BENCH_BASELINE] : [])];
  const row = startTable("Conversion, in seconds of CPU", ["Folder", "Files", "This build", "Baseline", "Ratio"]);

  for (const folder of folders) {
    const turns = Array.from({ length: TURNS }, () => builds.map((cli) => cpuSecondsToAdd(folder, cli)));
    const [own = 0, baseline] = builds.map((_, build) => Math.min(...turns.map((turn) => turn[build]!)));
    const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    row(folder, files.length, own.toFixed(2), baseline?.toFixed(2) ?? "", baseline ? (own / baseline).toFixed(2) : "");
  }
}

/** The shell's `times` counts the conversion processes too, which Node's own figures leave out. */
function cpuSecondsToAdd(folder: string, cli: string): number {
  const store = mkdtempSync(join(tmpdir(), "clew-bench-"));
  try {
    const command = [process.execPath, cli, "add", folder, "--no-embed", "--store", store];
    const output = execFileSync("bash", ["-c", '"$@" > /dev/null 2>&1; times', "bash", ...command], { env: PLAIN_ENV });
    const ofChildren = String(output).trim().split("\n").at(-1)!;
    return [...ofChildren.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
      (sum, [, minutes, seconds]) => sum + Number(minutes) * 60 + Number(seconds),
      0,
    );
  } finally {
    rmSync(store, { recursive: true, force: true });
  }
}
