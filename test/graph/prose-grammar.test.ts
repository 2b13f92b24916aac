import { describe, expect, it } from "vitest";
import { factsOf, sentencesOf, storeWith } from "../support/graphs.ts";

const GARAGE = `
name: garage
entities:
  Person: { personLike: true, identity: [email] }
  Garage: { identity: [name] }
  Claim: { identifiers: { number: 'CL-\\d+' } }
  Report: { identifiers: { number: 'R-\\d+' } }
  Car: { identifiers: { plate: 'AG/\\d+' } }
relations:
  about: { from: Car, to: Report, phrases: ["{to} covers {from}"] }
  approved: { from: Person, to: Claim, phrases: ["{from} approved {to}"] }
  disputed: { from: Person, to: Claim, phrases: ["{from} disputed {to}"] }
  wrote: { from: Person, to: Report, phrases: ["{to} was written by {from}"] }
  services: { from: Garage, to: Car, lasting: true, phrases: ["{from} looks after {to}"] }
  reportsTo: { from: Person, to: Person, lasting: true, phrases: ["{from} reports to {to}"] }
  worksAt: { from: Person, to: Garage, lasting: true, phrases: ["{from} works at {to}"] }
`;

/** Adds each text as a document of its own, and gives the facts of each with their periods. */
async function readEach(texts, ontology = GARAGE, extension = "md") {
  const files = Object.fromEntries(texts.map((text, index) => [`${index}.${extension}`, text]));
  const { nodes, edges } = await (await storeWith(ontology, files)).graph.export();

  const factsIn = (key) =>
    edges.flatMap((edge) =>
      edge.evidence
        .filter(({ document }) => document.key.startsWith(key))
        .map(({ period, hasEnded }) => {
          const when = period && `${period.from ?? ""}..${period.to ?? ""}`;
          return [sentencesOf({ nodes, edges: [edge] })[0], when, hasEnded && "ended"].filter(Boolean).join(" ");
        }),
    );
  return Object.keys(files).map((key) => [files[key], ...factsIn(key).sort()]);
}

const expectFacts = async (cases, ...options) =>
  expect(
    await readEach(
      cases.map(([text]) => text),
      ...options,
    ),
  ).toEqual(cases);

it("matches a phrase in another tense or voice", () =>
  expectFacts([
    ["R-1 covered AG/2.", "AG/2 about R-1"],
    ["AG/2 is covered by R-1.", "AG/2 about R-1"],
    ["CL-2 has been approved by Dana Reed.", "Dana Reed approved CL-2"],
    ["Dana Reed approves CL-2.", "Dana Reed approved CL-2"],
    ["Dana Reed wrote R-1.", "Dana Reed wrote R-1"],
    ["Dana Reed has written R-1.", "Dana Reed wrote R-1"],
    ["Axle Ltd has been looking after AG/2 since 2020.", "Axle Ltd services AG/2 2020-01-01.."],
    ["AG/2 is being looked after by Axle Ltd.", "Axle Ltd services AG/2"],
    ["Dana Reed is approving CL-2."],
    ["CL-2 is being approved by Dana Reed."],
    ["Dana Reed approves CL-2 next week."],
    ["Dana Reed approves CL-2 by June."],
    ["Hopefully Dana Reed approved CL-2."],
    ["Have Dana Reed approve CL-2."],
    ["Axle Ltd looked after AG/2."],
    ["Axle Ltd will be looking after AG/2."],
  ]));

it("passes over a bare noun before an identifier, but not over another thing", () =>
  expectFacts([
    ["R-1 covers work on AG/2.", "AG/2 about R-1"],
    ["R-1 covers repair work on AG/2 and AG/3.", "AG/2 about R-1", "AG/3 about R-1"],
    ["R-1 covers a dispute on AG/2."],
    ["Dana Reed approved comments on CL-2."],
  ]));

it("takes a noun, or the ontology's own word, for no hedge", () =>
  expectFacts([
    ["Dana Reed approved claim CL-2.", "Dana Reed approved CL-2"],
    ["Dana Reed approved claims CL-2 and CL-3.", "Dana Reed approved CL-2", "Dana Reed approved CL-3"],
    ["The insurance claim CL-2 was approved by Dana Reed.", "Dana Reed approved CL-2"],
    ["Claim CL-2 was approved by Dana Reed.", "Dana Reed approved CL-2"],
    ["Report R-1 covers AG/2.", "AG/2 about R-1"],
    ["Dana Reed disputed CL-2.", "Dana Reed disputed CL-2"],
    ["After the dispute, Dana Reed approved CL-2.", "Dana Reed approved CL-2"],
    ["Tom claims CL-2 was approved by Dana Reed."],
    ["The insurers claim CL-2 was approved by Dana Reed."],
    ["The claim that Dana Reed approved CL-2 is old."],
    ["The claim is that Dana Reed approved CL-2."],
    ["Claim: Dana Reed approved CL-2."],
    ["In the plan, R-1 covers AG/2."],
    ["Tom disputed that Dana Reed approved CL-2."],
  ]));

it("reads when a fact ended", () =>
  expectFacts([
    ["Dana Reed reported to Tom Hale until she left in May 2026.", "Dana Reed reportsTo Tom Hale ..2026-05-31 ended"],
    ["Dana Reed reported to Tom Hale until she retired.", "Dana Reed reportsTo Tom Hale ended"],
    ["Dana Reed reports to Tom Hale until June 2030.", "Dana Reed reportsTo Tom Hale ..2030-06-30"],
    ["Dana Reed has reported to Tom Hale since she came in 2019.", "Dana Reed reportsTo Tom Hale 2019-01-01.."],
    ["Dana Reed reports to Tom Hale because Ann left in 2019.", "Dana Reed reportsTo Tom Hale"],
    ["Dana Reed no longer reports to Tom Hale.", "Dana Reed reportsTo Tom Hale ended"],
    ["Dana Reed used to work at Axle Ltd.", "Dana Reed worksAt Axle Ltd ended"],
    ["Dana Reed previously worked at Axle Ltd.", "Dana Reed worksAt Axle Ltd ended"],
    ["Axle Ltd stopped looking after AG/2 in 2024.", "Axle Ltd services AG/2 ..2024-12-31 ended"],
    ["Dana Reed left Axle Ltd in 2024.", "Dana Reed worksAt Axle Ltd ..2024-12-31 ended"],
    ["Dana Reed left London in 2024."],
    ["Dana Reed left Axle Ltd at five."],
    ["Dana Reed has not left Axle Ltd."],
    ["R-1 no longer covers AG/2."],
  ]));

describe("a lasting fact that has ended", { tags: "slow" }, () => {
  const [joined, left, moved] = [
    "Ilse Brandt joined Larkfield Ltd in 2019.",
    "Ilse Brandt left Larkfield Ltd in 2024.",
    "Ilse Brandt joined Norcott Ltd in 2025.",
  ];
  const withIlse = (files) =>
    storeWith(
      "business",
      { ...files, "people.csv": "name,email\nIlse Brandt,ilse@example.org\n" },
      { "people.csv": "Person" },
    );
  const employers = async (clew, question = "Who does Ilse Brandt work for?") =>
    (await clew.ask(question, { today: "2026-03-12" })).answer.match(/Larkfield|Norcott/g);

  it.each([
    ["in the same document", { "a.md": `${joined} ${left} ${moved}` }],
    ["in a later document", { "a.md": joined, "b.md": left, "c.md": moved }],
    ["in the same sentence", { "a.md": `Ilse Brandt joined Larkfield Ltd in 2019 and left in 2024. ${moved}` }],
  ])("holds only until an ending %s", async (_, files) => {
    const clew = await withIlse(files);
    const during = async (year) =>
      sentencesOf(await clew.graph.query({ anchor_ids: ["Ilse Brandt"], period: { from: year, to: year } }));

    expect(await employers(clew)).toEqual(["Norcott"]);
    expect(await employers(clew, "Who did Ilse Brandt work for in 2022?")).toEqual(["Larkfield"]);
    expect(await during("2018")).toEqual([]);
    expect(await during("2022")).toEqual(["Ilse Brandt worksFor Larkfield Ltd"]);
    expect(await during("2026")).toEqual(["Ilse Brandt worksFor Norcott Ltd"]);
  });

  it.each(["Ilse Brandt no longer works for Larkfield Ltd.", "Ilse Brandt left Larkfield Ltd in 2026."])(
    "is over after: %s",
    async (ending) => {
      expect(await employers(await withIlse({ "a.md": `${joined} ${moved}`, "b.md": ending }))).toEqual(["Norcott"]);
    },
  );

  it("is quoted by its ending when the answer is no", async () => {
    const clew = await withIlse({ "a.md": joined, "b.md": left });
    const { answer, claims } = await clew.ask("Does Ilse Brandt work for Larkfield Ltd?");
    expect(answer).toBe("no");
    expect(claims.flatMap(({ citations }) => citations.map(({ quote }) => quote))).toEqual([left]);
  });

  it("holds again after a return", async () => {
    const clew = await withIlse({ "a.md": `${joined} ${left}`, "b.md": "Ilse Brandt joined Larkfield Ltd in 2025." });
    expect(await employers(clew)).toEqual(["Larkfield"]);
  });
});

describe("a message", () => {
  const mail = (body) =>
    `From: Dana Reed <dana@axle.example>\nTo: tom@example.org\nSubject: Re: News\nDate: Wed, 11 Feb 2026 15:34:00 +0000\n\n${body}\n`;

  it("has its sender for 'I', and the sender's firm for 'we'", async () => {
    const cases = [
      ["I approved CL-2.", "Dana Reed approved CL-2"],
      ["I've approved CL-3, and CL-4 was approved by me.", "Dana Reed approved CL-3", "Dana Reed approved CL-4"],
      ["Tom Hale and I wrote R-1.", "Dana Reed wrote R-1", "Tom Hale wrote R-1"],
      ["I'm working at Axle Motors Ltd.", "Dana Reed worksAt Axle Motors Ltd"],
      ["We look after AG/2.\n\nDana\nAxle Motors Ltd", "Axle Motors Ltd services AG/2"],
      ["We approved CL-5."],
      ["I look after AG/3."],
      ['Tom said, "I approved CL-6".'],
      ["I think I approved CL-7."],
    ];
    await expectFacts(
      cases.map(([body, ...facts]) => [mail(body), ...facts]),
      GARAGE,
      "eml",
    );
  });

  it("gives a quoted 'I' to the quoted sender", async () => {
    const body = "I approved CL-2.\n\nOn 5 Feb 2026 at 10:00, Tom Hale <tom@example.org> wrote:\n> I approved CL-3.";
    expect(await factsOf(await storeWith(GARAGE, { "a.eml": mail(body), "b.md": "I approved CL-4." }))).toEqual([
      "Dana Reed approved CL-2",
      "Tom Hale approved CL-3",
    ]);
  });
});
