import type { Subject } from "../../store/memory/exchanges.ts";
import { likeness } from "./subjects.ts";

/** A rating counts in full from the second likeness up, and below the first only as a hint of how good an expert is overall. */
const LIKENESS = [0.15, 0.35] as const;
const AS_A_HINT = 0.01;

/** Each draw strays this share as far from its mean as Thompson's would, which explores less once an expert is clearly ahead. */
const DARING = 0.6;

export interface Rated {
  subject: Subject;
  experts: readonly string[];
  isGood: boolean;
}

/**
 * Thompson sampling (Thompson, 1933), with each rating weighed by how like its question is to this one. An expert that has
 * been tried little on a topic has a wide draw, and so is sometimes asked. `random` gives a number from 0 to 1.
 */
export function chooseExpert(
  subject: Subject,
  experts: readonly string[],
  ratings: readonly Rated[],
  random: () => number,
): string {
  const tallies = new Map(experts.map((name) => [name, { good: 1, bad: 1 }]));

  for (const { subject: other, experts: rated, isGood } of ratings) {
    const nearness = (likeness(subject, other) - LIKENESS[0]) / (LIKENESS[1] - LIKENESS[0]);
    const weight = Math.max(AS_A_HINT, Math.min(1, nearness)) / rated.length;
    for (const name of rated) if (tallies.has(name)) tallies.get(name)![isGood ? "good" : "bad"] += weight;
  }

  // The normal that has the beta's mean and variance, by Box and Muller.
  const draws = [...tallies.values()].map(({ good, bad }) => {
    const mean = good / (good + bad);
    const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    return mean + DARING * normal * Math.sqrt((mean * (1 - mean)) / (good + bad + 1));
  });
  return experts[draws.indexOf(Math.max(...draws))]!;
}
