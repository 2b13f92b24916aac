import { beforeAll, expect, it } from "vitest";
import { BUSINESS } from "../../src/core/model/ontology/business.ts";
import { unitInName } from "../../src/core/model/ontology/field-names.ts";
import { parseOntology } from "../../src/core/model/ontology/parse.ts";
import { convertUnit, unitCalled } from "../../src/core/text/values/units.ts";
import { openDepot, REGISTERS } from "../support/depot.ts";

let depot;
beforeAll(async () => {
  depot = await openDepot();
});

it.each([
  ["Which vans weigh over 1,900 kg?", "V-2, V-3"],
  ["vans over 1900kg", "V-2, V-3"],
  ["Which vans weigh more than 4,500 pounds?", "V-2"],
  ["How many vans are heavier than 4000 lb?", "2"],
  ["Which vans are lighter than 2 tonnes?", "V-1"],
  ["Which vans are no heavier than 2 tonnes?", "V-1, V-3"],
  ["Which vans weigh between 1,900 and 2,100 kg?", "V-3"],
  ["Which vans are over 3 m?", "V-3"],
  ["Which vans have a height over 2.5m?", "V-2, V-3"],
  ["Which vans are at least 10 feet tall?", "V-3"],
  ["Which vans are faster than 130 km/h?", "V-1"],
  ["Which vans are cheaper than 30,000?", "V-1, V-3"],
  ["What is the total price of the vans heavier than 1,900 kg?", "63000"],
  ["Which trips were longer than 2 hours?", "T-2, T-3"],
  ["Which trips were longer than 100 km?", "T-1, T-3"],
  ["How many trips were shorter than an hour?", "0"],
  ["Which trips were under 100 km or over 3 hours?", "T-2, T-3"],
  ["Is V-2 heavier than 2 t?", "yes"],
  ["How much does V-3 weigh?", "2000"],
  ["How tall is V-1?", "190"],
  ["What is the total distance of the trips in km?", "500"],
  ["How many stops does T-3 have?", "9"],
  ["Which dogs are older than 36 months?", "Rex"],
  ["Which drivers are older than 40?", "Cy Dunn"],
  ["Which drivers are at least 40 years old?", "Ana Ruiz, Cy Dunn"],
  ["Which drivers are younger than 30?", "Ben Cole"],
  ["Which vans are more than 10 years old?", "V-1, V-3"],
  ["Which vans are newer than 2016?", "V-2"],
  ["Which vans were built before 2015?", "V-1"],
  ["What is the total annual tax of the vans per year?", "1250"],
])("compares in the field's own unit: %s", async (question, expected) => {
  expect(await depot.say(question)).toBe(expected);
});

it.each([
  ["Which is the heaviest van?", "V-2"],
  ["Which van is lightest?", "V-1"],
  ["the heftiest van", "V-2"],
  ["the least hefty van", "V-1"],
  ["the flimsiest van", "V-1"],
  ["the two tallest vans", "V-3, V-2"],
  ["Which is faster, V-2 or V-3?", "V-3"],
  ["What is the price of the slowest van?", "35000"],
  ["Which is the cheapest van?", "V-1"],
  ["Which is the oldest van?", "V-1"],
  ["Who is the youngest driver?", "Ben Cole"],
  ["Who is the oldest driver?", "Cy Dunn"],
  ["Who is the newest driver?", "Ana Ruiz"],
  ["Which is the youngest dog?", "Pip"],
  ["Which is the oldest dog?", "Rex"],
  ["Which was the riskiest trip?", "T-2"],
  ["Which was the longest trip by duration?", "T-3"],
])("orders by the field that an adjective grades: %s", async (question, expected) => {
  expect(await depot.say(question)).toBe(expected);
});

it.each([
  ["How many vans weigh over 2 hours?", "weight is in kg, to which h cannot be converted"],
  ["How many dogs weigh over 20 kg?", "weight has no unit"],
  ["How many dogs weigh over 40 pounds?", "weight has no unit"],
  ["List the two longest trips", "may be about duration or distance"],
  ["What is the total annual tax of the vans per month?", "annual tax is not a figure for each month"],
  ["How many dogs have a weight?", '"weight"'],
  ["What is the total distance of the trips in miles?", '"miles" was not understood'],
  ["List the heaviest drivers", '"heaviest"'],
])("refuses, and says why: %s", async (question, reason) => {
  const { status, notes } = await depot.ask(question);
  expect([status, notes.join()]).toEqual(["refused", expect.stringContaining(reason)]);
});

it("shows a conversion in the reading", async () => {
  expect((await depot.ask("How many trips were longer than 2 hours?")).reading).toBe(
    "count each trip whose duration is over 120 (2 h is 120 min)",
  );
});

it("adds up nothing whose registers disagree on the unit", async () => {
  const { ask, say } = await openDepot({}, { Trip: REGISTERS.Trip, Trip2: "Number,Distance (miles)\nT-9,100\n" });
  expect((await ask("What is the total distance of the trips?")).notes.join()).toContain("distance is in km and mi");
  expect(await say("How many trips are there?")).toBe("4");
});

it.each([
  ["weight_kg", "kg"],
  ["Floor area (m2)", "m²"],
  ["Weight in lbs", "lb"],
  ["hoursWorked", "h"],
  ["runtimeMin", "min"],
  ["scoreMin", undefined],
  ["Revenue (m)", undefined],
  ["pricePerKg", undefined],
  ["startYear", undefined],
  ["checkedIn", undefined],
])("reads the unit of the name %s", (name, symbol) => {
  expect(unitInName(name)?.unit.symbol).toBe(symbol);
});

it("converts exactly, and only within one measure", () => {
  const convert = (figure, from, to) => convertUnit(figure, unitCalled(from), unitCalled(to));
  expect([convert(12, "inches", "ft"), convert(212, "°F", "°C"), convert(3, "pallet", "pallets")]).toEqual([1, 100, 3]);
  expect([convert(1, "kg", "m"), convert(1, "pallets", "boxes")]).toEqual([undefined, undefined]);
});

it.each([
  ["{ kind: date, unit: kg }", "must be a number"],
  ["{ unit: EUR }", "currency"],
  ["{ units: kg }", "units"],
  ["{ adjectives: [heavy] }", "high and low"],
  ["{ adjectives: { high: [odd], low: [odd] } }", "both high and low"],
])("refuses the attribute %s", (entry, message) => {
  const text = `name: a\nentities:\n  Box:\n    attributes:\n      load: ${entry}\n`;
  expect(() => parseOntology(text, "a.yaml")).toThrow(new RegExp(`line 5: .*${message}`));
});

it("gives an attribute with no unit or adjectives the same hash in either form", () => {
  const long = BUSINESS.replace("value: number", "value: { kind: number }");
  expect(parseOntology(long, "long").hash).toBe(parseOntology(BUSINESS, "short").hash);
});
