/** Fits a request to a model's context, whose size is learnt from the server's complaints. */
import type { Llm } from "../../model/models.ts";
import { isContextOverflow } from "../../models/llm/context-overflow.ts";
import { DEFAULT_BUDGET } from "../budget.ts";

/** Ollama may cut a long prompt and say nothing, and its context is this small by default on most machines. */
const OLLAMA = { address: /:11434(?:\/|$)/, contextTokens: 4096 };

/** A reply gets at most this share of a small context. */
const REPLY_SHARE = 1 / 3;
const MIN_SOURCE_TOKENS = 150;

const learntSizes = new WeakMap<Llm, number>();

/** What a request needs besides its sources, in tokens. */
export interface Overhead {
  prompt: number;
  reply: number;
}

export interface Room {
  sources: number;
  reply: number;
}

/** How many tokens the sources and the reply may have. `budget` is the user's setting, if there is one. */
export function roomFor(llm: Llm, overhead: Overhead, budget: number | undefined): Room {
  const assumed = budget === undefined && OLLAMA.address.test(llm.address) ? OLLAMA.contextTokens : Infinity;
  const size = learntSizes.get(llm) ?? assumed;
  const reply = Math.min(overhead.reply, Math.floor(size * REPLY_SHARE));
  return {
    reply,
    sources: Math.min(budget ?? DEFAULT_BUDGET, Math.max(MIN_SOURCE_TOKENS, size - overhead.prompt - reply)),
  };
}

/**
 * Learns from a failed request, and returns whether a smaller one is worth sending. The size is the one that the server
 * states. If it states none, or the request should have fitted, the size is taken to hold half of the sources.
 */
export function learnContextSize(llm: Llm, error: unknown, sent: Overhead & { sources: number }): boolean {
  if (!isContextOverflow(error) || sent.sources <= MIN_SOURCE_TOKENS) return false;

  const rest = sent.prompt + sent.reply;
  const stated = error.contextTokens ?? Infinity;
  learntSizes.set(llm, stated < rest + sent.sources ? stated : rest + Math.floor(sent.sources / 2));
  return true;
}
