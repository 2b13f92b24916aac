import type { Caveat } from "../../model/answer.ts";
import { spokenName } from "../../model/ontology/ontology.ts";
import type { Entity } from "../identity/entity.ts";
import type { Member } from "./member.ts";

/** Records what the execution of a plan left out or could not compare, so that the result can say so. */
export class CaveatLog {
  readonly notes = new Set<string>();
  /** The notes that have a code. */
  readonly caveats: Caveat[] = [];
  /** Whether some or all of the amounts could not be compared with a figure, because of their currency. */
  uncompared?: "some" | "all";
  /** Set when a condition's figure has no currency and the amounts have several. */
  unclearCurrency?: { field: string; currencies: string[] };
  /** For each field that was read, the members that had no value for it. */
  readonly lacking = new Map<string, Map<Entity, Member>>();

  addLacking(field: string, members: readonly Member[]): void {
    const known = this.lacking.get(field) ?? new Map<Entity, Member>();
    for (const member of members) known.set(member.entity, member);
    this.lacking.set(field, known);
  }

  add(caveat: Caveat): void {
    if (!this.notes.has(caveat.note)) this.caveats.push(caveat);
    this.notes.add(caveat.note);
  }
}

export const tieCaveat = (given: number, asked: number): Caveat => ({
  code: "tie",
  note: `There is a tie, so ${given} are given, and not ${asked}.`,
});

export const leftOutCaveat = (field: string, names: string): Caveat => ({
  code: "left-out",
  field,
  note: `Left out, since "${spokenName(field)}" is not on record: ${names}.`,
});
