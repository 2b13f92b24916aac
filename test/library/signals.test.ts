import { beforeAll, expect, it } from "vitest";
import { folderOf, open } from "../support/fixtures.ts";

const READS = {
  status: (clew, call) => clew.status(call),
  list: (clew, call) => clew.list("", call),
  show: (clew, call) => clew.show("Boat.md", call),
  read: (clew, call) => clew.read("Boat.md", call),
  links: (clew, call) => clew.links("Boat.md", call),
  code: (clew, call) => clew.code("open", call),
  "graph.status": (clew, call) => clew.graph.status(call),
  "graph.select": (clew, call) => clew.graph.select({ type: "Note" }, call),
  "graph.export": (clew, call) => clew.graph.export("json", call),
};

let clew;
beforeAll(async () => {
  clew = await open();
  await clew.add(folderOf({ "Boat.md": "It has a [[Mast]].", "Mast.md": "It is spruce." }));
});

it.each(Object.entries(READS))("%s ends with a signal that aborts under way, and alone", async (_, read) => {
  const stop = new AbortController();
  const [stopped, other] = [read(clew, { signal: stop.signal }), read(clew, {})];
  stop.abort(new Error("Enough."));

  await expect(stopped).rejects.toThrow("Enough.");
  expect(await other).toEqual(await read(clew, {}));
});
