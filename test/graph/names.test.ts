import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { nameKey } from "../../src/core/model/graph/referent.ts";
import { splitLegalForm } from "../../src/core/text/names/legal-form.ts";
import { folderOf } from "../support/fixtures.ts";
import { factsOf, namesOf, rowsOf, storeWith } from "../support/graphs.ts";
import { writeFiles } from "../support/places.ts";

const business = (files, records?) => storeWith("business", files, records);

async function change(clew, files) {
  for (const [name, text] of Object.entries(files))
    if (text === null) rmSync(join(clew.folder, name));
    else writeFiles(clew.folder, { [name]: text });
  await clew.sync();
}

/** The arguments of the merge command that an answer offers. */
function offeredIn({ notes }) {
  const [, command] = /`clew merge ([^`]+)`/.exec(notes.join(" "));
  return command.match(/"[^"]+"|\S+/g).map((word) => word.replaceAll('"', ""));
}

describe("a firm's name", () => {
  it.each([
    ["Paylane B.V.", "paylane", "bv"],
    ["Acme Pty Limited", "acme", "pty ltd"],
    ["Roth GmbH & Co. KG", "roth", "gmbh and co kg"],
    ["Limited", "limited", ""],
    ["Plan A B C", "plan a b c", ""],
  ])("%s is split from its legal form", (name, stem, form) => {
    expect(splitLegalForm(nameKey(name))).toEqual({ stem, form });
  });

  it("needs no legal form, until a rival comes", async () => {
    const clew = await business({
      "a.md": "Paylane signed CT-1.",
      "b.md": "Paylane BV signed CT-2.",
      "c.md": "Paylane B.V. signed CT-3.",
    });
    const [firm, ...others] = await rowsOf(clew, "Company");
    expect(others).toEqual([]);
    expect((await clew.ask("How many contracts did Paylane sign?")).count).toBe(3);
    expect((await clew.graph.query({ anchor_ids: ["Paylane"] })).edges).toHaveLength(3);

    await change(clew, { "d.md": "Paylane Inc signed CT-4.", "e.md": "Paylane signed CT-5. We like Paylane Inc." });
    expect(await factsOf(clew)).toEqual(
      [
        `${firm.name} signed CT-2`,
        `${firm.name} signed CT-3`,
        "Paylane Inc signed CT-4",
        "Paylane Inc signed CT-5",
        "Paylane signed CT-1",
      ].sort(),
    );
  });

  it("can be merged with its short form all the same, which then holds against a rival", async () => {
    const clew = await business({ "a.md": "Paylane signed CT-1.", "b.md": "Paylane BV signed CT-2." });
    await clew.review.merge("Paylane", "Paylane BV");
    await change(clew, { "c.md": "Paylane Inc signed CT-3." });
    expect(await namesOf(clew, "Company")).toEqual(["Paylane BV", "Paylane Inc"]);
    await expect(clew.review.merge("Paylane", "Paylane BV")).rejects.toMatchObject({ code: "bad-usage" });
  });

  it("may be its first word, if it has a legal form and no other name starts so", async () => {
    const clew = await business({
      "a.md": "Corvane signed CT-1. Atlas signed CT-2.",
      "b.md": "Corvane Software Ltd signed CT-3. Corvane Software signed CT-4. Atlas Mobile signed CT-5.",
    });
    expect((await clew.graph.query({ anchor_ids: ["Corvane"] })).edges).toHaveLength(3);
    expect(await namesOf(clew, "Company")).toEqual(["Atlas", "Atlas Mobile", "Corvane Software Ltd"]);
    expect((await clew.ask("What did Atlas Mobile sign?")).notes.join()).toContain('"Atlas" in a.md may be');

    await change(clew, { "c.md": "Corvane Homes signed CT-6." });
    expect(await factsOf(clew)).toContain("Corvane signed CT-1");
  });

  it("finds a record that has the form, or lacks it, and never joins two records", async () => {
    const clew = await business(
      {
        "c.csv": "name\nAcme Limited\nGlobex\nInitech\nInitech Ltd\n",
        "a.md": "Acme Ltd signed CT-1. Globex GmbH signed CT-2.",
        "b.md": "Acme signed CT-3. Acme Inc is not in the register.",
      },
      { "c.csv": "Company" },
    );
    expect(await namesOf(clew, "Company")).toEqual(["Acme Limited", "Globex", "Initech", "Initech Ltd"]);
    expect((await clew.graph.query({ anchor_ids: ["Globex"] })).edges).toHaveLength(1);
    expect(await factsOf(clew)).toContain("Acme Limited signed CT-1");
  });

  it("is joined by what the caller may read", async () => {
    const clew = await business({ "a.md": "Paylane signed CT-1." });
    await clew.add(folderOf({ "b.md": "Paylane BV signed CT-2." }), { readers: ["alice", "carol"] });
    await clew.add(folderOf({ "c.md": "Paylane Inc signed CT-3." }), { readers: "carol" });

    expect(await namesOf(clew.as("alice"), "Company")).toEqual(["Paylane BV"]);
    expect(await namesOf(clew.as("bob"), "Company")).toEqual(["Paylane"]);
    expect(await namesOf(clew.as("carol"), "Company")).toEqual(["Paylane", "Paylane BV", "Paylane Inc"]);
  });

  it("keeps the links, rejections and splits that were made under the short name", async () => {
    const clew = await business({ "a.md": "Paylane signed CT-1. Paylane signed CT-2. See CT-9." });
    const [{ id }] = await rowsOf(clew, "Company");
    await clew.review.link("Paylane", "signed", "CT-9");
    await clew.review.reject([(await clew.graph.query({ anchor_ids: ["CT-2"], max_depth: 1 })).edges[0].id]);

    await change(clew, { "b.md": "Paylane BV signed CT-3." });
    expect(await factsOf(clew)).toEqual(["CT-1", "CT-3", "CT-9"].map((each) => `Paylane BV signed ${each}`));
    expect((await clew.graph.query({ anchor_ids: [id] })).edges).toHaveLength(3);

    await clew.review.split("Paylane BV", [join(clew.folder, "a.md")]);
    expect(await factsOf(clew)).toContain("Paylane signed CT-1");
  });

  it("stays apart from a firm that someone told it from, or once it is merged with another", async () => {
    const clew = await business({
      "a.md": "Paylane signed CT-1. Zenith signed CT-5. Orbit signed CT-6.",
      "b.md": "Paylane BV signed CT-2.",
      "c.md": "Paylane Inc signed CT-3.",
    });
    const pair = (await clew.review.list({ only: "merge" })).find(
      ({ nodes }) => String(nodes.map(({ name }) => name).sort()) === "Paylane,Paylane BV",
    );
    await clew.review.reject([pair.id]);
    await clew.review.merge("Orbit", "Zenith");

    await change(clew, { "c.md": null, "d.md": "Orbit Ltd signed CT-7." });
    expect(await namesOf(clew, "Company")).toEqual(["Orbit Ltd", "Paylane", "Paylane BV", "Zenith"]);
  });
});

describe("a person's short name", () => {
  const people = { "p.csv": "name,email\nEdwin Garrow,edwin@example.org\n" };
  const withRegister = (files) => business({ ...people, ...files }, { "p.csv": "Person" });
  const question = "How many contracts does Edwin Garrow manage?";

  it.each([
    "Mr. Garrow manages CT-4. Dr Edwin Garrow manages CT-5.",
    "Edwin manages CT-4. Edwin manages CT-5.\n\nThanks to Edwin Garrow's team.",
    "To: edwin@example.org\n\nEdwin manages CT-4. Edwin manages CT-5.",
  ])("is the person whom its document names in full: %j", async (text) => {
    const clew = await withRegister({ "a.md": text });
    expect((await clew.ask(question)).count).toBe(2);
    expect(await namesOf(clew, "Person")).toEqual(["Edwin Garrow"]);
  });

  it("needs no register", async () => {
    const clew = await business({ "a.md": "Mr. Garrow manages CT-4. Dr Edwin Garrow manages CT-5." });
    expect(await factsOf(clew)).toEqual(["Edwin Garrow manages CT-4", "Edwin Garrow manages CT-5"]);
  });

  it.each([
    "Garrow manages CT-4. Edwin Garrow manages CT-5. Mary Garrow is away.",
    "Mrs Garrow manages CT-4. Mr Edwin Garrow manages CT-5.",
  ])("stays apart where it may be another's: %j", async (text) => {
    expect((await (await withRegister({ "a.md": text })).ask(question)).count).toBe(1);
  });

  it("is left out in another document, with the offer of a merge", async () => {
    const clew = await withRegister({ "a.md": "Edwin Garrow manages CT-5.", "b.md": "Mr Garrow manages CT-4." });
    const answer = await clew.ask(question);
    expect(answer.count).toBe(1);
    expect(answer.notes.join()).toContain('"Garrow" in b.md may be Edwin Garrow');

    await clew.review.merge(...offeredIn(answer));
    expect((await clew.ask(question)).count).toBe(2);
  });
});

describe("bare uses of one full name", () => {
  const files = {
    "a.md": "Sam Okoro manages CT-1. Sam Okoro works for Acme.",
    "b.md": "Sam Okoro manages CT-2. Sam Okoro works for Acme.",
    "c.md": "Okoro manages CT-3. Write to Sam Okoro.",
  };
  const question = "How many contracts does Sam Okoro manage?";

  it("are one person in an answer, which says so and offers the merge", async () => {
    const clew = await business(files);
    const answer = await clew.ask(question);
    expect(answer).toMatchObject({ status: "answered", count: 3 });
    expect(await clew.ask("How many people work for Acme?")).toMatchObject({
      count: 1,
      notes: expect.arrayContaining([expect.stringContaining("taken to mean one person")]),
    });
    expect(await namesOf(clew, "Person")).toEqual(["Okoro", "Sam Okoro", "Sam Okoro"]);

    await clew.review.merge(...offeredIn(answer));
    expect(await namesOf(clew, "Person")).toEqual(["Okoro", "Sam Okoro"]);
    expect((await clew.ask(question)).notes.join()).not.toContain("clew merge");
    await expect(clew.review.merge("Sam Okoro")).rejects.toMatchObject({ code: "bad-usage" });
  });

  it("stay two people once their merge is rejected", async () => {
    const clew = await business({ "a.md": files["a.md"], "b.md": files["b.md"] });
    await clew.review.reject((await clew.review.list({ only: "merge" })).map(({ id }) => id));
    expect((await clew.ask(question)).status).toBe("ambiguous");
  });

  it("never join two people on record, but offer to", async () => {
    const clew = await business(
      { ...files, "p.csv": "name,email\nSam Okoro,sam@a.example\nSam Okoro,sam@b.example\n" },
      { "p.csv": "Person" },
    );
    const answer = await clew.ask(question);
    expect(answer.status).toBe("ambiguous");
    expect(answer.notes.join()).not.toContain("full name");

    const [one, other, flag] = offeredIn(answer);
    await clew.review.merge(one, other, { force: flag === "--force" });
    expect((await clew.ask(question)).count).toBe(3);
  });

  it("are the sender of a mail", async () => {
    const clew = await business({
      "a.md": files["a.md"],
      "m.eml": "From: Sam Okoro <sam@a.example>\nSubject: News\nDate: 4 May 2026 10:00 +0000\n\nI manage CT-2.\n",
    });
    expect(await namesOf(clew, "Person")).toEqual(["Sam Okoro"]);
    expect((await clew.ask(question)).count).toBe(2);
  });
});

describe("a name that phrases give two types", () => {
  it.each([
    ["Morgan Vale signed CT-6. Morgan Vale works for Larkfield Ltd.", ["Morgan Vale"], ["Larkfield Ltd"]],
    ["Paylane signed CT-6. Paylane manages CT-7.", [], ["Paylane"]],
    ["Alder Freight manages CT-7. Alder Freight Ltd signed CT-6.", [], ["Alder Freight Ltd"]],
    ["Dana Reed manages CT-7. Dana signed CT-6.", ["Dana Reed"], []],
    ["Mr Garrow works for Garrow Ltd.", ["Garrow"], ["Garrow Ltd"]],
  ])("has one: %j", async (text, people, companies) => {
    const clew = await business({ "a.md": text });
    expect([await namesOf(clew, "Person"), await namesOf(clew, "Company")]).toEqual([people, companies]);
  });

  it("keeps the type that someone linked it as", async () => {
    const clew = await business({ "a.md": "Morgan Vale signed CT-6. See CT-7." });
    await clew.review.link("Morgan Vale", "signed", "CT-7");
    await change(clew, { "b.md": "Morgan Vale manages CT-8." });
    expect(await factsOf(clew)).toEqual(["Morgan Vale signed CT-6", "Morgan Vale signed CT-7"]);
  });
});

describe("a tag", () => {
  it("is the note of that name, while there is one", async () => {
    const clew = await storeWith("personal", {
      "Kestrel.md": "A boat.",
      "Log.md": "Sailed today. #kestrel #weather",
      "Plan.md": "Paint [[Kestrel]].",
    });
    expect(await factsOf(clew)).toEqual(["Log mentions Kestrel", "Log mentions weather", "Plan linksTo Kestrel"]);
    expect((await clew.graph.query({ anchor_ids: ["kestrel"], max_depth: 1 })).edges).toHaveLength(2);
    expect(await namesOf(clew, "Topic")).toEqual(["Kestrel", "weather"]);

    expect((await clew.ask("How many topics are there?")).count).toBe(2);

    await change(clew, { "Kestrel.md": null });
    expect((await clew.graph.query({ anchor_ids: ["kestrel"], max_depth: 1 })).nodes[0].type).toBe("Topic");
  });
});
