import { TAKEN_AS } from "../domain/conversation.ts";
import type { Answer } from "./answer.ts";

const MOST_NAMES = 20;

/** An answer as a message of a conversation, in plain text. */
export function transcriptOf({ status, shape, takenAs, answer, claims, rows = [], notes }: Answer): string {
  const names = shape === "set" ? rows.slice(0, MOST_NAMES).map(({ entity }) => entity.name) : [];
  const lines =
    status === "answered"
      ? [
          answer,
          ...claims.map(({ text }) => text),
          names.join(", ") + (names.length > 0 && rows.length > MOST_NAMES ? ", …" : ""),
        ]
      : [status === "refused" && "No answer was found.", ...notes];
  return [takenAs && TAKEN_AS + takenAs, ...lines].filter(Boolean).join("\n");
}
