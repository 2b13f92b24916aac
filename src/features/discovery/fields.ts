import { ClewError } from "../../core/model/errors.ts";
import { choice, count, flag, scopeFields, text } from "../../core/runtime/fields.ts";
import { DEFAULT_SEED } from "./discover.ts";

const COMMUNITY_METHODS = ["leiden", "label-propagation"] as const;
export const MAX_HYPOTHESES = 1000;

export const limitField = () => count("how many to give", { max: MAX_HYPOTHESES, default: 10 });
export const seedField = () => count("where the random choices start", { min: 0, max: 2 ** 31, default: DEFAULT_SEED });

type GroupNoun = "theme" | "community";

/** The fields that themes and communities share. */
export const groupFields = (noun: GroupNoun) => ({
  within: text("ID", `a ${noun}, such as 2 or 2.1, to have those within it`).optional(),
  method: choice("METHOD", COMMUNITY_METHODS, "leiden, the default, or the lighter label-propagation"),
  members: flag("list every member"),
  prose: flag("have the LLM write a summary of each"),
  limit: limitField(),
  seed: seedField(),
  ...scopeFields(),
});

export function checkGroupId(noun: GroupNoun, id: string | undefined): void {
  if (id !== undefined && !/^\d+(?:\.\d+){0,9}$/.test(id))
    throw new ClewError("bad-usage", `${id} is not a ${noun}'s id.`, "Give one such as 2, or 2.1.");
}
