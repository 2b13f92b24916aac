/** How to turn each common format that is not read into one that is. */
const CONVERSIONS: [extensions: string, fix: string][] = [
  ["doc dot wps wpd", "Save it as .docx, or run `soffice --convert-to docx FILE`."],
  ["ppt pps", "Save it as .pptx, or run `soffice --convert-to pptx FILE`."],
  ["xls xlsb", "Save it as .xlsx, or run `soffice --convert-to xlsx FILE`."],
  ["pages", "In Pages, export it to Word or PDF."],
  ["numbers", "In Numbers, export it to Excel."],
  ["one onepkg", "In OneNote, export it to Word or PDF."],
  ["msg pst ost", "Export the mail as .eml or .mbox."],
  ["tex latex", "Add its PDF, or run `pandoc FILE -o NAME.md`."],
  ["mobi azw3", "Convert it to EPUB."],
  ["zip 7z rar tar gz tgz", "Unpack it, and add the folder."],
];

const BY_EXTENSION = new Map(
  CONVERSIONS.flatMap(([extensions, fix]) => extensions.split(" ").map((extension) => [extension, fix])),
);

/** What to do with a file whose format is not read, by its extension in lower case. */
export const conversionFor = (extension: string): string | undefined => BY_EXTENSION.get(extension);
