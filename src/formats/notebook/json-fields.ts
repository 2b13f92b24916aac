// A notebook's JSON is not trusted to have the shape that nbformat gives it.

export type JsonObject = Record<string, unknown>;

export const objectOf = (value: unknown): JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value) ? (value as JsonObject) : {};

export const objectsOf = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.map(objectOf) : []);

/** A text is stored as one string, or as a list of lines. The oldest notebooks leave out the lines' ends. */
export function stringOf(value: unknown): string {
  const lines = (Array.isArray(value) ? value : [value]).filter((line) => typeof line === "string");
  return lines.join(lines.some((line) => /[\r\n]/.test(line)) ? "" : "\n");
}

const LONG_TOKEN = /(?<![\w+/-])[\w+/-]{200}[\w+/-]*={0,2}/g;

/** Replaces long runs of base64. A row of dashes, a gene or a long number is kept. */
export const withoutBase64 = (text: string): string =>
  text.replace(LONG_TOKEN, (token) => ([/[a-z]/, /[A-Z]/, /\d/].every((each) => each.test(token)) ? "…" : token));
