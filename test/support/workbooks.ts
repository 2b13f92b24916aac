import { readFileSync } from "node:fs";
import { strToU8, zipSync } from "fflate";

/** A workbook that XlsxWriter, openpyxl or LibreOffice saved. */
export const savedWorkbook = (name) => readFileSync(new URL(`../formats/spreadsheets/${name}`, import.meta.url));

const zip = (parts) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)]))));

/** A sheet's rows as XML. A cell is a number, a text, or XML if it starts with `<`. */
export function rowsXml(rows) {
  const cellOf = (cell) => {
    if (typeof cell === "number") return `<c><v>${cell}</v></c>`;
    return cell.startsWith("<") ? cell : `<c t="inlineStr"><is><t>${cell}</t></is></c>`;
  };
  return `<sheetData>${rows.map((cells) => `<row>${cells.map(cellOf).join("")}</row>`).join("")}</sheetData>`;
}

/** An XLSX file of one sheet. Style 1 is struck out, style 2 has the format `;;;`, and style 3 is bold. */
export function xlsxOf(sheet, more = {}) {
  const link = (type, target) => `<Relationship Id="${type}" Type="x/${type}" Target="${target}"/>`;
  return zip({
    "xl/workbook.xml": '<x:workbook><x:sheets><x:sheet name="Sheet1" q:id="worksheet"/></x:sheets></x:workbook>',
    "xl/_rels/workbook.xml.rels": `<Relationships>${link("worksheet", "/xl/a.xml")}${link("styles", "styles.xml")}${link("person", "people.xml")}</Relationships>`,
    "xl/_rels/a.xml.rels": `<Relationships>${link("threadedComment", "threads.xml")}${link("table", "table.xml")}</Relationships>`,
    "xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode=";;;"/></numFmts>
      <fonts><font/><font><strike/></font><font><b/></font></fonts>
      <cellXfs><xf/><xf fontId="1"/><xf numFmtId="164"/><xf fontId="2"/></cellXfs>
      <dxfs><dxf><font><strike/></font></dxf></dxfs></styleSheet>`,
    "xl/a.xml": `<worksheet>${sheet}</worksheet>`,
    ...more,
  });
}

export const odsOf = (rows) =>
  zip({ "content.xml": `<o:document-content><t:table t:name="Sheet1">${rows}</t:table></o:document-content>` });

export const zipOf = zip;
