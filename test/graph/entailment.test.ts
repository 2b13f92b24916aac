import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { claimsOf, endedClaimOf } from "../../src/core/ingest/extract/entailment/claims.ts";
import { entailedRelations } from "../../src/core/model/ontology/ontology.ts";
import { parseOntology } from "../../src/core/model/ontology/parse.ts";
import { PERSONAL } from "../../src/core/model/ontology/personal.ts";
import { LocalChecker } from "../../src/core/models/checker/local-checker.ts";
import { DEFAULT_MODELS } from "../../src/core/models/defaults.ts";
import { folderOf, newStore, open, withSql } from "../support/fixtures.ts";
import { factsOf, storeWith } from "../support/graphs.ts";
import { MODEL_OPTIONS } from "../support/model-options.ts";
import { writeFiles } from "../support/places.ts";
import { OUTAGES, wordChecker } from "../support/word-checker.ts";

const ONE = "INC-1 disrupted Keyhaven.";
const TWO = "INC-2 disrupted Postern.";

const savedScores = (store) => withSql(store, (sql) => sql.all("select reply from replies"));
const evidenceOf = async (clew) => (await clew.graph.export()).edges.flatMap((edge) => edge.evidence);

describe("a relation's claims", () => {
  const claimsFor = (name, entry) =>
    claimsOf(
      parseOntology(
        JSON.stringify({ name: "o", entities: { Asset: {}, Firm: {}, RepairJob: {} }, relations: { [name]: entry } }),
        "o",
      ).relations.get(name),
    );

  it.each([
    ["RepairJob", "Firm", "The firm did the repair job, or oversaw it.", "{to} did {from}"],
    ["Asset", "Firm", "The equipment is leased from the firm.", "{from} is leased from {to}"],
    ["RepairJob", "Asset", "The job was work on this piece of equipment.", "{from} was work on {to}"],
    ["Firm", "Firm", "The first firm is a supplier of the second.", "{from} is a supplier of {to}"],
    ["Firm", "Firm", "The firm owns another firm and runs it. Not a lease.", "{from} owns {to}"],
    ["Firm", "Asset", "{to} came from {from}", "{to} came from {from}"],
  ])("from %s to %s word %j as %j", (from, to, description, claim) => {
    expect(claimsFor("r", { from, to, description })[0]).toBe(claim);
  });

  it.each([
    ["ownedBy", "{from} is owned by {to}", "{from} is no longer owned by {to}"],
    ["memberOf", "{from} is a member of {to}", "{from} is no longer a member of {to}"],
    ["worksFor", "{from} works for {to}", "{from} no longer works for {to}"],
  ])("fall back on the name %s", (name, claim, ended) => {
    expect(claimsFor(name, { from: "Firm", to: "Firm", description: "Ownership." })).toEqual([claim]);
    expect(endedClaimOf(claim)).toBe(ended);
  });
});

describe("the relations that are judged", () => {
  const judged = (text) => entailedRelations(parseOntology(text, "o")).map(({ name }) => name);
  const KNOWS = "relations:\n  knows: { from: Person, to: Person, description: The person knows the other. }\n";

  it("are none of the personal ontology's, and only those that a file adds to it", () => {
    expect(judged(PERSONAL)).toEqual([]);
    expect(judged(`name: o\nextends: personal\n${KNOWS}`)).toEqual(["knows"]);
    expect(judged("name: o\nextends: personal\nrelations:\n  authoredBy: { entail: true }\n")).toEqual(["authoredBy"]);
  });

  it("are turned off by the file, or one by one", () => {
    expect(judged("name: o\nextends: business\nentail: false\n")).toEqual([]);
    expect(judged(OUTAGES.replace("lasting: true", "entail: false"))).toEqual(["affected", "resolved"]);
  });
});

describe("the stage", () => {
  it("asks nothing under the default ontology", async () => {
    const checker = wordChecker();
    const clew = await open({ checker });
    expect(await clew.add(folderOf({ "a.md": "Dana Reed wrote Silt Papers with Tom Hale." }))).not.toHaveProperty(
      "judged",
    );
    expect(await clew.status()).not.toHaveProperty("unjudged");
    expect(checker.asked).toEqual([]);
  });

  it("waits for a sync after --no-embed, and shows that in the status", async () => {
    const clew = await storeWith(OUTAGES, {}, {}, { checker: wordChecker() });
    expect(await clew.add(folderOf({ "a.md": ONE }), { embed: false })).toMatchObject({ judged: 0, unjudged: 1 });
    expect([await factsOf(clew), (await clew.status()).unjudged]).toEqual([[], 1]);

    expect(await clew.sync()).toMatchObject({ judged: 1, unjudged: 0 });
    expect(await factsOf(clew)).toEqual(["INC-1 affected Keyhaven"]);
    expect(await evidenceOf(clew)).toMatchObject([{ quote: ONE, extractor: "entailment" }]);
    expect((await clew.status()).unjudged).toBe(0);
  });

  it("resumes where it was stopped", async () => {
    const [store, checker, stop] = [newStore(), wordChecker(), new AbortController()];
    const clew = await storeWith(OUTAGES, {}, {}, { store, checker });
    const onProgress = ({ stage, done }) => stage === "entail" && done === 1 && stop.abort();
    await expect(
      clew.add(folderOf({ "a.md": ONE, "b.md": TWO }), { signal: stop.signal, onProgress }),
    ).rejects.toThrow();

    const before = checker.asked.splice(0).map(({ evidence }) => evidence);
    expect(await clew.sync()).toMatchObject({ judged: 1 });
    expect(checker.asked.filter(({ evidence }) => before.includes(evidence))).toEqual([]);
    expect(await factsOf(clew)).toHaveLength(2);
  });

  it("judges only the sentence that an edit changed, and nothing at a rebuild", async () => {
    const checker = wordChecker();
    const clew = await storeWith(OUTAGES, { "a.md": ONE }, {}, { checker });
    checker.asked.length = 0;

    writeFiles(clew.folder, { "a.md": `${TWO} ${ONE}` });
    await clew.sync();
    await clew.rebuild();
    expect(JSON.stringify(checker.asked)).not.toContain("Keyhaven");
    expect(await factsOf(clew)).toEqual(["INC-1 affected Keyhaven", "INC-2 affected Postern"]);
  });

  it("keeps no text, and no score of a sentence or a document that is gone", async () => {
    const store = newStore();
    const clew = await storeWith(OUTAGES, { "a.md": ONE, "b.md": "Quiet." }, {}, { store, checker: wordChecker() });
    expect(JSON.stringify(await savedScores(store))).not.toMatch(/Keyhaven|INC/);

    writeFiles(clew.folder, { "a.md": "Quiet too." });
    await clew.sync({ embed: false });
    expect(await savedScores(store)).toEqual([{ reply: "{}" }, { reply: "{}" }]);

    rmSync(join(clew.folder, "a.md"));
    await clew.sync();
    await clew.remove("b.md");
    expect(await savedScores(store)).toEqual([]);
  });

  it("keeps its facts where there is no checker, and drops them if the ontology turns it off", async () => {
    const store = newStore();
    await storeWith(OUTAGES, { "a.md": ONE }, {}, { store, checker: wordChecker() });
    const clew = await open({ store, embedder: false });
    await clew.rebuild();
    expect(await factsOf(clew)).toHaveLength(1);

    await clew.ontology.lock(join(folderOf({ "o.yaml": `${OUTAGES}entail: false\n` }), "o.yaml"));
    expect(await factsOf(clew)).toEqual([]);
  });

  it("goes on with a notice if the checker cannot be had", async () => {
    const clew = await storeWith(OUTAGES, { "a.md": ONE }, {}, { checker: "some/checker", offline: true });
    expect(clew.notices.at(-1).message).toContain("Working without the checker");
    expect((await clew.status()).unjudged).toBe(1);
  });

  it.each([
    "INC-1 never disrupted Keyhaven.",
    "INC-1 will have disrupted Keyhaven.",
    "If INC-1 disrupted Keyhaven, call us.",
    "Has INC-1 disrupted Keyhaven?",
    "Rumour has it that INC-1 disrupted Keyhaven.",
    "Keyhaven, which INC-1 may have disrupted, is slow.",
    "- [ ] INC-1 disrupted Keyhaven",
    "<!-- INC-1 disrupted Keyhaven. -->",
    "None of this is true:\n\n- INC-1 disrupted Keyhaven.",
  ])("takes no fact from %j, even if the checker would", async (text) => {
    expect(await factsOf(await storeWith(OUTAGES, { "a.md": text }, {}, { checker: wordChecker() }))).toEqual([]);
  });

  it.each([
    "The sister of Dana Reed works for Acme Ltd.",
    "Dana Reed's sister works for Acme Ltd.",
    "Acme Ltd signed an amendment to CT-7.",
  ])("takes no fact from %j, which is about something else", async (text) => {
    const checker = {
      model: "credulous",
      check: async (pairs) => pairs.map(({ claim }) => (/no longer/.test(claim) ? -6 : 6)),
    };
    const files = { "a.md": text, "b.md": "Dana Reed is on the payroll at Globex Ltd." };
    const facts = await factsOf(await storeWith("business", files, {}, { checker }));
    expect(facts).toEqual(["Dana Reed worksFor Globex Ltd"]);
  });

  it.each([
    "# INC-1\n\nSeverity: low\n\n# INC-2\n\nHandler: Dana Reed\n",
    "Ticket: INC-1\nSeverity: low\n\nTicket: INC-2\nHandler: Dana Reed\n",
    "# INC-1\n\nHandler: Dana Reed (cancelled)\n\n# INC-2\n\nHandler: Dana Reed\n",
    "Dana Reed fixes INC-1 tomorrow. Dana Reed sorted INC-2 on Monday.",
  ])("takes only the fact about the second incident from %j", async (text) => {
    const checker = {
      model: "credulous",
      check: async (pairs) => pairs.map(({ claim }) => (/fixed|person/.test(claim) ? 6 : -6)),
    };
    const clew = await storeWith(OUTAGES, { "a.md": text }, {}, { checker });
    expect(await factsOf(clew)).toEqual(["Dana Reed resolved INC-2"]);
  });

  /** The facts that a checker finds if it believes every claim that fits a pattern. */
  const believing = async (pattern, text, name = "a.md") => {
    const checker = {
      model: "credulous",
      check: async (pairs) => pairs.map(({ claim }) => (pattern.test(claim) && !/no longer/.test(claim) ? 6 : -6)),
    };
    return factsOf(await storeWith(OUTAGES, { [name]: text }, {}, { checker }));
  };

  it.each([
    "We are glad to say that Dana Reed sorted INC-2.",
    "INC-2 was sorted without delay by Dana Reed.",
    "Dana Reed gave an hour to two faults in INC-2.",
    "Dana Reed handled INC-2 until her shift was over.",
    "# INC-2\n\nIncident lead: Dana Reed\nWitness: Tom Hale\n",
  ])("takes just the fact that %j states", async (text) => {
    expect(await believing(/fixed|person/, text)).toEqual(["Dana Reed resolved INC-2"]);
  });

  it.each([
    "Dana Reed offered a patch for INC-2.",
    "Dana Reed takes INC-2, should it come back.",
    "INC-2 was sorted without Dana Reed.",
    "# INC-2\n\nStatus: scheduled\nHandler: Dana Reed\n",
    "# INC-2\n\nFixed by: Dana Reed\nStatus: scheduled\n",
    "| Ticket | Handler | State |\n|-|-|-|\n| INC-2 | Dana Reed | scheduled |\n",
  ])("takes no fact from %j, which says that nobody has done it", async (text) => {
    expect(await believing(/fixed|person/, text)).toEqual([]);
  });

  it("takes a possessive pronoun to bear only on the name after it", async () => {
    const text = "Dana Reed rang. Her employer Acme Ltd, founded by Globex Ltd, is local.";
    expect(await believing(/^Dana Reed (?:is employed|works for)|about a person/, text)).toEqual([
      "Dana Reed worksFor Acme Ltd",
    ]);
  });

  it("takes they for both of two names that and joins", async () => {
    expect(await believing(/disrupted|affected/, "We run Keyhaven and Postern. They went down in INC-2.")).toEqual([
      "INC-2 affected Keyhaven",
      "INC-2 affected Postern",
    ]);
  });

  it("takes key lines to be about the name on a line whose key is a type", async () => {
    expect(await believing(/employed|works for/, "# New starter\n\nPerson: Dana Reed\nAgency: Acme Ltd\n")).toEqual([
      "Dana Reed worksFor Acme Ltd",
    ]);
  });

  it("takes an object pronoun for somebody other than its verb's subject", async () => {
    const text = "Dana Reed started on Monday. Keelworks hired her.";
    expect(await believing(/^Dana Reed (?:is employed|works for)|about a person/, text)).toEqual([
      "Dana Reed worksFor Keelworks",
    ]);
  });

  it("sends to review what is only going to happen", async () => {
    const files = { "a.md": ONE, "b.md": "INC-2 is going to leave Keyhaven disrupted." };
    const clew = await storeWith(OUTAGES, files, {}, { checker: wordChecker() });
    expect(await factsOf(clew)).toEqual(["INC-1 affected Keyhaven"]);

    const [item] = await clew.review.list({ only: "pending" });
    await clew.review.accept(item.id);
    expect(await factsOf(clew)).toEqual(["INC-1 affected Keyhaven", "INC-2 affected Keyhaven"]);
  });
});

describe("with the default checker", { tags: "slow" }, () => {
  const model = new LocalChecker(DEFAULT_MODELS.checker, MODEL_OPTIONS);
  const checker = { model: model.model, check: (pairs, call) => model.check(pairs, call) };
  const read = (files) => storeWith(OUTAGES, files, {}, { checker });

  it("finds facts in other words, and quotes the sentence that a pronoun needs", async () => {
    const text = "INC-7 took Keyhaven down for an hour. Odalys Brennick sorted it out before lunch.";
    const clew = await read({ "a.md": `${text}\n\nTobias Wrenfield read about INC-7 on the train.` });
    expect(await factsOf(clew)).toEqual(["INC-7 affected Keyhaven", "Odalys Brennick resolved INC-7"]);
    expect((await evidenceOf(clew)).map(({ quote }) => quote)).toContain(text);
  });

  it("takes a mail's I for its sender", async () => {
    const mail = "From: Noor Eskildsen <noor@example.org>\nSubject: Done\n\nI put INC-8 right this morning.\n";
    expect(await factsOf(await read({ "a.eml": mail }))).toEqual(["Noor Eskildsen resolved INC-8"]);
  });

  it("gives an ended fact its period", async () => {
    const clew = await read({ "a.md": "Yevgenia Marsh resigned from Brightmoor Ltd in March 2024." });
    expect(await factsOf(clew)).toEqual(["Yevgenia Marsh worksFor Brightmoor Ltd"]);
    expect(await evidenceOf(clew)).toMatchObject([{ period: { to: "2024-03-31" }, hasEnded: true }]);
  });
});
