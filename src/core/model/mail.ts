/** The kinds of a message, and of a message as another quotes or forwards it. */
export const MAIL = "mail";
export const QUOTED_MAIL = "quoted-mail";

/** What a message or its quote says of itself. A quote may give no sender and no date. */
export interface Envelope {
  /** The subject without its "Re:" and "Fwd:". */
  topic: string;
  /** The sender's name and address. */
  name?: string;
  address?: string;
  date?: number;
  /** The Message-ID, which a quote has only if it is of the message that a reply answers. */
  id?: string;
}

/** How the keys of a message's quotes start. No file's or attachment's key has two slashes in a row. */
export const quoteKeyPrefix = (messageKey: string): string => `${messageKey}//quoted-`;

export const isQuoteKey = (key: string): boolean => /\/\/quoted-\d+$/.test(key);
