// @module-tag slow
import { expect, it } from "vitest";
import { flatOdfOf } from "../support/made-documents.ts";
import { pagesOf, readAs } from "../support/read-file.ts";

const linesOf = async (body, head) => (await pagesOf("a.fodt", flatOdfOf("text", body, head)))[0];
const cellOf = (text, more = "") => `<table:table-cell ${more}><text:p>${text}</text:p></table:table-cell>`;
const rowOf = (cells, more = "") => `<table:table-row ${more}>${cells}</table:table-row>`;

it("reads a file from LibreOffice as its page shows it", async () => {
  expect(await readAs("lease.odt")).toMatchObject({ kind: "odt", title: "Boathouse lease" });
  expect((await pagesOf("lease.odt"))[0]).toEqual([
    "# 1 Money",
    "## 1.1 Rent",
    "The rent is ~~450~~ 380 pounds for 12 m^2.",
    "The deposit is 250^1 pounds.",
    "Footnote 1: Repaid within ten days.",
    "Comment by Ann Moor: Ask the bank first.",
    "# 2 Duties",
    "Notice is three months.",
    "- (a) Paint the doors",
    "  - i. in spring",
    "  - ii. in autumn",
    "And also:",
    "- (b) Clear the slip",
    "- (g) Lock up",
    "| Berth | Summer | Winter |",
    "| --- | --- | --- |",
    "| North | 90 | 90 |",
    "| South | | 40 |",
    "| East | 75 | 40 |",
    "[x] Insured [ ] Sublet",
    "Tenant: Ingrid Solberg",
    "[x] Keys received",
    "The area is (d^2)/4 in all.",
    "The gate shuts at dusk.",
    "Header: Reference BH-2291",
  ]);
});

it("does not depend on a file's prefixes", async () => {
  const renamed = flatOdfOf("text", "<text:p>High water</text:p>").replace(/(<\/?| xmlns:)text\b/g, "$1t");
  expect(await pagesOf("a.fodt", renamed)).toEqual([["High water"]]);
});

it("leaves out a deletion that stands in the text, even across paragraphs", async () => {
  const changes =
    '<text:tracked-changes><text:changed-region text:id="d"><text:deletion/></text:changed-region></text:tracked-changes>';
  const body =
    '<text:p>Kept<text:change-start text:change-id="d"/> gone</text:p><text:p>Gone <text:change-end text:change-id="d"/>Also kept</text:p>';
  expect(await linesOf(changes + body)).toEqual(["Kept", "Also kept"]);
});

it("lets a span undo its paragraph's style, and survives styles that are each other's parent", async () => {
  const style = (name, family, parent, line) =>
    `<style:style style:name="${name}" style:family="${family}" style:parent-style-name="${parent}"><style:text-properties style:text-line-through-style="${line}"/></style:style>`;
  const head = `<office:styles>${style("A", "paragraph", "A", "solid")}${style("B", "text", "B", "none")}</office:styles>`;
  const body = '<text:p text:style-name="A">450 <text:span text:style-name="B">380</text:span></text:p>';
  expect(await linesOf(body, head)).toEqual(["~~450~~ 380"]);
});

it("leaves out text in its background's colour, but not white text on a colour", async () => {
  const style = (name, colour, background) =>
    `<style:style style:name="${name}" style:family="paragraph"><style:paragraph-properties fo:background-color="${background}"/><style:text-properties fo:color="${colour}"/></style:style>`;
  const styles = [
    style("A", "#ffffff", "transparent"),
    style("B", "#000000", "#000000"),
    style("C", "#ffffff", "#003366"),
  ];
  const body = [..."ABC"].map((name) => `<text:p text:style-name="${name}">${name}</text:p>`).join("");
  expect(await linesOf(body, `<office:styles>${styles.join("")}</office:styles>`)).toEqual(["[redacted]", "C"]);
});

it("gives only the headers of the page styles that are used", async () => {
  const page = (name) =>
    `<style:master-page style:name="${name}"><style:header><text:p>${name} head</text:p></style:header></style:master-page>`;
  const head = `<office:master-styles>${page("Envelope")}${page("Standard")}</office:master-styles>`;
  expect(await linesOf("<text:p>Body</text:p>", head)).toEqual(["Body", "Header: Standard head"]);
});

it("repeats cells and rows, but not the empty ones at a table's edge", async () => {
  const [twice, endless] = [2, 1e9].map((count) => (what) => `table:number-${what}-repeated="${count}"`);
  const rows = [
    rowOf(cellOf("Berth") + cellOf("May") + cellOf("June")),
    rowOf(cellOf("North") + cellOf("90", twice("columns")) + cellOf("", endless("columns")), twice("rows")),
    rowOf(cellOf(""), endless("rows")),
  ];
  expect((await linesOf(`<table:table>${rows.join("")}</table:table>`)).slice(2)).toEqual(
    Array(2).fill("| North | 90 | 90 |"),
  );

  const bomb = `<table:table>${rowOf(cellOf("a") + cellOf("b"), endless("rows"))}</table:table>`;
  expect((await readAs("a.fodt", flatOdfOf("text", bomb))).failure).toMatchObject({ code: "too-large" });
});

it("marks blacked-out words, and reads a table that was typed with tabs", async () => {
  const head = `<office:automatic-styles><style:style style:name="B" style:family="text">
    <style:text-properties fo:color="#000000" fo:background-color="#000000"/></style:style></office:automatic-styles>`;
  const lines = ['Pets are <text:span text:style-name="B">not</text:span> allowed', "a,b,c", "d,1,2", "e,3,4"];
  const body = lines.map((line) => `<text:p>${line.replaceAll(",", "<text:tab/>")}</text:p>`).join("");
  expect(await linesOf(body, head)).toEqual([
    "Pets are [redacted] allowed",
    "| a | b | c |",
    "| --- | --- | --- |",
    "| d | 1 | 2 |",
    "| e | 3 | 4 |",
  ]);
});
