// An embedder of your own: node examples/embedder.mjs
// This one hashes each word's runs of three letters, so it needs no model and forgives spelling.
import { Clew } from "clew-graphrag";
import { NOTES, temporaryStore } from "./demo.mjs";

const DIMENSIONS = 1024;

function vectorOf(text) {
  const vector = new Float32Array(DIMENSIONS);
  for (const word of text.toLowerCase().match(/\p{L}{3,}/gu) ?? []) {
    for (let at = 0; at + 3 <= word.length; at++) {
      const hash = [...word.slice(at, at + 3)].reduce((sum, letter) => sum * 31 + letter.codePointAt(0), 0);
      vector[hash % DIMENSIONS] = 1;
    }
  }
  return vector;
}

/** @type {import("clew-graphrag").Embedder} */
const embedder = {
  // Stored with the vectors. Change it whenever they would change.
  model: `trigrams-${DIMENSIONS}`,
  embed: async (texts) => texts.map(vectorOf),
};

const clew = await Clew.open({ store: temporaryStore(), embedder });
await clew.add(`${NOTES}/how-to`);

const { results } = await clew.search("lentill soupe", { mode: "vector", k: 1 });
console.log(results[0].document.key);
await clew.close();
