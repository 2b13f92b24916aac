import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Answer, Clew } from "../../src/index.ts";
import { ROOT } from "../lib/paths.ts";
import { startTable } from "../lib/report.ts";
import { MODELS } from "../lib/stores.ts";
import { FORMATS, makeFiles } from "../tables/make-files.ts";
import { type Half, readTables } from "../tables/read-tables.ts";

type Verdict = "right" | "wrong" | "unanswered" | "left alone";

/** Asks for the same cells in each format. Each format has a store of its own, which also holds the demo's notes. */
export const cellsSuite = (half: Half) => async (): Promise<void> => {
  const tables = readTables(half);
  const [folder, questions] = [makeFiles(tables), tables.flatMap((table) => table.questions)];
  const withValue = questions.filter(({ answer }) => answer !== undefined).length;
  const row = startTable(`Table cells: the ${half} half`, [
    "Format",
    "Cells",
    "Right",
    "Empty or absent",
    "Left alone",
    "Wrong",
  ]);
  const misses: string[] = [];

  for (const format of FORMATS) {
    const store = mkdtempSync(join(tmpdir(), "clew-bench-"));
    const clew = await Clew.open({ store, ...MODELS, llm: false });
    const counts: Record<Verdict, number> = { right: 0, wrong: 0, unanswered: 0, "left alone": 0 };
    try {
      await clew.add([join(ROOT, "demo", "notes"), join(folder, format)]);
      for (const { question, answer } of questions) {
        const given = await clew.ask(question);
        const verdict = verdictOf(given, answer);
        counts[verdict]++;
        if (verdict === "wrong" || verdict === "unanswered")
          misses.push(`${format}, ${verdict}: ${question} (${given.answer ?? given.status})`);
      }
    } finally {
      await clew.close();
      rmSync(store, { recursive: true, force: true });
    }
    row(format, withValue, counts.right, questions.length - withValue, counts["left alone"], counts.wrong);
  }
  console.log(`\n${misses.join("\n")}`);
};

/** Only a direct answer counts. A quote of the right row without one is `unanswered`. Commas are ignored, since LibreOffice shows 14,100 as 14100. */
function verdictOf({ answer }: Answer, expected: string | undefined): Verdict {
  if (answer === null) return expected === undefined ? "left alone" : "unanswered";
  return answer.replaceAll(",", "") === expected?.replaceAll(",", "") ? "right" : "wrong";
}
