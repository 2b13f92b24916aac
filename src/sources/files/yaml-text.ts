/**
 * YAML as it was meant. The parser takes a lone carriage return for part of a value, and so too the no-break spaces
 * that come with a copy from a web page. Lines and columns stay as they are.
 */
export function yamlText(written: string): string {
  return written
    .replace(/\r(?!\n)/g, "\n")
    .replace(/^[ \u00a0-]*(?:[\w.-]+:\u00a0+)?/gm, (start) => start.replaceAll("\u00a0", " "));
}
