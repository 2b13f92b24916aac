import { MultipleErrors, ResponseError, UnsupportedCompressionError } from "@platformatic/kafka";
import { expect, it } from "vitest";
import { codesIn, kafkaFailure } from "../../src/kafka/client.ts";
import { resetLostOffsets } from "../../src/kafka/lost-offsets.ts";

it("finds the broker's code inside the client's errors", () => {
  const refusal = new ResponseError(1, 17, { "/responses/0/partitions/0": [1, null] }, {});
  expect(codesIn(new MultipleErrors("Fetch failed.", [refusal]))).toContain("OFFSET_OUT_OF_RANGE");
});

it("says what zstd needs", () => {
  expect(kafkaFailure({ brokers: ["a:9092"] }, new UnsupportedCompressionError("zstd")).fix).toContain("Node 22.15");
});

it("moves only the offsets that lie outside their partitions", async () => {
  const commits = [];
  const places = await resetLostOffsets({
    assignments: [{ topic: "t", partitions: [0, 1, 2, 3, 4] }],
    listCommittedOffsets: async () => new Map([["t", [4n, 5n, 9n, 10n, -1n]]]),
    listOffsets: async ({ timestamp }) => new Map([["t", Array(5).fill(timestamp === -2n ? 5n : 9n)]]),
    commit: async ({ offsets }) => commits.push(...offsets),
  });

  expect(places).toEqual(["partition 0 of t", "partition 3 of t"]);
  expect(commits.map(({ partition, offset }) => [partition, offset])).toEqual([
    [0, 5n],
    [3, 5n],
  ]);
});
