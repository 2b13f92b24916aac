import { sentenceSpans } from "./sentences.ts";

const ASKS =
  /^\W*(?:(?:and|but|so|please)\W+)*(?:who|whom|whose|what|which|when|where|why|how|is|are|was|were|do|does|did|has|have|can|could|list|show|tell|give|find|count|summari[sz]e|explain|describe|compare)\b/i;
const STATES = /^\W*(?:(?:ok|okay|so|right|good|then)\W+)*(?:we|i|let'?s|let’s|decided|decision|agreed|note|fyi)\b/i;
const WANTS = /^\W*i(?:'d| would)? (?:want|need|like|wonder)\b/i;
const FEWEST_WORDS = 4;

const sentencesOf = (text: string) => sentenceSpans(text).map(({ start, end }) => text.slice(start, end));
const asks = (sentence: string) =>
  /[?？]\W*$/.test(sentence) || (ASKS.test(sentence) && !/^\W*when\b.*,.*\.$/is.test(sentence));

/** Whether a message is nothing but questions and requests, and so says nothing that could be quoted. */
export const onlyAsks = (text: string): boolean => sentencesOf(text).every(asks);

/** Whether a message tells something and asks nothing. A few words by themselves, as in a search, do not. */
export function onlyTells(text: string): boolean {
  if (sentencesOf(text).some(asks) || WANTS.test(text)) return false;
  return STATES.test(text) || (/[.!]$/.test(text.trim()) && text.split(/\s+/).length >= FEWEST_WORDS);
}
