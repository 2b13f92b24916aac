import { spokenName } from "../../../model/ontology/ontology.ts";
import type { Plan } from "../../../model/plan.ts";
import type { TaggedToken } from "../tagging/senses.ts";
import type { Vocabulary } from "../tagging/vocabulary.ts";
import { assemblePlan } from "./assemble.ts";
import { type ChosenSense, ParseState } from "./parse-state.ts";

const MAX_READINGS = 96;

/** The cost of each place that a sense stands down its token's list, so that the plainer of two equal readings wins. */
const LATER_SENSE_COST = 0.01;
/** The same cost for a role that is read as a type, as when "customer" is taken for any company. */
const LOOSE_SENSE_COST = 1.4;

/** Plans each combination of the tokens' senses, and returns the cheapest, with any reason why one failed. */
export function bestReading(
  tokens: readonly TaggedToken[],
  vocabulary: Vocabulary,
  takesAndForBoth = false,
): { state?: ParseState; plan?: Plan; problem?: string } {
  let readings: ChosenSense[][] = [[]];
  for (const [at, token] of tokens.entries())
    readings = readings
      .flatMap((items) => token.senses.map((sense) => [...items, { ...sense, at, token }]))
      .slice(0, MAX_READINGS);

  let problem: string | undefined;
  const tried = readings.flatMap((items) => {
    const state = Object.assign(new ParseState(items, vocabulary), { takesAndForBoth });
    state.cost = items.reduce((sum, item) => sum + costOf(item), 0);
    const plan = assemblePlan(state);
    problem ??= state.problem;
    return plan ? [{ state, plan: plan === "unclear" ? undefined : plan }] : [];
  });
  const [best] = tried.sort((left, right) => left.state.totalCost - right.state.totalCost);
  best?.state.remarks.unshift(...best.state.items.filter((item) => item.isMatched).map(describeMatch));
  return { ...best, problem };
}

/** A type is loose only if it follows a role. "Projects" is plainly a type, even where `project` is also a relation. */
function costOf({ is, token: { senses } }: ChosenSense): number {
  const place = senses.findIndex((sense) => sense.is === is);
  const isLoose = is === "type" && senses.slice(0, place).some((sense) => sense.is === "role");
  return place * (isLoose ? LOOSE_SENSE_COST : LATER_SENSE_COST);
}

function describeMatch(item: ChosenSense): string {
  const named = item.is === "cue" ? item.scale! : item;
  const name =
    "field" in named ? named.field : "relation" in named ? named.relation : (item as ChosenSense<"type">).type;
  return `taking "${item.token.text}" for ${spokenName(name)}`;
}
