import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** With a server named, the suites that depend on the database run on it instead of on SQLite. */
const onPostgres = process.env.CLEW_TEST_POSTGRES !== undefined;

export default defineConfig({
  test: {
    include: process.env.CLEW_TEST_LLAMA
      ? ["test/llama/*.test.ts"]
      : onPostgres
        ? [
            "test/{store,promises,postgres,graph,memory}/*.test.ts",
            "test/questions/{shapes,personal,evaluation}.test.ts",
            "test/sources/{pictures,code}.test.ts",
            "test/http/server.test.ts",
          ]
        : ["test/**/*.test.ts", "!test/{postgres,llama}/*"],
    // Most tests wait on other processes, so even two cores are quicker with two workers.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    // Tests run real databases, models and processes, so the limit is only there to end a hang.
    testTimeout: 240_000,
    hookTimeout: 300_000,
    reporters: ["default", "./test/support/closing-line.ts"],
    // The embedding processes are started from their TypeScript source.
    env: { NODE_OPTIONS: `--import ${import.meta.resolve("tsx")}` },
  },
});
