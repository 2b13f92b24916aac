import type { Llm, LlmRole } from "../domain/models.ts";
import type { IngestContext } from "../ingest/context.ts";
import type { RetrievalContext } from "../retrieve/retrieve.ts";

export type WriteContext = IngestContext &
  RetrievalContext & {
    llmFor?(role: LlmRole): Llm | undefined;
    /** How many tokens of material an LLM may be sent. */
    budget?: number;
  };
