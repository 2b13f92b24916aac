import { fileURLToPath } from "node:url";
import { defineConfig } from "tsdown";
import { chunkOf, licences, minifyLibraries } from "./scripts/build-plugins.mjs";

const PROCESSES = {
  "embedding-process": "src/models/embedding-process.ts",
  "model-process": "src/models/model-process.ts",
  "sparql-process": "src/graph/sparql/sparql-process.ts",
  "conversion-process": "src/sources/isolation/conversion-process.ts",
};

/** These must start without the library. */
const LIGHT = ["src/cli/main.ts", "src/mcp/stdio.ts", ...Object.values(PROCESSES)];

export default defineConfig({
  entry: {
    index: "src/index.ts",
    langchain: "src/adapters/langchain.ts",
    "ai-sdk": "src/adapters/ai-sdk.ts",
    cli: "src/cli/main.ts",
    ...PROCESSES,
  },
  platform: "node",
  target: "node20",
  fixedExtension: false,
  dts: { entry: ["src/index.ts", "src/adapters/*.ts"], compilerOptions: { stripInternal: true } },
  // What every command or the MCP handshake loads is a development dependency, and so is bundled: it loads in half the time.
  deps: { onlyBundle: ["commander", "zod", /^@modelcontextprotocol\//, "@opentelemetry/api"] },
  alias: { "@modelcontextprotocol/server/_shims": fileURLToPath(new URL("src/mcp/sdk-shims.ts", import.meta.url)) },
  outputOptions: {
    codeSplitting: { includeDependenciesRecursively: false, groups: [chunkOf("library", "src/clew.ts", LIGHT)] },
  },
  plugins: [licences(), minifyLibraries()],
});
