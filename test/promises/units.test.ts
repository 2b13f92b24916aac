import { expect, it } from "vitest";
import { openDepot, REGISTERS } from "../support/depot.ts";
import { folderOf } from "../support/fixtures.ts";

const QUESTIONS = ["How many trips were longer than 100 km?", "How many vans are in our fleet?"];

/** Another unit would stop the first count, and a depot named "Fleet Street" the second. */
const FILES = { "Trip.csv": "Number,Distance (miles)\nT-9,100\n", "Van.csv": "Plate,Depot\nV-9,Fleet Street\n" };

it("reads units and filler only by the documents that the caller has now", { tags: "slow" }, async () => {
  const { clew } = await openDepot({}, { Trip: REGISTERS.Trip, Van: REGISTERS.Van });
  const answersFor = async (caller) => {
    const answers = [];
    for (const question of QUESTIONS) answers.push((await clew.as(caller).ask(question)).answer);
    return answers;
  };

  const folder = folderOf(FILES);
  for (const type of ["Trip", "Van"]) await clew.add(`${folder}/${type}.csv`, { records: type, readers: "bob" });
  expect(await answersFor("alice")).toEqual(["2", "3"]);
  expect(await answersFor("bob")).toEqual([null, null]);

  for (const name of Object.keys(FILES)) await clew.remove(`${folder}/${name}`);
  expect(await answersFor("bob")).toEqual(["2", "3"]);
});
