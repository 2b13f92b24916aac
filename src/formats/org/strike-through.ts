/** What Org allows around its emphasis marks, from `org-emphasis-regexp-components`. */
const BEFORE = String.raw`(?<=^|[\s('"{|])`;
const AFTER = String.raw`(?=$|[-\s.,:!?;'")}[|])`;

/** Emphasis may run on to one more line of its paragraph. */
const WRAP = String.raw`\r?\n(?![ \t]{0,40}(?:[-+*|#:\r\n]|\d{1,3}[.)] ))`;

const STRUCK_OR_VERBATIM = new RegExp(
  [
    String.raw`^[ \t]{0,40}(?:\|-|\+-|: |#\+)[^\n]*`, // a table's rule, a literal line or a keyword
    String.raw`\[\[[^[\]\n]{1,300}\]`,
    String.raw`${BEFORE}(?<mark>[~=])\S[^\n]{0,300}?\k<mark>`,
    String.raw`${BEFORE}\+(?<words>[^\s+](?:[^\r\n|]{0,500}?(?:${WRAP}[^\r\n|]{0,500}?)??[^\s+])??)\+${AFTER}`,
  ].join("|"),
  "gm",
);

/**
 * Rewrites Org's `+struck+` as `~~struck~~`, the form that struck-out text has in every stored document. A passage is
 * read without its file's format, and in any other format plus signs are text.
 */
export function withStrikesMarked(text: string): string {
  if (!text.includes("+")) return text;

  let isInCode = false;
  return text.replace(STRUCK_OR_VERBATIM, (written, _mark, words: string | undefined) => {
    if (/^\s*#\+(?:begin|end)_(?:src|example|export|query)/i.test(written)) isInCode = /^\s*#\+b/i.test(written);
    return words === undefined || isInCode ? written : `~~${words}~~`;
  });
}
