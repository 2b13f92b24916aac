import { readFileSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { open } from "../support/fixtures.ts";
import { breaksOf } from "./promises.ts";
import { surfaceOf } from "./surface.ts";

const PROMISED = new URL("surface.txt", import.meta.url);

it("keeps every type, flag, route and tool that was promised", async () => {
  const [now, promised] = [surfaceOf(await open()), readFileSync(PROMISED, "utf8").replaceAll("\r\n", "\n")];
  expect(breaksOf(promised, now), "Programs that were written against a release would fail").toEqual([]);

  if (process.env.CLEW_PROMISE) writeFileSync(PROMISED, now);
  else expect(now, "If this is to stay for good, run this test with CLEW_PROMISE=1").toBe(promised);
});

const SAMPLE = `value .find (0) .words: string
value .find (0) .limit?: number
value .find (0) .store: instance
value .find (): @Found
@Found .kind: "note" | "paper"
@Found .count: number
@Found .next?: @Found
`;

it.each([
  ["a field of a result goes", "@Found .count: number\n", "", "value .find () has lost .count"],
  ["it becomes optional", ".count:", ".count?:", "value .find () has lost .count"],
  ["it may be null", ".count: number", ".count: null | number", "value .find () .count may now be null"],
  ["a choice goes", ' | "paper"', "", 'value .find () .kind has lost "paper"'],
  ["an option goes", ".limit?", ".most?", "value .find (0) has lost .limit?"],
  ["an option is needed", ".limit?", ".limit", "value .find (0) now needs .limit"],
  ["an argument is needed", "@Found .kind", "value .find (1): string\n@Found .kind", "value .find now needs (1)"],
])("sees a break where %s", (_, was, is, fault) => {
  expect(breaksOf(SAMPLE, SAMPLE.replace(was, is))).toContain(fault);
});

it.each([
  ["a shape is renamed", "@Found", "@Result"],
  ["a result gains a field and a choice", '"paper"', '"paper" | "task"\n@Found .score: number'],
  ["a class gains a method", ": instance", ": instance\nvalue .find (0) .store .close (): void"],
  ["a result always has a field", ".next?", ".next"],
  ["an input takes more, or needs less", ".words: string", ".words?: number | string"],
])("sees none where %s", (_, was, is) => {
  expect(breaksOf(SAMPLE, SAMPLE.replaceAll(was, is))).toEqual([]);
});
