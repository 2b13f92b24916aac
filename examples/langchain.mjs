// Clew as a LangChain.js retriever: node examples/langchain.mjs
// It needs @langchain/core. Pipe the chain into a chat model to have the prompt answered.
import { PromptTemplate } from "@langchain/core/prompts";
import { RunnablePassthrough, RunnableSequence } from "@langchain/core/runnables";
import { Clew } from "clew-graphrag";
import { ClewRetriever } from "clew-graphrag/langchain";
import { NOTES, temporaryStore } from "./demo.mjs";

const clew = await Clew.open({ store: temporaryStore(), embedder: false });
await clew.add(NOTES);

const cited = ({ pageContent, metadata }) => `[${metadata.document.key}:${metadata.line}]\n${pageContent}`;
const chain = RunnableSequence.from([
  {
    passages: new ClewRetriever({ clew, k: 2 }).pipe((documents) => documents.map(cited).join("\n\n")),
    question: new RunnablePassthrough(),
  },
  PromptTemplate.fromTemplate("Answer from these passages alone.\n\n{passages}\n\n{question}"),
]);

console.log(String(await chain.invoke("Where is the stopcock?")));
await clew.close();
