import { decodeWords } from "postal-mime";
import { DISCARDED, whyLabelLeftOut } from "./mail-names.ts";

/** Thunderbird leaves a deleted message in its mailbox until that is compacted, and sets one of these flags. */
const EXPUNGED = 0x0008;
const IMAP_DELETED = 0x0020_0000;

/** Why a message of a mailbox is left out, by the headers that mail programs add. `head` has a character for each byte. */
export function whyHeadersLeftOut(head: string): string | undefined {
  const header = (name: string) =>
    new RegExp(`^${name}:(.*(?:\\r?\\n[ \\t].*){0,50})`, "im").exec(head)?.[1]?.replace(/\s+/g, " ").trim() ?? "";
  const hasFlag = (name: string, flag: number) => (Number.parseInt(header(name), 16) & flag) !== 0;

  if (hasFlag("X-Mozilla-Status", EXPUNGED) || hasFlag("X-Mozilla-Status2", IMAP_DELETED)) return DISCARDED;
  if (/^[AFT]*D[AFT]*$/.test(header("X-Status"))) return DISCARDED;

  // Gmail names its labels in the account's language, and puts quotes around a label that has a comma.
  const labels = decodeWords(Buffer.from(header("X-Gmail-Labels"), "latin1").toString());
  return (labels.match(/"[^"]*"|[^,]+/g) ?? []).map((label) => whyLabelLeftOut(label.trim())).find(Boolean);
}
