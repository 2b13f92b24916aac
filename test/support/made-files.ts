import { readFileSync } from "node:fs";
import { strToU8, zipSync } from "fflate";

/** One bit a pixel, 900 by 140. It says "The harbour closes at midnight." */
export const HARBOUR_PNG = readFileSync(new URL("harbour.png", import.meta.url));

export const SCAN = "scan";

/** A PDF. Each page is a list of `[x, y from the top, text, size]`, in the order in which it is painted, or `SCAN`. */
export function pdfOf(pages, trailer = "") {
  const stream = (entries, data) => `<< ${entries} /Length ${data.length} >>\nstream\n${data}\nendstream`;
  const painted = ([x, y, text, size = 10]) =>
    `BT /F1 ${size} Tf ${x} ${792 - y} Td (${text.replace(/[()\\]/g, "\\$&")}) Tj ET`;

  // A PNG's data is what PDF calls Flate with a predictor.
  const at = HARBOUR_PNG.indexOf("IDAT");
  const pixels = HARBOUR_PNG.toString("latin1", at + 4, at + 4 + HARBOUR_PNG.readUInt32BE(at - 4));
  const image =
    "/Subtype /Image /Width 900 /Height 140 /ColorSpace /DeviceGray /BitsPerComponent 1 /Filter /FlateDecode";

  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${5 + 2 * index} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    stream(`${image} /DecodeParms << /Predictor 15 /BitsPerComponent 1 /Columns 900 >>`, pixels),
    ...pages.flatMap((page, index) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents ${6 + 2 * index} 0 R /Resources << /Font << /F1 3 0 R >> /XObject << /I 4 0 R >> >> >>`,
      stream("", page === SCAN ? "q 450 0 0 70 50 600 cm /I Do Q" : page.map(painted).join("\n")),
    ]),
  ];

  let text = "%PDF-1.4\n";
  const offsets = objects.map((object, index) => {
    const offset = text.length;
    text += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return `${String(offset).padStart(10, "0")} 00000 n \n`;
  });
  const table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n${offsets.join("")}`;
  return Buffer.from(
    `${text}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${text.length}\n%%EOF\n`,
    "latin1",
  );
}

/** A page with these lines down its left. */
export const pageOf = (...lines) =>
  lines.map((line, index) => (Array.isArray(line) ? [72, 150 + 14 * index, ...line] : [72, 150 + 14 * index, line]));

/** A Word file with this body. */
export function docxOf(body, parts = {}) {
  const main = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
  const files = {
    "word/document.xml": `<w:document xmlns:w="${main}"><w:body>${body}</w:body></w:document>`,
    ...parts,
  };
  return Buffer.from(
    zipSync(
      Object.fromEntries(
        Object.entries(files).map(([name, data]) => [name, typeof data === "string" ? strToU8(data) : data]),
      ),
    ),
  );
}
