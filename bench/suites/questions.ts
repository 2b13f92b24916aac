import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadBusiness } from "../../src/frontends/cli/demo/load-business.ts";
import { CLOSED_BUSINESS, generateBusiness } from "../business/generate.ts";
import { CACHE, ROOT } from "../lib/paths.ts";
import { startTable } from "../lib/report.ts";
import { Clew } from "../lib/timing.ts";

export async function questionsSuite(): Promise<void> {
  const folder = join(CACHE, "business");
  rmSync(folder, { recursive: true, force: true });
  const clew = await Clew.open({ store: join(folder, ".clew"), llm: false });
  await loadBusiness(clew, generateBusiness(), folder);

  const row = startTable("Business questions", [
    "",
    "Questions",
    "Exactly right",
    "Wrong counts or sets",
    "Refused when empty",
    "Count, median",
  ]);
  const share = (value: number | null) => (100 * value!).toFixed(1);

  const runs = [false, true].flatMap((isClosed) => ["seen", "unseen"].map((part) => ({ part, isClosed })));
  writeFileSync(join(folder, "closed.yaml"), CLOSED_BUSINESS);

  for (const { part, isClosed } of runs) {
    if (isClosed) await clew.ontology.lock(join(folder, "closed.yaml"));
    const { questions, measures, times } = await clew.evaluate(
      join(ROOT, "bench", "business", `questions-${part}.jsonl`),
    );
    const counting = times.find(({ shape }) => shape === "count")!.medianMs;
    row(
      isClosed ? `${part}, with \`complete\`` : part,
      String(questions),
      share(measures.exact.value),
      String(measures.wrongFigures.value),
      share(measures.refusalWhenEmpty.value),
      `${counting.toFixed(0)} ms`,
    );
  }
  await clew.close();
}
