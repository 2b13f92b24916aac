import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import type { NewMessage } from "../../../core/model/conversation.ts";
import { ClewError, whyUnopened } from "../../../core/model/errors.ts";
import { decode } from "../../../core/text/decode.ts";
import { jsonOf } from "../../../core/text/json.ts";
import { linesOf } from "../../../core/text/lines.ts";
import { branchOf, isChatGpt } from "./chatgpt.ts";
import { parseTurn } from "./parse-turn.ts";

/** A JSON file is read into memory whole, so its size is limited. */
const MAX_FILE_BYTES = 250_000_000;
const MAX_LISTED_PROBLEMS = 20;

const FORMAT_HINT = 'Give one {"role", "content"} a line, or ChatGPT\'s export (its zip, or conversations.json).';

export interface Transcript {
  /** The conversation's id in the file, as JSON. It only has to tell the file's conversations apart. */
  id: string;
  title?: string;
  messages: NewMessage[];
}

/** Reads the conversations in a file, and lists the parts of it that could not be read. */
export async function readTranscripts(path: string): Promise<{ transcripts: Transcript[]; problems: string[] }> {
  const transcripts = new Map<string, Transcript>();
  const problems: string[] = [];
  const { size, mtime } = await stat(path).catch(unopened(path));

  for await (const [place, entry] of entriesIn(path, size)) {
    const fields = Object(entry);
    const turns: unknown[] | undefined = isChatGpt(fields)
      ? branchOf(fields)
      : [fields.messages, fields.conversations].find(Array.isArray);
    const ownId = fields.conversation_id ?? fields.conversation ?? fields.session_id ?? fields.session;
    const id = JSON.stringify(turns ? (ownId ?? fields.id ?? place) : (ownId ?? ""));

    const transcript: Transcript = transcripts.get(id) ?? {
      id,
      title: turns && typeof fields.title === "string" ? fields.title : undefined,
      messages: [],
    };
    transcripts.set(id, transcript);
    for (const written of turns ?? [entry]) {
      const turn = parseTurn(written);
      if (turn === undefined) problems.push(`${place} ${turns ? "has something that is" : "is"} not a message.`);
      if (typeof turn !== "object") continue;

      transcript.messages.push(turn);
      if (turn.unreadTime)
        problems.push(
          `${place} has the time ${turn.unreadTime}, which could not be read, so it got its neighbours' or the file's. Write it as 2025-03-04.`,
        );
    }
  }

  const found = [...transcripts.values()].filter(({ messages }) => messages.length > 0);
  if (found.length === 0) throw new ClewError("source-unsupported", `${path} holds no message.`, FORMAT_HINT);

  // A message with no time takes the previous message's. Failing that, it takes the first time given, or the file's.
  for (const { messages } of found) {
    let at = messages.find((message) => message.at)?.at ?? mtime.toISOString();
    for (const message of messages) at = message.at ??= at;
  }

  const more = problems.length - MAX_LISTED_PROBLEMS;
  return {
    transcripts: found,
    problems: [
      ...problems.slice(0, MAX_LISTED_PROBLEMS),
      ...(more > 0 ? [`There are ${more} more such problems.`] : []),
    ],
  };
}

/** Parses JSON or JSON lines. Each entry comes with a label for error messages, such as "Line 3". */
function entriesOf(text: string): [string, unknown][] {
  const whole = jsonOf(text);
  if (whole !== undefined) return [whole].flat().map((entry, at) => [`Entry ${at + 1}`, entry]);
  return linesOf(text).flatMap((line, at): [string, unknown][] =>
    line.text.trim() === "" ? [] : [[`Line ${at + 1}`, jsonOf(line.text.trim().replace(/,$/, ""))]],
  );
}

/** The entries of a file, or of each conversation file of an export. Only one file is in memory at a time. */
async function* entriesIn(path: string, size: number): AsyncIterable<[string, unknown]> {
  const head = await buffer(createReadStream(path, { end: 1 })).catch(unopened(path));
  if (head.toString("latin1") === "PK") {
    const { conversationFilesIn } = await import("./export-archive.ts");
    for await (const bytes of conversationFilesIn(path, size, MAX_FILE_BYTES)) yield* entriesOf(decode(bytes) ?? "");
    return;
  }

  if (size > MAX_FILE_BYTES)
    throw new ClewError("source-unsupported", `${path} is over the limit of ${MAX_FILE_BYTES / 1e6} MB.`, "Split it.");
  yield* entriesOf(decode(await readFile(path).catch(unopened(path))) ?? "");
}

function unopened(path: string): (error: unknown) => never {
  return (error) => {
    throw new ClewError("source-missing", `${path} ${whyUnopened(error)}.`, FORMAT_HINT);
  };
}
