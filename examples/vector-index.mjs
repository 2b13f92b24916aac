// A vector index of your own: node examples/vector-index.mjs
// The index is in memory-index.mjs. The first run downloads the default embedder, 24 MB.
import { join } from "node:path";
import { Clew } from "clew-graphrag";
import { NOTES, temporaryStore } from "./demo.mjs";
import { MemoryIndex } from "./memory-index.mjs";

const vectorIndex = new MemoryIndex();
const clew = await Clew.open({
  store: temporaryStore(),
  vectorIndex,
  onNotice: ({ message }) => console.warn(message),
});

await clew.add(join(NOTES, "how-to"));
await clew.add(join(NOTES, "reference"), { readers: "alice" });
console.log(`The index holds ${vectorIndex.entries.size} vectors.`);

for (const person of ["alice", "bob"]) {
  const { results } = await clew.as(person).search("garbage pickup schedule", { mode: "vector", k: 1 });
  console.log(`Nearest for ${person}: ${results[0].document.key}`);
}
await clew.close();
