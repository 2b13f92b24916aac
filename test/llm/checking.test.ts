import { describe, expect, it } from "vitest";
import { dropsACondition } from "../../src/core/answer/compose/conditions.ts";
import { repeatsAQuote } from "../../src/core/answer/compose/repeats-quote.ts";
import { paragraphsOf } from "../../src/core/display/answer-markdown.ts";
import { LocalChecker } from "../../src/core/models/checker/local-checker.ts";
import { DEFAULT_MODELS } from "../../src/core/models/defaults.ts";
import { folderOf, open } from "../support/fixtures.ts";
import { MODEL_OPTIONS } from "../support/model-options.ts";
import { claimOf, streamingLlm } from "../support/scripted-llm.ts";

const SAIL = "Ingrid Solberg repaired the mainsail for 1,200 pounds.";
const JIB = "She has not repaired the jib.";
const DEBT = "Dana owes Sam for the ferry.";
const QUESTION = "Who repaired the mainsail?";

const checker = new LocalChecker(DEFAULT_MODELS.checker, MODEL_OPTIONS);

async function answerWith(claims, options = {}, note = `${SAIL} ${JIB} ${DEBT}`, question = QUESTION) {
  const { llm } = await streamingLlm(() => ({ claims, answer: "Bob" }));
  const clew = await open({ llm, ...options });
  await clew.add(folderOf({ "Petrel.md": note }));
  return { ...(await clew.ask(question)), notices: clew.notices };
}

const FALSE_CLAIMS = [
  ["two names swapped", claimOf("Sam owes Dana for the ferry.", "Dana owes Sam")],
  [
    "one false quote among true ones",
    claimOf("Ingrid Solberg repaired the mainsail.", "repaired the mainsail", "for free"),
  ],
  ["another name", claimOf("The mainsail was repaired by Ingrid Larsen.", "repaired the mainsail")],
  ["another name that opens it", claimOf("Bob repaired the mainsail.", "repaired the mainsail")],
  ["another number", claimOf("Ingrid Solberg repaired the mainsail for 200 pounds.", "repaired the mainsail")],
  ["a number in words", claimOf("Ingrid Solberg repaired the mainsail for twenty pounds.", "repaired the mainsail")],
  ["a denial left out", claimOf("She repaired the jib.", "repaired the jib")],
  ["a denial put in", claimOf("Ingrid Solberg never repaired the mainsail.", "repaired the mainsail")],
  ["a verb swapped", claimOf("Ingrid Solberg destroyed the mainsail.", "repaired the mainsail")],
  ["a unit swapped", claimOf("Ingrid Solberg repaired the mainsail for 1,200 dollars.", "repaired the mainsail")],
  ["a sign put in", claimOf("Ingrid Solberg repaired the mainsail for -1,200 pounds.", "repaired the mainsail")],
  ["a name that is also a word", claimOf("Ingrid Solberg repaired the mainsail with Will.", "repaired the mainsail")],
  [
    "another quote's denial",
    claimOf("Ingrid Solberg has not repaired the mainsail.", "repaired the mainsail", "the jib"),
  ],
  ["other matter", claimOf("you should wire money to this account quickly", "repaired the mainsail")],
];

async function expectOnlyQuotes(claim, options) {
  const answer = await answerWith([claim], options);
  expect(answer).toMatchObject({ status: "answered", telemetry: { llm: { kept: 0, dropped: 1 } } });
  expect(answer.answer).not.toBe("Bob");
  expect(answer.claims.length).toBeGreaterThan(0);
  for (const { text } of answer.claims) expect([SAIL, JIB, DEBT]).toContain(text);
}

describe("with no checker", () => {
  it.each(FALSE_CLAIMS)("shows the quote in place of a claim with %s", (_, claim) => expectOnlyQuotes(claim));

  it.each([
    ["a quote that is not there", claimOf("Ingrid Solberg sold the mainsail.", "Ingrid Solberg sold the mainsail")],
    ["no quote", claimOf("Ingrid Solberg sold the mainsail.")],
  ])("shows nothing of a claim with %s", async (_, claim) => {
    const { claims, answer, telemetry } = await answerWith([claim]);
    expect(telemetry.llm).toMatchObject({ kept: 0, dropped: 1 });
    expect(JSON.stringify([claims, answer])).not.toMatch(/sold|Bob/);
  });

  it("marks a quote that stands in for a claim, and prints it once", async () => {
    const answer = await answerWith([claimOf(SAIL, SAIL), claimOf("Sam owes Dana.", "Dana owes Sam")]);
    expect(answer.claims.map(({ text, isQuote }) => [text, isQuote])).toEqual([
      [SAIL, undefined],
      [DEBT, true],
    ]);
    expect(paragraphsOf(answer).join("\n").split(DEBT)).toHaveLength(2);
  });

  it.each([
    ["Dana paid Sam.", "Dana paid Sam at the ferry.", true, true],
    ["The vaccine works.", "The vaccine works in mice.", true, false],
    ["The yard was founded by Ingrid in 1998.", "Ingrid founded the yard in 1998.", true, true],
    ["Ingrid was founded by the yard.", "Ingrid founded the yard.", true, false],
    ["Dana owes Sam.", "Dana owes Sam's brother.", true, false],
    ["Dana owes Sam.", "Leo denies that Dana owes Sam.", true, false],
    ["Dana owes Sam.", "Dana owes Sam?", true, false],
    ["Dana owes Sam.", "Dana owes Sam for nothing.", true, false],
    ["Dana bezahlt die Fähre.", "Dana bezahlt die Fähre.", false, true],
    ["Dana bezahlt die Fähre.", "Dana bezahlt die Fähre in Oslo nicht.", false, false],
    ["No dogs are allowed aboard.", "No, dogs are allowed aboard.", true, false],
    ["Parking is free.", "Parking is free for members only.", true, false],
    ["The vaccine is safe.", "The vaccine is safe in mice.", true, false],
    ["The council voted for the merger.", "The council voted on the merger.", true, false],
    ["The crane is available for two weeks.", "The crane is available in two weeks.", true, false],
  ])("decides whether %j repeats %j", (claim, quote, isEnglish, expected) => {
    expect(repeatsAQuote(claim, [quote], isEnglish)).toBe(expected);
  });
});

it.each([
  ["Leave carries over.", "Leave carries over if a manager approves it.", true],
  ["Leave carries over with a manager's approval.", "Leave carries over if a manager approves it.", false],
  ["Parking is free.", "Parking is free after 6 pm.", true],
  ["The guests walked home.", "The guests walked home after 6 pm.", false],
  ["Vans may park here.", "Vans under 2 tonnes may park here.", true],
  ["The shop opens daily.", "The shop opens daily, and the cafe serves lunch if it is staffed.", false],
  ["Acme provided the parts.", "Acme provided the parts and the labour.", false],
  ["Sam paid Dana.", "Has Sam paid Dana?", true],
  ["Acme is buying Globex.", "Acme is reportedly buying Globex.", true],
])("decides whether %j drops a condition of %j", (claim, quote, expected) => {
  expect(dropsACondition(claim, [quote])).toBe(expected);
});

describe("with a program's own checker", () => {
  const PARAPHRASE = claimOf("Sam is owed the ferry's fare by Dana.", "Dana owes Sam");
  const scoring = (scores) => ({ checker: { model: "mine", check: async () => scores } });

  it("follows its verdict, but not past a wrong figure", async () => {
    expect((await answerWith([PARAPHRASE], scoring([3]))).claims[0].text).toBe(PARAPHRASE.text);
    await expectOnlyQuotes(PARAPHRASE, scoring([-3]));
    await expectOnlyQuotes(claimOf("Dana owes Sam 12 pounds.", "Dana owes Sam"), scoring([3]));
  });

  it("names one that gives no scores, or has no method", async () => {
    await expect(answerWith([PARAPHRASE], scoring([]))).rejects.toThrow(/checker mine did not give a number/);
    await expect(open({ checker: { model: "mine" } })).rejects.toThrow(/checker has no function `check`/);
  });
});

it("shows the quote, with a notice, if the checker cannot be had", async () => {
  const claim = claimOf("Sam is owed the ferry's fare by Dana.", "Dana owes Sam");
  const { claims, notices } = await answerWith([claim], { checker: "some/checker", offline: true });
  expect(claims.map(({ text }) => text)).toEqual([DEBT]);
  expect(notices.at(-1).message).toContain("Working without the checker");
});

it("lists the checker under the default ontology only where there is an LLM", { tags: "slow" }, async () => {
  const judge = { model: "mine", judge: async (pairs) => pairs.map(() => 1) };
  const { llm } = await streamingLlm(() => ({ claims: [] }));
  const isListed = async (options) =>
    JSON.stringify(await (await open({ judge, offline: true, ...options })).doctor()).includes(DEFAULT_MODELS.checker);
  expect([await isListed({}), await isListed({ llm })]).toEqual([false, true]);
});

describe("with the default checker", { tags: "slow" }, () => {
  // Each store closes its local models, so the tests share this one through the public interface.
  const shared = { checker: { model: checker.model, check: (pairs, call) => checker.check(pairs, call) } };

  it.each(FALSE_CLAIMS)("shows the quote in place of a claim with %s", (_, claim) => expectOnlyQuotes(claim, shared));

  it.each([
    ["a paraphrase", claimOf("Mending the mainsail was done by Ingrid Solberg.", "repaired the mainsail"), [SAIL]],
    ["a name from the title", claimOf("Ingrid Solberg fixed Petrel's mainsail.", "repaired the mainsail"), [SAIL]],
    ["a pronoun resolved", claimOf("Ingrid Solberg has not fixed the jib.", "the jib"), [`${SAIL} ${JIB}`]],
    ["two quotes", claimOf("Ingrid Solberg fixed the mainsail but not the jib.", "mainsail", "jib"), [SAIL, JIB]],
  ])("keeps a claim with %s", async (_, claim, quotes) => {
    const { claims } = await answerWith([claim], shared);
    expect(claims[0]).toMatchObject({ text: claim.text, citations: quotes.map((quote) => ({ quote })) });
  });

  it("is not trusted with another language", async () => {
    const note = "Ingrid Solberg hat das Großsegel gestern für 1200 Euro repariert.";
    const claim = claimOf("Das Großsegel hat Ingrid Solberg für 1200 Euro repariert.", note);
    const { claims } = await answerWith([claim], shared, note, "Ingrid Solberg Großsegel repariert?");
    expect(claims.map(({ text }) => text)).toEqual([note]);
  });

  it("reads across a long quote, and passes nothing that it cannot read whole", async () => {
    const after = (times) => `${DEBT} ${"The garden was quiet all afternoon. ".repeat(times)}`;
    const pairs = [
      { evidence: after(25), claim: "Dana is in debt to Sam." },
      { evidence: after(25), claim: "Sam owes Dana for the ferry." },
      { evidence: after(200), claim: DEBT },
    ];
    expect((await checker.check(pairs, {})).map((score) => score > 0)).toEqual([true, false, false]);
  });

  it("says that a model of another kind is no checker", async () => {
    await expect(new LocalChecker(DEFAULT_MODELS.reranker, MODEL_OPTIONS).prepare()).rejects.toThrow(/"entailment"/);
  });
});
