/** How many tokens of sources an LLM is sent by default, which is room for about 24 passages. */
export const DEFAULT_BUDGET = 8000;
