import { beforeAll, expect, it } from "vitest";
import { DEMO, folderOf, openWithModels } from "../support/fixtures.ts";
import { ledger } from "../support/ledger.ts";

let records;
let notes;
beforeAll(async () => {
  records = await ledger({ "more.md": "sam2@example.org approved INV-5." });
  notes = await openWithModels({ store: folderOf(), llm: false });
  await notes.add(DEMO);
});

const last = (clew, questions, options) => clew.ask(questions.at(-1), { after: questions.slice(0, -1), ...options });

it.each([
  [["When was INV-1 issued?", "and who approved it?"], "Who approved INV-1?", "Dana Reed"],
  [["Which contract was INV-3 issued under?", "who signed it?"], "Who signed CT-8?", "Globex"],
  [["Who signed CT-7?", "who manages it?"], "Who manages CT-7?", "Dana Reed"],
  [["Who manages CT-7?", "what is her email?"], "What is Dana Reed's email?", "dana@example.org"],
  [["Who signed CT-7?", "Who manages that contract?"], "Who manages CT-7?", "Dana Reed"],
  [
    ["Which invoices are overdue?", "Which is the largest?"],
    "Which of the invoices that are overdue is the largest?",
    "INV-3",
  ],
  [["Who does Sam Okoro work for?", "sam1@example.org"], "Who does sam1@example.org work for?", "Globex"],
  [["Who signed CT-7?", "No, I meant CT-8"], "Who signed CT-8?", "Globex"],
  [["Who signed CT-7?", "what about CT-8?"], "Who signed CT-8?", "Globex"],
  [["How many invoices are overdue?", "and open?"], "How many invoices are open?", "1"],
  [["Which invoices are overdue?", "how many?"], "How many invoices are overdue?", "2"],
  [
    ["Which invoices are overdue?", "what is their total?"],
    "What is the total of the invoices that are overdue?",
    "15000",
  ],
  [
    ["Which invoices are paid?", "how many of them are over 5,000?"],
    "How many of the invoices that are paid are over 5,000?",
    "1",
  ],
  [["How many invoices were issued in 2025?", "and in 2024?"], "How many invoices were issued in 2024?", "1"],
  [["Who approved INV-5?", "who does he work for?"], "Who does sam2@example.org work for?", "Initech"],
  [["Who signed CT-7?", "and CT-8?", "where are they based?"], "Where are Globex based?", "Ireland"],
])("follows %j in records", async (questions, takenAs, answer) => {
  expect(await last(records, questions)).toMatchObject({ takenAs, answer });
});

it.each([
  "Is it correct that INV-1 is paid?",
  "Which companies have their country as Norway?",
  "Who was it that signed CT-7?",
  "Just list the overdue invoices",
  "And in 2025, how many invoices were issued?",
  "And the total of overdue invoices?",
])("lets %j stand by itself in records", async (question) => {
  expect((await last(records, ["Who signed CT-8?", question])).takenAs).toBeUndefined();
});

it("does not move on to another invoice when the one that was meant has no answer", async () => {
  const answer = await last(records, ["When was INV-1 issued?", "and INV-3?", "who approved it?"]);
  expect(answer).toMatchObject({ takenAs: "Who approved INV-3?", status: "refused" });
});

it.each([
  [["Who is repairing the mainsail?", "Where is her workshop?"], "Where is Ingrid Solberg's workshop?", "Porthwen"],
  [
    ["Who is repairing the mainsail?", "Where is her workshop?", "what is wrong with it?"],
    "What is wrong with the mainsail?",
    "torn",
  ],
  [["What did I pay for Petrel?", "When was she built?"], "When was Petrel built?", "1962"],
])("follows %j in notes", async (questions, takenAs, answer) => {
  expect(await last(notes, questions)).toMatchObject({ takenAs, answer: expect.stringContaining(answer) });
});

it.each([
  "How long does it take to varnish a hull?",
  "Who is Ingrid, and where is her workshop?",
  "Is there a spare key?",
  "Which sensor is the one that failed?",
  'Who wrote "it is done"?',
  "And where is the stopcock?",
  "Is Priya at her desk on Fridays?",
  "Who wrote his thesis on the Oder flood?",
  "Did it rain in March?",
  "How far is it to Porthwen?",
  "What do they serve at the sailing club?",
])("lets %j stand by itself", async (question) => {
  expect((await last(notes, ["Who is repairing the mainsail?", question])).takenAs).toBeUndefined();
});

it("takes nothing from an earlier question's answer that the caller may not read", async () => {
  const clew = await ledger({ "secret.md": "---\nreaders: alice\n---\nDana Reed approved INV-4." });
  const questions = ["Who approved INV-4?", "what is her email?"];
  expect((await last(clew.as("alice"), questions)).answer).toBe("dana@example.org");
  expect((await last(clew.as("bob"), questions)).takenAs).toBeUndefined();
});
