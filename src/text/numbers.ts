const TEENS =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety";

/** The numbers that English writes as one word, but zero. */
export const NUMBER_WORDS: Record<string, number> = Object.fromEntries([
  ...TEENS.split(" ")
    .map((word, value) => [word, value])
    .slice(1),
  ...TENS.split(" ").map((word, place) => [word, 20 + 10 * place]),
]);
