/**
 * Obsidian's Excalidraw plugin saves a drawing as a note. Its words are listed in the note, so its data is not needed:
 *
 *     # Excalidraw Data
 *     ## Text Elements
 *     The soakaway lies under the plum tree ^k3Jd8sQa
 *     ## Element Links
 *     p0Qw3rTy: [[Drains]]
 *     %%
 *     ## Drawing
 *     ```compressed-json
 */

const PLUGIN_PROPERTY = /^\W{0,5}---\r?\n(?:(?!---)[^\n]*\n){0,200}?excalidraw-plugin:/;
const BANNER = /^==[^\n]{0,10}Switch to EXCALIDRAW VIEW[^\r\n]*/m;
const SECTION = /^#{1,2} (?:Excalidraw Data|Text Elements|Element Links|Embedded [Ff]iles|Drawing)[ \t]*$/;
const FIRST_SECTION = /^(?:%%\s{1,8})?#{1,2} (?:Excalidraw Data|Text Elements|Drawing(?=\s{1,8}```))[ \t]*$/m;
const DATA_FENCE = /^```(?:compressed-)?json\s*$/;
const ELEMENT_ID = /^(?:[\w-]{8,21}|[\da-f]{40}): (?=!?\[\[|\$\$|[a-z]+:\/\/)/;

export function isDrawing(key: string, text: string): boolean {
  return /\.excalidraw\.md$/i.test(key) || PLUGIN_PROPERTY.test(text.slice(0, 10_000));
}

/** A drawing's note, with the lines of the plugin's notice, headings and data left empty. */
export function wordsOfDrawing(note: string): string {
  const text = note.replace(BANNER, "");
  const start = text.search(FIRST_SECTION);
  if (start < 0) return text;

  let isInData = false;
  const sections = text.slice(start).replace(/[^\r\n]+/g, (line) => {
    const wasInData = isInData;
    isInData = wasInData ? !line.startsWith("```") : DATA_FENCE.test(line);

    // The plugin may wrap all its sections in a comment, though the drawing shows their words.
    const isScaffolding = wasInData || isInData || SECTION.test(line) || line.trim() === "%%";
    return isScaffolding ? "" : line.replace(ELEMENT_ID, "");
  });
  return text.slice(0, start) + sections;
}
