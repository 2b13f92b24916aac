// Keeps secrets out of the index: recognises files that hold them by name, and masks them in a document.
import type { Span } from "../core/model/document.ts";
import type { SourceDocument } from "../core/model/source.ts";
import { findSecrets, looksRandom, mapStrings, maskerOf, maskSecrets, maskSpans } from "../core/text/secrets.ts";

const SECRET_FILE = new RegExp(
  [
    String.raw`^\.env(?:\..*|rc)?$|\.env$|^env\.(?:local|production|development)$`,
    String.raw`\.(?:pem|p12|pfx|jks|keystore|tfvars)$|^id_(?:rsa|dsa|ecdsa|ed25519)$`,
    String.raw`^\.(?:netrc|npmrc|pypirc|pgpass|git-credentials)$`,
    String.raw`(?:^|[._-])(?:secrets?|credentials|token)(?:\.(?:json|ya?ml|toml|ini))?$|(?:^|[._-])(?:token|credentials|secrets)\.txt$`,
    // What a browser, a password manager or a cloud's console exports.
    String.raw`(?:^|[ ._-])(?:passwords?|logins|credentials|secrets|accessKeys)(?: ?\(\d+\))?\.(?:[ct]sv|xls[xm]|ods)$`,
    String.raw`^(?:bitwarden|lastpass|1password|keepass\w*)[ _-]?export.*\.csv$`,
  ].join("|"),
  "i",
);

const MAX_PASSWORD_LENGTH = 200;

export const isSecretFile = (name: string): boolean => SECRET_FILE.test(name);

function codeIn({ kind, text, blocks = [], properties = [] }: SourceDocument): Span[] {
  if (kind === "code") return [{ start: 0, end: text.length }];
  return [...blocks.filter((block) => block.kind === "code" || block.kind === "properties"), ...properties];
}

const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * Masks secrets in a link's address or anchor, which has lost its punctuation: `app:hunter@db` is `apphunterdb` there.
 */
function contextMaskerOf(text: string, spans: readonly Span[]): (value: string) => string {
  const gap = String.raw`[^\p{L}\p{N}]{0,5}`;
  const patterns = spans.flatMap(({ start, end }) => {
    const before = wordsIn(text.slice(Math.max(0, start - 60), start)).at(-1);
    const words = wordsIn(text.slice(start, end));
    return before && words.length > 0 && end - start <= MAX_PASSWORD_LENGTH
      ? [`(?<=${before}${gap})${words.join(gap)}`]
      : [];
  });
  if (patterns.length === 0) return (value) => value;

  const pattern = new RegExp([...new Set(patterns)].join("|"), "giu");
  return (value) => value.replace(pattern, ({ length }) => "•".repeat(length));
}

/** Replaces tokens and passwords with dots, in a document's text and in every field that was derived from the text. */
export function withoutSecrets(document: SourceDocument): SourceDocument {
  const spans = findSecrets(document.text, codeIn(document));
  if (spans.length === 0 && findSecrets(document.title).length === 0) return document;

  // A title, heading, link or property may repeat a secret. A secret that is also an ordinary word, such as `postgres`,
  // is masked there only after the word that precedes it in the text.
  const secrets = spans.map(({ start, end }) => document.text.slice(start, end));
  const maskRepeats = maskerOf(secrets.filter((secret) => looksRandom(secret) || secret.length >= 20));
  const maskInContext = contextMaskerOf(document.text, spans);
  const masked = mapStrings<SourceDocument>(JSON.stringify({ ...document, text: "" }), (value) =>
    maskInContext(maskRepeats(maskSecrets(value))),
  );

  const { key, uri, readers, collection } = document;
  return {
    ...masked,
    key,
    uri,
    readers,
    collection,
    text: maskRepeats(maskSpans(document.text, spans)),
    caveat: "What looks like a token or a password in it is not indexed.",
  };
}
