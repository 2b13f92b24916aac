import { beforeAll, describe, expect, it } from "vitest";
import { DEFAULT_MODELS } from "../../src/core/models/defaults.ts";
import { openDepot } from "../support/depot.ts";

describe("with no model", () => {
  let depot;
  beforeAll(async () => {
    depot = await openDepot();
  });

  it.each([
    ["Who completed T-3?", "Ben Cole"],
    ["Which vans does Okafor Motors look after?", "V-1, V-2"],
    ["Which vehicles does Brandt Autos look after?", "V-3"],
    ["Which company looks after V-3?", "Brandt Autos"],
    ["Who is the owner of Rex?", "Ana Ruiz"],
    ["Which van replaces V-2?", "V-1"],
    ["Which van does V-1 replace?", "V-2"],
    ["What is the tax of V-2?", "500"],
    ["What is the speed of V-1?", "90"],
  ])("knows the words of descriptions and of longer names: %s", async (question, expected) => {
    expect(await depot.say(question)).toBe(expected);
  });

  it.each([
    ["How many vans are in our fleet?", "3"],
    ["How many vans in the whole fleet are in Leeds?", "2"],
    ["Which is the heaviest van we own?", "V-2"],
    ["How many dogs are in my collection?", "2"],
    ["How much have we spent on vans?", "83000"],
    ["When did T-2 take place?", "2026-04-01"],
    ["How many trips happened in May 2026?", "1"],
  ])("passes over filler: %s", async (question, expected) => {
    expect(await depot.say(question)).toBe(expected);
  });

  it.each([
    "How many vans are in the north depot?",
    "How many vans are in my driveway?",
    "How many vans are in our electric fleet?",
    "How many vans are in our fleet reserve?",
    "How many vans are in the library?",
    "How many vans are in our estate?",
    "How many vans have we sold?",
    "How many vans do we lease?",
    "How many trips have I completed?",
  ])("drops no condition: %s", async (question) => {
    expect(await depot.say(question)).toBe("refused");
  });

  it("takes owning for a condition where the records say what is owned", async () => {
    const { say } = await openDepot({}, { Van: "Plate,Depot\nV-1,owned\nV-2,leased\n" });
    expect(await say("How many vans do we own?")).toBe("refused");
  });

  it("looks for a birthday in every year of birth", async () => {
    const Driver = "Name,Born\nAna Ruiz,1988-02-29\nBen Cole,1999-02-03\nCy Dunn,1970-01-02\n";
    const { say } = await openDepot({}, { Driver });
    expect(await say("How many drivers were born in February?")).toBe("2");
    expect(await say("How many drivers were born in February 1999?")).toBe("1");
    expect(await say("Which drivers have a birthday this week?")).toBe("Cy Dunn");
    expect(await say("How many drivers were born this year?")).toBe("0");
  });

  it("shows matches and filler in the reading", async () => {
    expect((await depot.ask("What is the total tax of the vans in our fleet?")).reading).toBe(
      'add up the annual tax of each van (taking "tax" for annual tax; passing over "in our fleet")',
    );
  });
});

describe("with the checker", { tags: "slow" }, () => {
  let depot;
  beforeAll(async () => {
    depot = await openDepot({ checker: DEFAULT_MODELS.checker });
  });

  it.each([
    ["Who finished T-3?", "Ben Cole", 'taking "finished" for drove'],
    ["Which garage maintains V-3?", "Brandt Autos", 'taking "maintains" for serviced by'],
    ["What is the wage of Ana Ruiz?", "31000", 'taking "wage" for salary'],
    ["Which van is the most sluggish?", "V-2", 'taking "most sluggish" for top speed'],
  ])("matches a word by its meaning: %s", async (question, expected, remark) => {
    expect([await depot.say(question), (await depot.ask(question)).reading]).toEqual([
      expected,
      expect.stringContaining(remark),
    ]);
  });

  it.each([
    "Who cancelled T-3?",
    "Which garage sold V-3?",
    "What is the total pension of the drivers?",
    "How many puppies are there?",
    "Which is the safest van?",
  ])("matches no word that is only related: %s", async (question) => {
    expect((await depot.ask(question)).plan.of).toBeUndefined();
  });
});
