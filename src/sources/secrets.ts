import type { SourceDocument } from "../domain/source.ts";

const SECRET_FILE = new RegExp(
  [
    String.raw`^\.env(?:\..*|rc)?$|\.env$|^env\.(?:local|production|development)$`,
    String.raw`\.(?:pem|p12|pfx|jks|keystore|tfvars)$|^id_(?:rsa|dsa|ecdsa|ed25519)$`,
    String.raw`^\.(?:netrc|npmrc|pypirc|pgpass|git-credentials)$`,
    String.raw`(?:^|[._-])(?:secrets?|credentials|token)(?:\.(?:json|ya?ml|toml|ini))?$|(?:^|[._-])(?:token|credentials|secrets)\.txt$`,
  ].join("|"),
  "i",
);

/** Credentials that their issuers have made recognisable. */
const TOKEN = new RegExp(
  [
    String.raw`\b(?:gh[pousr]_[A-Za-z0-9]{20,255}|github_pat_\w{22,255}|clew_[\w-]{43}(?![\w-])(?<=[A-Z][\w-]{0,42})|glpat-[\w-]{20,255}|memos_pat_\w{20,255}|whsec_[A-Za-z0-9+/=]{24,255})`,
    String.raw`\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{35}|xox[abeprs]-[\w-]{10,255})`,
    String.raw`\b(?:sk-(?=[\w-]{0,60}?[A-Za-z\d]{20})[\w-]{32,255}|[sr]k_(?:live|test)_[A-Za-z0-9]{16,255}|(?:npm|hf)_[A-Za-z0-9]{30,255})`,
    String.raw`(?<![\w-])eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{20,2000}`,
    String.raw`PRIVATE KEY(?: BLOCK)?-----(?<key>[\w\s+/=\\:,"'-]{40,10000}?)(?=-----END)`,
  ].join("|"),
  "g",
);

/** In code and settings: a password in an address, or a literal with letters and digits that is given to a telling name. */
const ASSIGNED = new RegExp(
  [
    String.raw`(?<lead>:\/\/[\w.%-]{1,60}:)(?<inAddress>[^\s@/"'$<{\\]{1,200})(?=@)`,
    String.raw`(?<name>(?:token|secret|passw(?:or)?d|(?:api|access|secret|private)[_-]?key(?:_base)?)["']?[ \t]{0,20}(?::?=|:)[ \t]{0,20}["']?)` +
      String.raw`(?<literal>(?<=["'])[^\s"'{}<>]{8,500}(?=["'])|(?<!["'])[A-Za-z\d+/=@!_-]{8,500}(?=[ \t]*(?:#|$)))`,
  ].join("|"),
  "gim",
);

export const isSecretFile = (name: string): boolean => SECRET_FILE.test(name);

const dots = (secret: string): string => secret.replace(/[^\r\n]/g, "•");

/** The text with each token of a known form replaced by as many dots, so that every offset holds. */
export function withoutTokens(text: string): string {
  return text.replace(TOKEN, (token, key?: string) => (key ? token.slice(0, -key.length) + dots(key) : dots(token)));
}

function withoutPasswords(code: string): string {
  return code.replace(ASSIGNED, (whole, lead, inAddress, name, literal) => {
    if (lead) return lead + dots(inAddress);
    return /\d/.test(literal) &&
      /[a-z]/i.test(literal) &&
      !/^[A-Z\d_]+_[A-Z\d_]+$|^[a-zA-Z]+\d\d?[A-Z][a-z]+$/.test(literal)
      ? name + dots(literal)
      : whole;
  });
}

export function withoutSecrets(document: SourceDocument): SourceDocument {
  const plain = withoutTokens(document.text);
  const text = document.kind === "code" ? withoutPasswords(plain) : plain;
  if (text === document.text) return document;

  // A title, a heading or a property may repeat a token, and an address does so in lower case.
  const tokens = Array.from(document.text.matchAll(TOKEN), ([token]) => token.replace(/\W/g, "\\$&"));
  const pattern = tokens.length > 0 && new RegExp([...new Set(tokens)].join("|"), "gi");
  const masked: SourceDocument = pattern
    ? JSON.parse(JSON.stringify({ ...document, text: "" }), (_, value) =>
        typeof value === "string" ? value.replace(pattern, dots) : value,
      )
    : document;

  const { key, uri, readers, collection } = document;
  return {
    ...masked,
    key,
    uri,
    readers,
    collection,
    text,
    caveat: "What looks like a token or a password in it is not indexed.",
  };
}
