// The degrees of English adjectives: "heavy", "heavier" and "least heavy".

/** An adjective as a question grades it. */
export interface Degree {
  /** The plain forms that the word may have: "larg" and "large" for "largest". */
  adjectives: string[];
  degree: "plain" | "comparative" | "superlative";
  /** It follows "less" or "least". */
  isReversed?: boolean;
}

const IRREGULAR: Record<string, string> = {
  better: "good",
  best: "good",
  worse: "bad",
  worst: "bad",
  farther: "far",
  farthest: "far",
  further: "far",
  furthest: "far",
  elder: "old",
  eldest: "old",
};

/** Reads a comparative or a superlative, from words in lower case. It goes by form alone, so "forest" is one too. */
export function degreeOf(phrase: string): Degree | undefined {
  const [, grader, plain] = /^(more|most|less|least) (\p{L}[\p{L}-]+)$/u.exec(phrase) ?? [];
  if (grader)
    return {
      adjectives: [plain!],
      degree: grader.endsWith("st") ? "superlative" : "comparative",
      isReversed: grader.startsWith("l"),
    };

  const degree = phrase.endsWith("st") ? "superlative" : "comparative";
  if (Object.hasOwn(IRREGULAR, phrase)) return { adjectives: [IRREGULAR[phrase]!], degree };

  const stem = /^(\p{L}{3,})(?:er|est)$/u.exec(phrase)?.[1];
  if (!stem) return undefined;
  const forms = [stem, `${stem}e`, stem.replace(/i$/, "y"), stem.replace(/i$/, "ey"), stem.replace(/(.)\1$/, "$1")];
  return { adjectives: [...new Set(forms)], degree };
}

export const plainDegree = (word: string): Degree => ({ adjectives: [word], degree: "plain" });
