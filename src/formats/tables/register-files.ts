// Recognises spreadsheets by their names and their first bytes, without loading any reader.

/** The spreadsheets that must be saved in another format before they can be read. */
export const UNREAD_SPREADSHEET = /\.(?:xls|xlsb|numbers)$/i;

/** Whether a register that is a folder reads this file. A name that starts with `~$` is that of Excel's lock file. */
export const isRegisterFile = (name: string): boolean =>
  /\.(?:csv|tsv|tab|jsonl|ndjson|xlsx|xlsm|ods)$/i.test(name) && !/(?:^|\/)~\$[^/]*$/.test(name);

/** Whether a file begins as a ZIP archive does, or as the container of an .xls file or of one with a password. */
export const isWorkbook = (head: Buffer): boolean => /^(?:504b0304|d0cf11e0)/.test(head.toString("hex", 0, 4));
