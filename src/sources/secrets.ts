import type { SourceDocument } from "../domain/source.ts";

const SECRET_FILE = new RegExp(
  [
    String.raw`^\.env(?:\..*|rc)?$|\.env$|^env\.(?:local|production|development)$`,
    String.raw`\.(?:pem|p12|pfx|jks|keystore|tfvars)$|^id_(?:rsa|dsa|ecdsa|ed25519)$`,
    String.raw`^\.(?:netrc|npmrc|pypirc|pgpass|git-credentials)$`,
    String.raw`(?:^|[._-])(?:secrets?|credentials|token)(?:\.(?:json|ya?ml|toml|ini))?$|(?:^|[._-])token\.txt$`,
  ].join("|"),
  "i",
);

/** Credentials that their issuers have made recognisable. */
const TOKEN = new RegExp(
  [
    String.raw`\b(?:gh[pousr]_[A-Za-z0-9]{20,255}|github_pat_\w{22,255}|glpat-[\w-]{20,255})`,
    String.raw`\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{35}|xox[abeprs]-[\w-]{10,255})`,
    String.raw`\b(?:sk-(?=[\w-]{0,60}\d)[\w-]{32,255}|[sr]k_(?:live|test)_[A-Za-z0-9]{16,255}|(?:npm|hf)_[A-Za-z0-9]{30,255})`,
    String.raw`(?<![\w-])eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{20,2000}`,
    String.raw`PRIVATE KEY(?: BLOCK)?-----(?<key>[\w\s+/=\\:,-]{40,10000}?)(?=-----END)`,
  ].join("|"),
  "g",
);

/** In code and settings: a password in an address, or a literal with letters and digits that is given to a telling name. */
const ASSIGNED = new RegExp(
  [
    String.raw`:\/\/[\w.%-]{1,60}:(?<inAddress>[^\s@/"'$<{\\]{6,200})(?=@)`,
    String.raw`(?:token|secret|passw(?:or)?d|(?:api|access|secret|private)[_-]?key)["']?[ \t]{0,20}(?::?=|:)[ \t]{0,20}` +
      String.raw`(?:["'](?<quoted>[\w+/=.!#%-]{8,500})(?=["'])|(?<bare>[A-Za-z\d+/=_-]{16,500})$)`,
  ].join("|"),
  "gim",
);

export const isSecretFile = (name: string): boolean => SECRET_FILE.test(name);

function secretsIn({ text, kind }: SourceDocument): string[] {
  const tokens = Array.from(text.matchAll(TOKEN), (match) => match.groups!.key?.split(/\s+/) ?? match[0]).flat();
  const assigned = Array.from(kind === "code" ? text.matchAll(ASSIGNED) : [], ({ groups }) => {
    const literal = groups!.quoted ?? groups!.bare ?? "";
    return groups!.inAddress ?? (/\d/.test(literal) && /[a-z]/i.test(literal) ? literal : "");
  });
  return [...new Set([...tokens, ...assigned])].filter(
    (secret) => secret.length >= 6 && !/^(?:password|secret)$/i.test(secret),
  );
}

/** The document with each credential in it replaced by as many dots, so that every offset holds. */
export function withoutSecrets(document: SourceDocument): SourceDocument {
  const secrets = secretsIn(document).sort((left, right) => right.length - left.length);
  if (secrets.length === 0) return document;

  // A title, a heading or a property may repeat it, and an address does so in lower case.
  const pattern = new RegExp(secrets.map((secret) => secret.replace(/[^\w]/g, "\\$&")).join("|"), "gi");
  const masked = JSON.parse(JSON.stringify(document), (_, value) =>
    typeof value === "string" ? value.replace(pattern, (secret) => "•".repeat(secret.length)) : value,
  );
  const { key, uri, kind, readers, collection } = document;
  return {
    ...masked,
    key,
    uri,
    kind,
    readers,
    collection,
    caveat: "What looks like a token or a key in it is not stored.",
  };
}
