import { append } from "../../algorithms/groups.ts";
import { nameKey } from "../../model/graph/referent.ts";
import { isFunctionWord, OCCUPATIONS, OPENERS, TITLES } from "../../text/english/prose-words.ts";
import { splitLegalForm } from "../../text/names/legal-form.ts";

const CAPITALISED_RUN =
  /(?<![\p{L}\p{N}@.-])\p{Lu}[\p{L}'’-]{0,40}(?:(?:(?<=\b(?:M[rsx]|Mrs|Dr|Prof))\.)? \p{Lu}[\p{L}'’-]{0,40}){1,7}/gu;
const EMAIL_ADDRESS = /(?<![\w.+-])([\w.+-]{1,64})@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}/g;
const MAX_WORDS_IN_A_PERSONS_NAME = 3;

/**
 * Finds the full names that one document gives for a name of one word, wherever they stand in it. In "Mr. Garrow came.
 * Dr Edwin Garrow left", "garrow" is short for "edwin garrow". All names are as `nameKey` gives them.
 */
export class FullNames {
  readonly #people = new Map<string, string[]>();
  readonly #firms = new Map<string, string[]>();
  readonly #addresses = new Map<string, string[]>();
  readonly #titles = new Map<string, string[]>();

  constructor(text: string) {
    const lowerCase = new Set(text.replace(EMAIL_ADDRESS, "").match(/(?<!\p{L})\p{Ll}+/gu));
    for (const [run] of text.matchAll(CAPITALISED_RUN))
      for (const part of run.split(/['’]s\b/)) this.#addRun(part.split(" ").map(nameKey).filter(Boolean), lowerCase);

    for (const [address, local] of text.matchAll(EMAIL_ADDRESS))
      for (const word of nameKey(local!).split(" ")) append(this.#addresses, word, nameKey(address));
  }

  /** The only person's name that starts or ends with a word. Failing any, the only email address that holds it. */
  ofPerson(word: string): string | undefined {
    // "Mr Garrow" and "Mrs Garrow" are two people, whereas "Dr Garrow" may be either.
    const courtesies = new Set(this.#titles.get(word)?.filter((title) => title.startsWith("m")));
    return courtesies.size > 1 ? undefined : onlyOf(this.#people.get(word) ?? this.#addresses.get(word));
  }

  /** The only name that starts with a word and ends in a legal form. */
  ofFirm(word: string): string | undefined {
    return onlyOf(this.#firms.get(word));
  }

  /** Whether a title, such as "Dr", ever stands before a name. */
  isTitled(name: string): boolean {
    return this.#titles.has(name);
  }

  #addRun(run: readonly string[], lowerCase: ReadonlySet<string>): void {
    const isNoName = (word: string) =>
      isFunctionWord(word) || OPENERS.has(word) || TITLES.has(word) || OCCUPATIONS.has(word);
    const start = run.findLastIndex((word, index) => index < run.length - 1 && isNoName(word)) + 1;
    const words = run.slice(start).filter((word) => !isNoName(word));
    const name = words.join(" ");
    if (!name) return;

    if (splitLegalForm(name).form) {
      append(this.#firms, words[0]!, name);
      return;
    }

    const title = run[start - 1] ?? "";
    if (TITLES.has(title)) for (const each of new Set([name, words.at(-1)!])) append(this.#titles, each, title);

    // "Ask Garrow" is no name, if the document also has "ask".
    if (words.length > 1 && words.length <= MAX_WORDS_IN_A_PERSONS_NAME && !lowerCase.has(words[0]!))
      for (const word of [words[0]!, words.at(-1)!]) append(this.#people, word, name);
  }
}

function onlyOf(names: readonly string[] = []): string | undefined {
  return new Set(names).size === 1 ? names[0] : undefined;
}
