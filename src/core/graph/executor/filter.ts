/**
 * Applies a plan's conditions. As with NULL in SQL, a member that lacks a field meets neither a condition on that field
 * nor its negation. A caveat names the members that are left out so.
 */
import { currencyField, totalsOf } from "../../display/amounts.ts";
import { ClewError } from "../../model/errors.ts";
import type { Attribute, Ontology, Value } from "../../model/ontology/ontology.ts";
import {
  type Bounds,
  boundsOf,
  type Condition,
  type FieldCondition,
  figuresIn,
  type LinkCondition,
  type TextCondition,
} from "../../model/plan.ts";
import { readDetails } from "../../store/graph/referents.ts";
import { comparableWith, currenciesAmong, currencyOf, listNames, needsCurrency } from "../amounts.ts";
import type { Entity } from "../identity/entity.ts";
import { aggregate } from "./aggregates.ts";
import { type CaveatLog, leftOutCaveat } from "./caveats.ts";
import type { Execution } from "./execution.ts";
import { citationFor, fieldValue, type Member, valuesOf, withProof, withRoutes } from "./member.ts";
import { findPhrase } from "./phrase-search.ts";
import { compileValueTest } from "./value-test.ts";

/** Keeps the members that meet every condition, and adds the proof of each condition to them. */
export async function filterMembers(
  members: Member[],
  conditions: readonly Condition[],
  execution: Execution,
): Promise<Member[]> {
  // Links go first, so that a caveat names only the members that a missing value really kept out. Numbers go last,
  // since the other conditions may leave only one currency.
  const turnOf = (condition: Condition) => Number("field" in condition) + 2 * Number(comparesNumbers(condition));

  let kept = members;
  for (const condition of conditions.toSorted((left, right) => turnOf(left) - turnOf(right)))
    kept = await applyCondition(kept, condition, execution);
  return kept;
}

/** Keeps the members that have a value for a field, and logs a caveat that names the others. */
export function keepWithField(members: readonly Member[], field: string, log: CaveatLog): Member[] {
  const lacking = logLacking(members, field, log);
  if (lacking.length > 0) log.add(leftOutCaveat(field, listNames(lacking)));
  return members.filter((member) => hasField(member, field));
}

/** Gives the members that have no value for a field, and logs them, since prose may state what they lack. */
export function logLacking(members: readonly Member[], field: string, log: CaveatLog): Member[] {
  const lacking = members.filter((member) => !hasField(member, field));
  log.addLacking(field, lacking);
  return lacking;
}

/** The test takes all the values of one member's field. A list has several, as does `name` with its aliases. */
export function compileFieldTest(
  condition: FieldCondition,
  type: string,
  ontology: Ontology,
): (values: readonly Value[]) => boolean {
  const test = compileValueTest(condition.field, attributeOf(type, condition.field, ontology), condition);
  return (values) => values.some(test) !== Boolean(condition.not);
}

const hasField = (member: Member, field: string): boolean => fieldValue(member, field) !== undefined;

async function applyCondition(members: Member[], condition: Condition, execution: Execution): Promise<Member[]> {
  if (members.length === 0) return members;
  if ("field" in condition) return filterByField(members, condition, execution);
  if ("via" in condition) return filterByLink(members, condition, execution);
  if ("mentions" in condition) return filterByPhrase(members, condition, execution);
  if ("anyOf" in condition) return filterByAny(members, condition.anyOf, execution);

  logLacking(members, condition.lacks, execution.log);
  return members.filter((member) => hasField(member, condition.lacks) === Boolean(condition.not));
}

async function filterByAny(members: Member[], options: readonly Condition[], execution: Execution): Promise<Member[]> {
  const met = new Map<Entity, Member>();
  for (const option of options) {
    const testable = members.filter((member) => !("field" in option) || hasField(member, option.field));
    for (const member of await applyCondition(testable, option, execution))
      if (!met.has(member.entity)) met.set(member.entity, member);
  }

  // A caveat about a missing field names only the members that met no other option.
  const unmet = members.filter(({ entity }) => !met.has(entity));
  for (const option of options) if ("field" in option) keepWithField(unmet, option.field, execution.log);
  return members.flatMap(({ entity }) => met.get(entity) ?? []);
}

async function filterByField(members: Member[], condition: FieldCondition, execution: Execution): Promise<Member[]> {
  const { field } = condition;
  const isMet = compileFieldTest(condition, members[0]!.node.type, execution.ontology);
  const comparable = await keepComparable(keepWithField(members, field, execution.log), field, condition, execution);

  return comparable
    .filter((member) => isMet(valuesOf(member, field)))
    .map((member) => withProof(member, [citationFor(member, field)]));
}

async function filterByLink(members: Member[], condition: LinkCondition, execution: Execution): Promise<Member[]> {
  const { having, not = false } = condition;
  const reached = await execution.reach(members, condition);
  const test = compileValueTest("The figure", { kind: "number" }, having ? boundsOf(having) : { gte: 1 });

  const measure = having?.measure;
  const fars = measure ? [...new Set([...reached.values()].flat().map(({ far }) => far))] : [];
  if (measure) logLacking(fars, measure.field, execution.log);
  const measured = fars.filter((far) => hasField(far, measure!.field));
  const comparable = new Set(measure && (await keepComparable(measured, measure.field, having!, execution)));

  return members.flatMap((member) => {
    const all = reached.get(member.entity)!;
    const own = measure ? all.filter(({ far }) => comparable.has(far) || !hasField(far, measure.field)) : all;
    // A member whose amounts are all in other currencies has an unknown total, and not a total of zero.
    if (own.length === 0 && all.length > 0) return [];

    const figures = aggregate(
      own.map(({ far }) => far),
      measure,
    );
    const values = totalsOf(figures).flatMap((total) => total[measure?.is ?? "count"] ?? []);
    if (values.some(test) === not) return [];
    return [not ? member : withRoutes(member, own)];
  });
}

async function filterByPhrase(
  members: Member[],
  { mentions, not = false }: TextCondition,
  { transaction, ontology }: Execution,
): Promise<Member[]> {
  const found = await findPhrase(transaction, ontology, members, mentions);
  return members.flatMap((member) => {
    const citation = found.get(member.entity);
    return (citation === undefined) === not ? [withProof(member, citation ? [citation] : [])] : [];
  });
}

/** Keeps the members whose amounts are in the currency of a condition's figures, and logs the others. */
async function keepComparable(
  members: Member[],
  field: string,
  figures: Bounds & Pick<FieldCondition, "is" | "currency">,
  { transaction, log }: Execution,
): Promise<Member[]> {
  const { currency } = figures;
  if (members.length === 0 || (!currency && !needsCurrency(figuresIn(figures)))) return members;

  const hasCurrencies =
    !currency ||
    members.some(({ node }) => currencyOf(node, field)) ||
    (await readDetails(transaction, [members[0]!.entity.type])).some((each) => currencyOf(each, field));
  const { comparable, caveat, isUnclear } = comparableWith(members, field, currency, hasCurrencies);

  if (caveat) log.add(caveat);
  if (isUnclear) log.unclearCurrency ??= { field, currencies: currenciesAmong(members, field) };
  if (comparable.length < members.length) log.uncompared = comparable.length > 0 ? "some" : (log.uncompared ?? "all");
  return comparable;
}

function comparesNumbers(condition: Condition): boolean {
  if ("anyOf" in condition) return condition.anyOf.some(comparesNumbers);
  // A link with no steps puts its conditions to the member itself.
  if ("via" in condition) return condition.via.length === 0 && condition.to.where.some(comparesNumbers);
  return "field" in condition && figuresIn(condition).length > 0;
}

function attributeOf(typeName: string, field: string, ontology: Ontology): Attribute {
  const type = ontology.entities.get(typeName);
  if (type && Object.hasOwn(type.attributes, field)) return type.attributes[field]!;
  if (field === "name" || (type && Object.hasOwn(type.identifiers, field))) return { kind: "text" };
  if (Object.keys(type?.attributes ?? {}).some((each) => currencyField(each) === field)) return { kind: "text" };
  throw new ClewError("bad-usage", `${typeName} has no field ${field}.`, "`clew ontology show` lists the fields.");
}
