import { defineConfig } from "tsdown";

export default defineConfig({
  entry: {
    index: "src/index.ts",
    cli: "src/cli/main.ts",
    "embedding-process": "src/models/embedding-process.ts",
    "conversion-process": "src/sources/isolation/conversion-process.ts",
  },
  platform: "node",
  target: "node20",
  fixedExtension: false,
  dts: { entry: "src/index.ts", compilerOptions: { stripInternal: true } },
});
