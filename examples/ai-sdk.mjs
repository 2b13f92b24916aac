// Clew's tools for the Vercel AI SDK: node examples/ai-sdk.mjs
// It needs the package `ai`. With a model, this is generateText({ model, prompt, tools, stopWhen: stepCountIs(5) }).
// So that it runs with none, it calls one tool as a model would.
import { Clew } from "clew-graphrag";
import { clewTools } from "clew-graphrag/ai-sdk";
import { NOTES, temporaryStore } from "./demo.mjs";

const clew = await Clew.open({ store: temporaryStore(), embedder: false });
await clew.add(NOTES);

const tools = clewTools(clew);
console.log(Object.keys(tools).join(", "));
console.log(JSON.stringify(await tools.search.execute({ query: "stopcock", k: 1 }, {}), null, 2));
await clew.close();
