import { join } from "node:path";
import { expect, it } from "vitest";
import { folderOf, open } from "../support/fixtures.ts";
import { ledger } from "../support/ledger.ts";

const fileOf = (name, text) => join(folderOf({ [name]: text }), name);
const pairsOf = (claims) => claims.map(({ citations }) => citations.map(({ quote }) => quote.replaceAll("\n", " ")));

it("quotes both sides of each agreement and conflict, and stores nothing", async () => {
  const clew = await ledger();
  const text =
    "Globex signed CT-8. Dana Reed rejected INV-1. INV-2 is paid. Acme Freight Ltd did not sign CT-7.\r\n" +
    "Zenith Logistics signed CT-7. Ask Sam Okoro about INV-99.";
  const before = await clew.status();
  const found = await clew.correlate(fileOf("letter.md", `\ufeff${text}`));

  expect(found).toMatchObject({ status: "answered", shape: "correlation" });
  expect(pairsOf(found.agreements)).toEqual([["Globex signed CT-8.", "Globex signed CT-8."]]);
  expect(pairsOf(found.conflicts)).toEqual([
    ["Dana Reed rejected INV-1.", "Dana Reed approved INV-1."],
    ["INV-2 is paid.", expect.stringContaining("state: overdue")],
    ["Acme Freight Ltd did not sign CT-7.", "Acme Freight Ltd signed CT-7 on 2 May 2024."],
  ]);
  expect(found.links.at(-1)).toMatchObject({
    source: { name: "Zenith Logistics" },
    isKnown: false,
    onRecord: [{ quote: expect.stringContaining("Acme") }],
  });
  expect(found.known.map(({ name }) => name)).toEqual(expect.arrayContaining(["Globex", "CT-8", "Dana Reed"]));
  expect(found.unregistered.map(({ name, candidates }) => [name, candidates?.length]).sort()).toEqual([
    ["INV-99", undefined],
    ["Sam Okoro", 2],
    ["Zenith Logistics", undefined],
  ]);

  for (const [own, stored] of found.claims.map((claim) => claim.citations)) {
    expect([own.external, text.slice(own.start, own.end)]).toEqual([true, own.quote]);
    expect((await clew.show(stored.document.id)).text.slice(stored.start, stored.end)).toBe(stored.quote);
  }
  expect(await clew.status()).toEqual(before);
});

it("compares a register row by row", async () => {
  const found = await (await ledger()).correlate(
    fileOf("new.csv", "number;amount\nINV-1;1000\nINV-2;6500\nINV-6;10\n"),
    { records: "Invoice" },
  );
  expect([found.agreements, found.conflicts].map((claims) => claims.map(({ text }) => text))).toEqual([
    ["The amount of INV-1 is 1000 in both."],
    ["The amount of INV-2 is 6500 in the file, and 6000 in the store."],
  ]);
  expect(found.unregistered).toMatchObject([{ name: "INV-6" }]);
});

it("compares notes by their links and their wording", async () => {
  const clew = await open();
  await clew.add(
    folderOf({ "Boiler.md": "The boiler service costs 120 pounds. The flue is safe. The engineer comes on Tuesday." }),
  );
  const found = await clew.correlate(
    fileOf(
      "call.md",
      "See [[Boiler]]. The boiler service costs 150 pounds. The flue is not safe. The engineer comes on Tuesday. Is the flue safe?",
    ),
  );

  expect(found.links).toMatchObject([{ type: "linksTo", target: { entity: { name: "Boiler", type: "Note" } } }]);
  expect(found.conflicts.map(({ text }) => text)).toEqual([
    "The file has 150 where the store has 120.",
    "One denies what the other says.",
  ]);
  expect(pairsOf(found.agreements)).toEqual([Array(2).fill("The engineer comes on Tuesday.")]);
});

it("takes no sentence for one that has its names the other way round, or another sign", async () => {
  const clew = await open();
  await clew.add(
    folderOf({ "a.md": "Acme paid Globex 500 euros for the lease. The balance of the account is -300 dollars." }),
  );
  const found = await clew.correlate(
    fileOf("b.md", "Globex paid Acme 500 euros for the lease. The balance of the account is 300 dollars."),
  );
  expect([found.agreements, found.conflicts.map(({ text }) => text)]).toEqual([
    [],
    ["The file has 300 where the store has -300."],
  ]);
});

it("refuses a file that shares nothing, and says what is wrong with one that cannot be read", async () => {
  const clew = await ledger();
  expect(await clew.correlate(fileOf("soup.md", "Simmer the lentils."))).toMatchObject({
    status: "refused",
    claims: [],
  });
  await expect(clew.correlate("absent.md")).rejects.toMatchObject({ code: "source-missing" });
  await expect(clew.correlate(folderOf())).rejects.toThrow("is a folder");
  await expect(clew.correlate(fileOf("big.txt", "word ".repeat(100_000)))).rejects.toThrow("over the limit");
  await expect(clew.correlate(fileOf("empty.md", ""))).rejects.toMatchObject({ code: "source-unsupported" });
});
