import { ClewError } from "../domain/errors.ts";
import type { CallOptions } from "../domain/progress.ts";
import type { Confirmation, Write } from "../domain/writing.ts";
import { forgetMessages } from "../memory/forget.ts";
import { type PlacedMessage, personKey, readConversations, readMessages } from "../store/memory/buffer.ts";
import type { Caller } from "./caller.ts";
import type { Context } from "./connection.ts";
import { readConversation } from "./conversations.ts";
import { ifConfirmed } from "./writing.ts";

const MOST_SHOWN = 30;
const LONGEST_SHOWN = 160;

export interface ForgetOptions extends CallOptions, Confirmation {
  /** Every message that holds these words, in any case: in one conversation if it is given, and else in all the caller's. */
  matching?: string;
}

/** `target` is a conversation, or one message of it as `CONVERSATION:NUMBER`. */
export function forget(caller: Caller, target: string | undefined, options: ForgetOptions): Promise<Write> {
  const { connection, name } = caller;

  return caller.forThemselves(options, async (context) => {
    const words = options.matching?.trim().toLowerCase();
    if (target === undefined && !words)
      throw new ClewError(
        "bad-usage",
        "Nothing was named.",
        "Give a conversation, a message's id, or --matching and some words.",
      );

    const among = target === undefined ? await allMessages(caller, context) : await messagesOf(caller, target);
    const chosen = among.filter(({ text }) => text.toLowerCase().includes(words ?? ""));
    if (chosen.length === 0)
      throw new ClewError(
        "not-found",
        "You have no such message.",
        "`clew conversation show` gives each message's id.",
      );

    const lines = chosen.map(
      ({ conversation, number, speaker, text }) =>
        `${conversation}:${number}  ${speaker}: ${text.replace(/\s+/g, " ").slice(0, LONGEST_SHOWN)}`,
    );
    const planned = {
      summary: `Forget ${chosen.length} ${chosen.length === 1 ? "message" : "messages"} for good`,
      target: "clew:conversations",
      text: [
        ...lines.slice(0, MOST_SHOWN),
        ...(lines.length > MOST_SHOWN ? [`and ${lines.length - MOST_SHOWN} more`] : []),
      ].join("\n"),
      notes: ["Backups, and pages that were written from a conversation, keep what they hold."],
      isAlreadyThere: false,
      async write() {
        await connection.backlog.flush();
        await forgetMessages(name, chosen, context);
        connection.clearCache();
        return {};
      },
    };
    return ifConfirmed(planned, options);
  });
}

async function messagesOf(caller: Caller, target: string): Promise<PlacedMessage[]> {
  const [, conversation = target, number] = /^([0-9a-f]{12}):(\d+)$/.exec(target) ?? [];
  const { id, messages } = await readConversation(caller, conversation);
  return messages
    .filter((each) => number === undefined || each.number === Number(number))
    .map((each) => ({ ...each, conversation: id }));
}

function allMessages({ name }: Caller, { store }: Context): Promise<PlacedMessage[]> {
  return store.read(async (sql) => {
    const all: PlacedMessage[][] = [];
    for (const { id } of await readConversations(sql, { person: personKey(name) }))
      all.push((await readMessages(sql, id)).map((each) => ({ ...each, conversation: id })));
    return all.flat();
  });
}
