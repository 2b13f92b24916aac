// A reranker of your own: node examples/reranker.mjs
// This one favours a passage that has the query's words side by side, in the query's order.
import { Clew } from "clew-graphrag";
import { NOTES, temporaryStore } from "./demo.mjs";

function wordPairs(text) {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.slice(1).map((word, index) => `${words[index]} ${word}`);
}

/** @type {import("clew-graphrag").Reranker} */
const reranker = {
  model: "word-pairs",
  score: async (pairs) =>
    pairs.map(({ query, passage }) => {
      const [asked, held] = [wordPairs(query), new Set(wordPairs(passage))];
      const share = asked.filter((pair) => held.has(pair)).length / (asked.length || 1);
      // A logit: above 0 where the passage answers.
      return 20 * share - 10;
    }),
};

const clew = await Clew.open({ store: temporaryStore(), embedder: false, reranker });
await clew.add(NOTES);

for (const rerank of [false, true]) {
  const { results } = await clew.search("flood gauge", { mode: "keyword", k: 1, rerank });
  console.log(rerank ? "Reranked:" : "By words:", results[0].document.key);
}
await clew.close();
