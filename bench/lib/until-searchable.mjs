// Adds a source, and ends as soon as all its text is committed, which is when the graph stage first reports.
import { Clew } from "../../dist/index.js";

const [source, store] = process.argv.slice(2);
const clew = await Clew.open({ store });
await clew.add(source, { embed: false, onProgress: ({ stage }) => stage === "extract" && process.exit() });
throw new Error("The graph stage did not report.");
