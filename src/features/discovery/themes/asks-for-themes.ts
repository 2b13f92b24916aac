import type { AskRequest } from "../../../core/answer/answer.ts";

const THESE =
  "(?:all (?:of )?)?(?:my|our|the|these|this) (?:notes|documents|docs|files|papers|records|vault|corpus|collection|data(?:set)?|graph|store)";
const THEMES =
  "(?:(?:main|major|key|top|big|biggest|recurring|common|overall|broad|central) (?:themes|topics|subjects|ideas)|themes)";

const OF_THEMES = new RegExp(
  `^(?:(?:(?:what|which) are|what're|list|show(?: me)?|give me|summari[sz]e) )?(?:(?:the|my|our) )?${THEMES}(?: here| (?:in|of|across) ${THESE})?$|^what (?:is|are) ${THESE} (?:mostly |mainly )?about$`,
  "i",
);

/**
 * Whether a question asks for the themes of the whole collection. The themes of one thing, such as a novel, are
 * answered from passages instead.
 */
export function asksForThemes({ text, shape = "synthesis" }: AskRequest): boolean {
  return (
    shape === "synthesis" &&
    OF_THEMES.test(
      text
        .trim()
        .replace(/\s+/g, " ")
        .replace(/[?.!]$/, ""),
    )
  );
}
