/**
 * Discovery makes hypotheses from the text and the graph, such as themes, bridges and likely links, and cites what lies
 * behind each. It writes nothing. Start at `operations.ts`; `themes/` groups passages, and `algorithms/` is pure.
 */
import type { Feature } from "../../core/runtime/feature.ts";
import {
  discoverBridges,
  discoverCentral,
  discoverCommunities,
  discoverGaps,
  discoverIndirect,
  discoverMissing,
  discoverPartition,
  discoverSimilar,
  discoverSummary,
} from "./operations.ts";
import { asksForThemes } from "./themes/asks-for-themes.ts";
import { discoverThemes } from "./themes/operation.ts";

export type { Discovery } from "./hypothesis.ts";
export {
  discoverBridges,
  discoverCentral,
  discoverCommunities,
  discoverGaps,
  discoverIndirect,
  discoverMissing,
  discoverPartition,
  discoverSimilar,
  discoverSummary,
  discoverThemes,
};

export const discovery = {
  heading: "Graph",
  nouns: { discover: "Find themes, bridges, gaps and likely links, as cited hypotheses" },
  operations: [
    discoverThemes,
    discoverCommunities,
    discoverCentral,
    discoverBridges,
    discoverIndirect,
    discoverGaps,
    discoverSimilar,
    discoverMissing,
    discoverSummary,
    discoverPartition,
  ],
  answerResolvers: () => [
    async ({ request, context }) =>
      asksForThemes(request) ? (await import("./themes/answer.ts")).answerWithThemes(request, context) : undefined,
  ],
} satisfies Feature;
