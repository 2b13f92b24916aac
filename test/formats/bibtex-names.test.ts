import { expect, it } from "vitest";
import { namesFrom, surnameOf } from "../../src/formats/bibtex/names.ts";

it.each([
  "Fulton, James E., Jr.",
  "Fulton, Jr., James E.",
  "Fulton Jr., James E.",
  "Fulton, James E. Jr.",
  "James E. Fulton, Jr.",
  "James E. {Fulton Jr.}",
  "Fulton, James~E., {Jr.} and others",
  "family = Fulton, given = {James E.}, suffix = Jr., given-i=JE",
])("reads %s as James E. Fulton Jr.", (written) => {
  expect(namesFrom(written)).toEqual(["James E. Fulton Jr."]);
  expect(surnameOf(namesFrom(written)[0])).toBe("Fulton");
});

it.each([
  ["de la Vall{\\'e}e Poussin, Charles, III", ["Charles de la Vallée Poussin III"]],
  ["Silva, Junior and Wu, Dana,", ["Junior Silva", "Dana Wu"]],
  ['M\\"uller, J\\"org et al.', ["Jörg Müller"]],
  ["{Alder, Birch and Co.} and Plato", ["Alder, Birch and Co.", "Plato"]],
  ["given=Simon, prefix=de, family=Beumont, useprefix=true", ["Simon de Beumont"]],
  ['"family={Robert and Sons, Inc.}"', ["Robert and Sons, Inc."]],
])("reads %s", (written, names) => {
  expect(namesFrom(written)).toEqual(names);
});
