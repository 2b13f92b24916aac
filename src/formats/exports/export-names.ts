// Recognises the files of Notion's and Bear's exports by their names.

/** Notion ends the name of each page and database with its id. A link has the name percent-encoded. */
const NOTION_FILE = /(?:^|[ /]|%20)([\da-f]{32})(?:_all)?\.(?:md|html|csv)$/i;

export const notionIdOf = (path: string): string | undefined => NOTION_FILE.exec(path.slice(-50))?.[1];

export const isNotionDatabase = (key: string): boolean => key.endsWith(".csv") && notionIdOf(key) !== undefined;

/** Notion writes a database twice: the rows and columns of its current view, and all of them in this file. */
export const fullDatabaseOf = (key: string): string => key.replace(/\.csv$/, "_all.csv");

/** The path of a TextBundle's `info.json`, if `path` is that of the bundle's text. */
export function bundleInfoOf(path: string): string | undefined {
  const text = /\.textbundle[\\/](text\.(?:md|markdown|txt))$/i.exec(path)?.[1];
  return text && `${path.slice(0, -text.length)}info.json`;
}

export const isBundleInfo = (key: string): boolean => /\.textbundle\/info\.json$/i.test(key);
