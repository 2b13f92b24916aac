import { readFileSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { open } from "../support/fixtures.ts";
import { surfaceOf } from "./surface.ts";

const PROMISED = new URL("surface.txt", import.meta.url);

it("keeps every type, flag, route and tool that was promised", async () => {
  const [now, promised] = [surfaceOf(await open()), readFileSync(PROMISED, "utf8").split(/\r?\n/).filter(Boolean)];
  const lacking = (lines, others) => lines.filter((line) => !others.has(line));
  expect(lacking(promised, new Set(now)), "Programs that were written against a release need these").toEqual([]);

  if (process.env.CLEW_PROMISE) writeFileSync(PROMISED, `${now.join("\n")}\n`);
  else
    expect(lacking(now, new Set(promised)), "If these are to stay for good, run this test with CLEW_PROMISE=1").toEqual(
      [],
    );
});
