import { LEGAL_FORMS } from "../english/legal-forms.ts";

/** A firm's name in two parts: "paylane" and "bv". */
export interface FirmName {
  stem: string;
  /** The legal form, spelt one way however it was written. It is empty if the name has none. */
  form: string;
}

/** Splits the legal form off a name, which must be as `nameKey` gives it: "acme pty limited" is "acme" and "pty ltd". */
export function splitLegalForm(key: string): FirmName {
  // "B.V." has become "b v".
  const words = key.replace(/(?<= \p{L}) (?=\p{L}(?: |$))/gu, "").split(" ");
  let end = words.length;
  while (end > 1 && (LEGAL_FORMS.has(words[end - 1]!) || (words[end - 1] === "and" && words[end] === "co"))) end--;
  if (end === words.length) return { stem: key, form: "" };

  const form = words.slice(end).join(" ").replace("limited", "ltd").replace("corporation", "corp");
  return { stem: words.slice(0, end).join(" "), form };
}
