import { type Address, addressParser } from "postal-mime";
import { labelOf } from "../fields.ts";

const MAX_RECIPIENTS = 100;

export interface Person {
  name?: string;
  /** The address, which is empty if only the name is known. */
  email: string;
  written: string;
}

export function peopleIn(addresses: readonly Address[] = []): Person[] {
  return addresses
    .flatMap((address) => address.group ?? [address])
    .slice(0, MAX_RECIPIENTS)
    .flatMap((mailbox) => {
      const name = labelOf(mailbox.name?.replace(/^([^,]+), ([^,]+)$/, "$2 $1"));
      const email = labelOf(mailbox.address)?.toLowerCase() ?? "";
      const written = name && email ? `${name} <${email}>` : (name ?? email);
      return written ? [{ name: name === email ? undefined : name, email, written }] : [];
    });
}

/**
 * The people in a field above a quoted message. Outlook separates them with semicolons, leaves "Wu, Dana" unquoted, and
 * writes an address as `[mailto:dana@example.org]`.
 */
export function peopleWrittenIn(field = ""): Person[] {
  const entries = field
    .replace(/ ?<mailto:[^<>]{0,200}>/g, "")
    .replace(/\[mailto:([^[\]]{0,200})\]/g, "<$1>")
    .split(";");

  return peopleIn(
    entries.flatMap((entry): Address[] => {
      if (entry.split("@").length > 2) return addressParser(entry);

      const [, name = entry, address = ""] =
        /^([^<@]*?)<? ?([^\s<>@]{1,64}@[^\s<>]{1,100})/.exec(entry.slice(0, 400)) ?? [];
      return [{ name: name.trim().replace(/^["'*]{1,2}|["'*]{1,2}$/g, ""), address }];
    }),
  );
}
