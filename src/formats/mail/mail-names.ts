/** The path of a Maildir message, whose name starts with its delivery time or ends in flags. */
export const MAILDIR_MESSAGE = /(?:^|\/)(?:cur|new)\/(?:\d{9,}[._][^/]*|[^/]*[:;!]2,[A-Za-z]*)$/;

/** The flags that end the name of a Maildir message. */
export const MAILDIR_FLAGS = /[:;!]2,([A-Za-z]*)$/;

export const DISCARDED = "deleted mail or junk";
const DRAFTS = "unsent drafts";

const DISCARDED_NAMES =
  /^(?:trash|bin|junk|junk (?:e-?mail|mail)|junk-e-mail|spam|bulk mail|deleted (?:items|messages)|papierkorb|gelöschte (?:elemente|objekte)|corbeille|éléments supprimés|courrier indésirable|papelera|elementos eliminados|correo no deseado|cestino|posta (?:eliminata|indesiderata)|lixeira|lixo|prullenbak|verwijderde items|ongewenste e-mail|papperskorg(?:en)?|skräppost|papirkurv|søppelpost|roskakori|roskaposti|kosz|koš|çöp kutusu|корзина|спам|ゴミ箱|迷惑メール|垃圾邮件|已删除邮件|垃圾桶|垃圾郵件|휴지통|스팸함?)$/i;
const DRAFT_NAMES =
  /^(?:drafts?|entwurf|entwürfe|brouillons?|borrador(?:es)?|bozze|rascunhos?|concepten|utkast|черновики|下書き|草稿)$/i;

/** Why mail with this label, or in a folder of this name, is left out. */
export function whyLabelLeftOut(label: string): string | undefined {
  const name = label.normalize("NFC");
  return DISCARDED_NAMES.test(name) ? DISCARDED : DRAFT_NAMES.test(name) ? DRAFTS : undefined;
}

/** Why a Maildir's folder is left out. Maildir++ writes a folder inside another as `.Trash.Old`. */
export function whyFolderLeftOut(path: string): string | undefined {
  return path.split(/[./]/).map(fromImapName).map(whyLabelLeftOut).find(Boolean);
}

/** Why a Maildir message is left out. The flag `T` marks it as trashed, and `D` as a draft. */
export function whyFlagsLeftOut(name: string): string | undefined {
  const flags = MAILDIR_FLAGS.exec(name)?.[1] ?? "";
  return flags.includes("D") ? DRAFTS : flags.includes("T") ? DISCARDED : undefined;
}

/**
 * Why a mailbox or a message in an ordinary folder is left out. Thunderbird's trash is the file `Trash`, with its
 * folders in `Trash.sbd`, and Apple Mail's is `Trash.mbox/mbox`.
 */
export function whyMailFileLeftOut(key: string, isMailbox: boolean): string | undefined {
  const parts = key.split("/");
  if (!isMailbox)
    return MAILDIR_MESSAGE.test(key) ? (whyFlagsLeftOut(key) ?? whyFolderLeftOut(parts.at(-3) ?? "")) : undefined;

  const mailboxes = parts.filter((part, index) => index === parts.length - 1 || /\.(?:sbd|mbox)$/.test(part));
  return mailboxes.map((name) => whyLabelLeftOut(name.replace(/\.(?:sbd|mbox|mbx)$/, ""))).find(Boolean);
}

/** Decodes IMAP's modified UTF-7 (RFC 3501, 5.1.3), in which "Entwürfe" is `Entw&APw-rfe`. */
function fromImapName(name: string): string {
  return name.replace(/&([A-Za-z\d+,]+)-/g, (whole, encoded: string) => {
    const bytes = Buffer.from(encoded.replaceAll(",", "/"), "base64");
    return bytes.length % 2 === 0 ? bytes.swap16().toString("utf16le") : whole;
  });
}
