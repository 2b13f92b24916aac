import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** The suites that need a server, by the variable that says that it is there. */
const WITH_SERVERS = {
  CLEW_TEST_LLAMA: ["test/llama/*.test.ts"],
  CLEW_TEST_SERVERS: ["test/servers/*.test.ts"],
  // Those that depend on the database run on it instead of on SQLite.
  CLEW_TEST_POSTGRES: [
    "test/{store,promises,postgres,graph,memory}/*.test.ts",
    "!test/promises/{limits,local}.test.ts",
    "test/questions/{shapes,personal,evaluation}.test.ts",
    "test/sources/{pictures,code}.test.ts",
    "test/http/server.test.ts",
    "test/released/stores.test.ts",
  ],
};
const [, chosen] = Object.entries(WITH_SERVERS).find(([variable]) => process.env[variable]) ?? [];

export default defineConfig({
  test: {
    include: chosen ?? ["test/**/*.test.ts", "!test/{postgres,llama,servers}/*"],
    // Those of the servers load the same graphs, and kill the servers.
    fileParallelism: !process.env.CLEW_TEST_SERVERS,
    // Most tests wait on other processes, so even two cores are quicker with two workers.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    // Tests run real databases, models and processes, so the limit is only there to end a hang.
    testTimeout: 240_000,
    hookTimeout: 300_000,
    globalSetup: "./test/support/fetch-judge.ts",
    reporters: ["default", "./test/support/closing-line.ts"],
    // The embedding processes are started from their TypeScript source.
    env: { NODE_OPTIONS: `--import ${import.meta.resolve("tsx")}` },
  },
});
