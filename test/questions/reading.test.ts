// @module-tag slow
import { beforeAll, expect, it } from "vitest";
import { folderOf, openWithModels } from "../support/fixtures.ts";
import { ledger } from "../support/ledger.ts";

let clew;
beforeAll(async () => {
  clew = await openWithModels();
  await clew.add(
    folderOf({
      "Salt Road.md": "Salt Road is a 1994 Norwegian film directed by Edda Morven. It stars Piet Halloran.",
      "Low Tide.md": "Low Tide is a 2003 Irish film directed by Colm Devane.",
      "Edda Morven.md": "Edda Morven (born 4 March 1961 in Bergen) is a Norwegian film director and painter.",
      "Colm Devane.md": "Colm Devane (born 9 June 1948 in Galway) is an Irish film director.",
      "Piet Halloran.md": "Piet Halloran (born 1970 in Utrecht) is a Dutch actor and painter.",
      "Ben Varra.md": "Ben Varra is a mountain. It is 3,100 feet high.",
      "Mount Keld.md": "Mount Keld is a mountain. It is 1,200 metres high.",
      "House.md": "The boiler is not under warranty. The roof is insured.",
    }),
  );
});

it.each([
  ["Where was the director of Salt Road born?", "Bergen", 2],
  ["Which film was released first, Low Tide or Salt Road?", "Salt Road", 2],
  ["Who is younger, Colm Devane or Edda Morven?", "Edda Morven", 2],
  ["Which film has the older director, Salt Road or Low Tide?", "Low Tide", 4],
  ["Which is higher, Ben Varra or Mount Keld?", "Mount Keld", 2],
  ["Is Colm Devane older than Piet Halloran?", "yes", 2],
  ["Do Edda Morven and Colm Devane have the same nationality?", "no", 2],
  ["Are Edda Morven and Piet Halloran both painters?", "yes", 2],
  ["Is the roof insured?", "yes", 1],
  ["Is the boiler under warranty?", "no", 1],
])("answers %j from a quote for each side and each hop", async (question, answer, documents) => {
  const found = await clew.ask(question);
  expect(found.answer).toBe(answer);
  expect(new Set(found.claims.map(({ citations }) => citations[0].document.id)).size).toBe(documents);
});

it("reads one fact from a passage where the graph has none, and takes no other relation for it", async () => {
  const files = { "notes.md": "Will Hartley rejected INV-4. Approval for INV-3 came from Mei Tanaka." };
  const business = await ledger(files, { reader: undefined, reranker: undefined, checker: false });
  expect(await business.ask("Who approved INV-3?")).toMatchObject({ shape: "unit", answer: "Mei Tanaka" });
  expect(await business.ask("Who approved INV-4?")).toMatchObject({ status: "refused" });
  expect((await business.ask("Who approved INV-4?", { shape: "unit" })).answer).not.toBe("Mei Tanaka");
});

it.each(["Who died first, Colm Devane or Edda Morven?", "Which is better, Low Tide or Salt Road?"])(
  "gives no direct answer to %j",
  async (question) => {
    expect((await clew.ask(question)).answer).toBeNull();
  },
);
