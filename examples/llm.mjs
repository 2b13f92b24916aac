// An LLM of your own: node examples/llm.mjs
// A real one passes `instructions`, `input` and `schema` to its vendor's SDK. So that this runs anywhere, it is a rule
// that quotes the sentence most like the question. It also makes a claim up, to show that Clew drops it.
import { Clew } from "clew-graphrag";
import { NOTES, temporaryStore } from "./demo.mjs";

const wordsOf = (text) => text.toLowerCase().match(/\p{L}{4,}/gu) ?? [];

/** @type {import("clew-graphrag").LanguageModel} */
const llm = {
  model: "nearest-sentence",
  roles: ["compose"],

  async generate({ input }) {
    const { question, sources } = JSON.parse(input);
    const likeness = ({ quote }) => wordsOf(question).filter((word) => wordsOf(quote).includes(word)).length;
    const [best] = sources
      .flatMap(({ source, text }) => text.split(/(?<=\.)\s+|\n+/).map((quote) => ({ source, quote })))
      .sort((left, right) => likeness(right) - likeness(left));

    const madeUp = { source: best.source, quote: "There is no stopcock." };
    const claims = [best, madeUp].map((quoted) => ({ quotes: [quoted], text: quoted.quote }));
    return JSON.stringify({ claims, answer: "" });
  },
};

const clew = await Clew.open({ store: temporaryStore(), embedder: false, reranker: false, reader: false, llm });
await clew.add(NOTES);

const { claims, telemetry } = await clew.ask("Where is the stopcock?");
for (const { text, citations } of claims) console.log(text, `(${citations[0].document.key})`);
console.log(`Kept ${telemetry.llm.kept}, dropped ${telemetry.llm.dropped}.`);
await clew.close();
