import { compareTexts, groupBy } from "../../algorithms/groups.ts";
import type { Analyzer } from "../../text/analyzer.ts";
import { wordsOf } from "../../text/words.ts";
import type { Rated } from "./routing.ts";
import { likeness } from "./subjects.ts";

/** A question joins the topic whose questions it is most like on average, if that is at least this. */
const SAME_TOPIC = 0.2;
const COMPARED_WITH = 20;
const WORDS_IN_A_NAME = 3;

export interface Standing {
  expert: string;
  good: number;
  bad: number;
}

export interface Topic {
  /** The words that most of its questions have. */
  name: string;
  ratings: number;
  /** The best first. */
  experts: Standing[];
}

type Asked = Rated & { question: string };

/** Rated questions by topic, the largest first. */
export function topicsOf(ratings: readonly Asked[], analyzer: Analyzer): Topic[] {
  const topics: Asked[][] = [];
  for (const rated of ratings) {
    const scores = topics.map((topic) => {
      const some = topic.slice(0, COMPARED_WITH);
      return some.reduce((sum, other) => sum + likeness(rated.subject, other.subject), 0) / some.length;
    });
    const best = Math.max(SAME_TOPIC, ...scores);
    if (scores.includes(best)) topics[scores.indexOf(best)]!.push(rated);
    else topics.push([rated]);
  }

  return topics
    .map((topic) => ({ name: nameOf(topic, analyzer), ratings: topic.length, experts: standingsOf(topic) }))
    .sort((left, right) => right.ratings - left.ratings || compareTexts(left.name, right.name));
}

/** By Laplace's rule, so that one good rating does not beat nine out of ten. */
export function standingsOf(ratings: readonly Rated[], unrated: readonly string[] = []): Standing[] {
  const chance = ({ good, bad }: Standing) => (good + 1) / (good + bad + 2);
  return [...new Set([...ratings.flatMap(({ experts }) => experts), ...unrated])]
    .map((expert) => {
      const own = ratings.filter(({ experts }) => experts.includes(expert));
      const good = own.filter(({ isGood }) => isGood).length;
      return { expert, good, bad: own.length - good };
    })
    .sort((left, right) => chance(right) - chance(left) || compareTexts(left.expert, right.expert));
}

function nameOf(topic: readonly Asked[], analyzer: Analyzer): string {
  const words = topic.flatMap(({ question }) => wordsOf(question).filter((word) => analyzer.terms([word]).length > 0));
  return [...groupBy(words, (word) => analyzer.terms([word]).join()).values()]
    .sort((left, right) => right.length - left.length)
    .slice(0, WORDS_IN_A_NAME)
    .map(([word]) => word!.text)
    .join(", ");
}
