import { compareTexts } from "../../algorithms/groups.ts";
import type { Keys } from "../../model/graph/decision.ts";
import type { Node } from "../../model/graph/graph.ts";
import { LookUp, nameKey, namesOf, type Referent, type StoredReferent } from "../../model/graph/referent.ts";
import { splitLegalForm } from "../../text/names/legal-form.ts";
import type { ReferentGroup } from "./key-groups.ts";

/** An entity as one caller sees it. It has several groups where a person has merged them, or a question takes namesakes for one. */
export interface Entity extends Node {
  groups: ReferentGroup[];
  /**
   * The referents that define the entity, the most informative first. Referents that only match it are not among them.
   */
  members: StoredReferent[];
}

const STANDINGS_BY_STRENGTH: Referent["standing"][] = ["declared", "identified", "apart", "named", "sought"];

export function entityOf(unsorted: readonly ReferentGroup[]): Entity {
  const groups = [...unsorted].sort((left, right) => left.strength - right.strength || compareTexts(left.id, right.id));
  const members = groups.flatMap((group) => group.members).sort(mostInformativeFirst);
  const name =
    members.find((member) => member.name)?.name ??
    Object.values(identifiersOf({ members }))[0] ??
    members[0]!.types[0]!;
  return { id: groups[0]!.id, type: members[0]!.types[0]!, name, groups, members };
}

function mostInformativeFirst(left: StoredReferent, right: StoredReferent): number {
  const keys = (referent: Referent) => Object.keys(referent.identifiers ?? {}).length;
  const isOneCase = ({ name = "" }: Referent) => Number(name === name.toUpperCase() || name === name.toLowerCase());
  return (
    STANDINGS_BY_STRENGTH.indexOf(left.standing) - STANDINGS_BY_STRENGTH.indexOf(right.standing) ||
    Number(left.isPinned ?? 0) - Number(right.isPinned ?? 0) ||
    Number(left.isChained ?? 0) - Number(right.isChained ?? 0) ||
    keys(right) - keys(left) ||
    (right.name?.length ?? 0) - (left.name?.length ?? 0) ||
    isOneCase(left) - isOneCase(right) ||
    compareTexts(left.ref, right.ref)
  );
}

export const nodeOf = ({ id, type, name }: Node): Node => ({ id, type, name });

export function identifiersOf({ members }: Pick<Entity, "members">): Record<string, string> {
  return firstOfEach(members.map((member) => member.identifiers));
}

/** Merges records. Each field takes its value from the first record that has it. */
function firstOfEach<Value>(records: readonly (Record<string, Value> | undefined)[]): Record<string, Value> {
  return Object.fromEntries(records.toReversed().flatMap((record) => Object.entries(record ?? {})));
}

/** The keys by which a stored decision finds an entity again: its id, and the weaker keys of its first referent. */
export function keysFor({ id, members: [first] }: Entity): Keys {
  return [...new Set([id, ...first!.rungs!.filter((rung) => rung !== null)])];
}

/** Whether an entity has a name, given as `nameKey` gives it, however the name's legal form is spelt. */
export function isCalled({ members }: Entity, name: string): boolean {
  const { stem, form } = splitLegalForm(name);
  return members.some(
    (member) =>
      namesOf(member).some((own) => own === name || own === stem) || (form !== "" && member.stems?.includes(stem)),
  );
}

/** The keys of all the referents that may mean an entity. */
export function lookUpsTo({ members }: Entity): string[] {
  const keys = members.flatMap((member) => {
    const { rungs, stems = [], firstWords = [], addresses = [], nameOf, isFile } = member;
    const names = [...namesOf(member), ...stems];
    return [
      ...rungs!.filter((rung) => rung !== null),
      ...[...names, ...firstWords].map(LookUp.wantsName),
      ...(isFile || nameOf === "person" ? [] : names.map(LookUp.withStem)),
      ...addresses.map(LookUp.wantsAddress),
    ];
  });
  return [...new Set(keys)];
}

export function aliasesOf({ members, name }: Entity): string[] {
  const names = members.flatMap((member) => [member.name ?? name, ...(member.aliases ?? [])]);
  return [...new Map(names.reverse().map((each) => [nameKey(each), each])).values()]
    .filter((each) => nameKey(each) !== nameKey(name))
    .sort();
}

/** A collator takes some milliseconds to make, so it is made on first use. */
let collator: Intl.Collator | undefined;

/** Orders by type and then by name, with "CT-9" before "CT-10". */
export function byName(left: Node, right: Node): number {
  collator ??= new Intl.Collator("en", { numeric: true });
  return (
    compareTexts(left.type, right.type) || collator.compare(left.name, right.name) || compareTexts(left.id, right.id)
  );
}
