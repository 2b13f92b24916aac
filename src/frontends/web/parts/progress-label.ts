import type { Progress } from "../server/types.ts";
import { formatBytes, formatNumber } from "./wording.ts";

const STAGES: Record<Progress["stage"], string> = {
  download: "Downloading a model",
  fetch: "Fetching pages",
  read: "Reading",
  look: "Reading pictures",
  extract: "Finding facts",
  embed: "Embedding passages",
  entail: "Judging facts in prose",
  llm: "The LLM is at work",
  copy: "Copying",
  compare: "Comparing",
  discover: "Working out",
  evaluate: "Evaluating",
};

export function progressLabel({ stage, done, total }: Progress): string {
  const format = stage === "download" || stage === "read" ? formatBytes : formatNumber;
  return total ? `${STAGES[stage]}: ${format(done)} of ${format(total)}` : `${STAGES[stage]}…`;
}
