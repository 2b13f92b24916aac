import { fileURLToPath } from "node:url";
import { defineConfig } from "tsdown";
import { chunkOf, licences, minifyLibraries } from "./scripts/build-plugins.mjs";

const PROCESSES = {
  "model-process": "src/core/models/onnx/model-process.ts",
  "sparql-process": "src/features/rdf/sparql/sparql-process.ts",
  "conversion-process": "src/formats/isolation/conversion-process.ts",
};

/** These must start without the library. */
const LIGHT = ["src/frontends/cli/main.ts", "src/frontends/mcp/stdio.ts", ...Object.values(PROCESSES)];

export default defineConfig({
  entry: {
    index: "src/index.ts",
    langchain: "src/frontends/adapters/langchain.ts",
    "ai-sdk": "src/frontends/adapters/ai-sdk.ts",
    cli: "src/frontends/cli/main.ts",
    "sync-process": "src/frontends/mcp/sync-process.ts",
    ...PROCESSES,
  },
  platform: "node",
  target: "node20",
  fixedExtension: false,
  dts: { entry: ["src/index.ts", "src/frontends/adapters/*.ts"], compilerOptions: { stripInternal: true } },
  // What every command or the MCP handshake loads is a development dependency, and so is bundled: it loads in half the time.
  // date-fns is bundled because two of its functions are used, and the whole package takes 28 MB.
  // openai is bundled for the same reason: the package takes 20 MB.
  deps: {
    onlyBundle: [
      "yauzl",
      "pend",
      "commander",
      /^@clack\//,
      /^fast-(?:string-|wrap-ansi)/,
      "sisteransi",
      "jsonc-parser",
      "smol-toml",
      "date-fns",
      "zod",
      "numfmt",
      "lru-cache",
      "eventsource-parser",
      "openai",
      /^@modelcontextprotocol\//,
      "@opentelemetry/api",
    ],
  },
  alias: {
    // The main file of jsonc-parser is a UMD module, whose imports a bundler cannot follow.
    "jsonc-parser": "jsonc-parser/lib/esm/main.js",
    "@modelcontextprotocol/server/_shims": fileURLToPath(new URL("src/frontends/mcp/sdk-shims.ts", import.meta.url)),
  },
  outputOptions: {
    codeSplitting: { includeDependenciesRecursively: false, groups: [chunkOf("library", "src/clew.ts", LIGHT)] },
  },
  // PDF.js reads these by name, for Chinese, Japanese and Korean fonts. Their licence is among them.
  copy: ["node_modules/pdfjs-dist/cmaps"],
  plugins: [licences(), minifyLibraries()],
});
