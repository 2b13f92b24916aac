// Works out who "I" and "we" are in a message. A quoted message is a document of its own, with its own sender.
import { nameKey } from "../../model/graph/referent.ts";
import type { NamedReference } from "../../model/structure.ts";
import type { ExtractableDocument } from "../../store/graph/findings.ts";
import { LEGAL_FORMS } from "../../text/english/legal-forms.ts";
import type { StandIns } from "./phrases/stand-ins.ts";

const CAPITALISED_RUN = /\p{Lu}[\p{L}\p{N}'’-]{0,40}(?: (?:& )?(?:\p{Lu}[\p{L}\p{N}'’-]{0,40}|plc|ltd)){0,5}/gu;
const MAX_QUOTATION_LENGTH = 1000;

/** "I" is the sender, and "we" is the organisation that the sender's address belongs to. */
export function senderOf({ text, structure }: Pick<ExtractableDocument, "text" | "structure">): StandIns {
  const senders = structure.facts?.filter(({ relation }) => relation === "sentBy") ?? [];
  if (senders.length !== 1) return {};

  const { name, identifiers: { email = "" } = {} } = senders[0]!.target as NamedReference;
  const organisation = organisationAt(email.split("@")[1] ?? "", text.slice(structure.verbatim?.[0]?.end ?? 0));
  return {
    writer: { name: name ?? email, standsFor: { is: "writer", email } },
    organisation: organisation && { name: organisation.name, standsFor: { is: "organisation", ...organisation } },
  };
}

/**
 * Finds the name in a text that a domain spells: "Upwell Lifts plc" for `upwell.example`. Failing that, the name is
 * the domain's own word.
 */
function organisationAt(domain: string, text: string): { name: string; label: string } | undefined {
  const labels = domain.split(".").slice(0, -1);
  const label = labels.findLast((each) => each.length > 3) ?? labels[0];
  if (!label) return undefined;

  const spellsLabel = (name: string) => {
    const words = nameKey(name).split(" ");
    return words.some((_, count) => words.slice(0, count + 1).join("") === label.replaceAll("-", ""));
  };
  const names = (text.match(CAPITALISED_RUN) ?? []).filter(spellsLabel);
  const firm = names.find((name) => LEGAL_FORMS.has(nameKey(name).split(" ").at(-1)!));
  return { name: firm ?? names.at(-1) ?? label, label };
}

/** Whether an offset lies between quotation marks in its paragraph, or on a line that `>` quotes. */
export function isQuotedAt(text: string, offset: number): boolean {
  const paragraph = text
    .slice(Math.max(0, offset - MAX_QUOTATION_LENGTH), offset)
    .split(/\n\s*\n/)
    .at(-1)!;
  const isInMarks = (paragraph.match(/["“”]/g)?.length ?? 0) % 2 === 1 || /(?:^|\s)['‘][^'‘’]*$/.test(paragraph);
  return isInMarks || /^ {0,3}>/.test(paragraph.split("\n").at(-1)!);
}
