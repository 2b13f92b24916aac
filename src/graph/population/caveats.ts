import { spokenName } from "../../domain/ontology/ontology.ts";

/** One of an answer's `notes` that a program can tell by its code: members tie, or some lack a `field`. */
export interface Caveat {
  code: "tie" | "left-out";
  field?: string;
  note: string;
}

export const tie = (given: number, asked: number): Caveat => ({
  code: "tie",
  note: `There is a tie, so ${given} are given, and not ${asked}.`,
});

export const leftOut = (field: string, which: string): Caveat => ({
  code: "left-out",
  field,
  note: `Left out, since "${spokenName(field)}" is not on record: ${which}.`,
});
