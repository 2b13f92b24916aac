import { builtInCode, GENERAL, type NumberFormat, numberFormatOf } from "./number-formats.ts";
import { scanXml } from "./scan-xml.ts";
import { type Font, readFontProperty } from "./xlsx-text.ts";

export interface CellStyle {
  format: NumberFormat;
  font: Font;
  /** Whether a boolean is shown as a check box. */
  isBox?: boolean;
}

export interface Styles {
  cells: CellStyle[];
  /** The fonts that conditional formatting may apply. */
  conditionalFonts: Font[];
}

export const PLAIN_STYLE: CellStyle = { format: GENERAL, font: {} };

const LISTS = new Set(["numFmts", "fonts", "cellXfs", "dxfs"]);

/** Reads `styles.xml`. A cell names its style by its place in `cells`. */
export function readStyles(xml: Uint8Array | undefined, isFrom1904: boolean): Styles {
  const formats = new Map<string, NumberFormat>();
  const fonts: Font[] = [];
  const styles: Styles = { cells: [], conditionalFonts: [] };
  let list: string | undefined;

  const formatOf = (id: string) => {
    if (!formats.has(id)) formats.set(id, numberFormatOf(builtInCode(Number(id)), isFrom1904));
    return formats.get(id)!;
  };

  scanXml(xml, {
    open(name, attributes) {
      const { numFmtId = "0", formatCode = "", fontId } = attributes;
      if (LISTS.has(name)) list = name;
      else if (list === "numFmts") formats.set(numFmtId, numberFormatOf(formatCode, isFrom1904));
      else if (list === "cellXfs") {
        if (name === "xf") styles.cells.push({ format: formatOf(numFmtId), font: fonts[Number(fontId ?? 0)] ?? {} });
        else if (name === "xfComplement" && styles.cells.length > 0) styles.cells.at(-1)!.isBox = true;
      } else if (list) {
        const [read, opening] = list === "fonts" ? [fonts, "font"] : [styles.conditionalFonts, "dxf"];
        if (name === opening) read.push({});
        else readFontProperty(read.at(-1) ?? {}, name, attributes);
      }
    },
    close(name) {
      if (name === list) list = undefined;
    },
  });
  return styles;
}
