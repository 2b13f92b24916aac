// @module-tag slow
import { expect, it } from "vitest";
import { hiddenSpans } from "../../src/core/text/hidden.ts";
import { notebookOf } from "../support/made-documents.ts";
import { pagesOf, readAs } from "../support/read-file.ts";

const BASE64 = "iVBORw0KGgo1".repeat(100);
const stream = (text) => ({ output_type: "stream", name: "stdout", text });
const display = (data) => ({ output_type: "display_data", data });
const outputOf = async (...outputs) => (await pagesOf("a.ipynb", notebookOf(["f()", ...outputs])))[0].slice(3);

it("reads Markdown as Markdown and code as code, and counts every cell", async () => {
  const notebook = notebookOf("# Rainfall\nSee [the log](Log.md), [[1, 2]] and #3a.", "", [
    "print(212)",
    stream(["212\n"]),
  ]);
  expect(await readAs("rain.ipynb", notebook)).toMatchObject({
    kind: "notebook",
    title: "Rainfall",
    links: [{ address: "/log" }],
  });
  expect((await pagesOf("rain.ipynb", notebook)).slice(1)).toEqual([
    [],
    ["```python", "print(212)", "```", "```output", "212", "```"],
  ]);
});

it("reads version 3", async () => {
  const cells = [
    { cell_type: "heading", level: 2, source: ["Rain"] },
    {
      cell_type: "code",
      language: "python",
      input: ["a = 1", "a"],
      outputs: [{ output_type: "pyout", text: ["1"], png: BASE64 }],
    },
  ];
  expect(await pagesOf("a.ipynb", JSON.stringify({ nbformat: 3, worksheets: [{ cells }] }))).toEqual([
    ["## Rain"],
    ["```python", "a = 1", "a", "```", "```output", "1", "```"],
  ]);
});

it("shows printed text as a terminal does", async () => {
  const error = { output_type: "error", ename: "KeyError", evalue: "'May'", traceback: ["\u001b[0;31mlong"] };
  expect(await outputOf(stream("10%\r50"), stream("%\r100%\n\u001b[32mdone\u001b[0m\n"), error)).toEqual([
    ...["```output", "100%", "done", "```"],
    ...["```output", "KeyError: 'May'", "```"],
  ]);
});

it("passes over pictures, widgets and scripts, however large", async () => {
  const outputs = [
    display({ "image/png": BASE64.repeat(10_000), "text/plain": "<Figure size 640x480 with 1 Axes>" }),
    display({ "application/vnd.jupyter.widget-view+json": {}, "text/plain": "IntSlider(value=0)" }),
    display({ "text/html": "<script>plot()</script>", "text/plain": "<IPython.core.display.HTML object>" }),
  ];
  expect(await outputOf(...outputs)).toEqual([]);

  const { text } = await readAs("a.ipynb", notebookOf(`A map: ![map](data:image/png;base64,${BASE64})`));
  expect(text).toBe("A map: ![map](data:image/png;base64,…)");
});

it("reads a data frame as a table, and says if rows are left out", async () => {
  const row = (...cells) => `<tr>${cells.map((cell) => `<td>${cell}</td>`).join("")}</tr>`;
  const html = `<div><style>a{}</style><table><thead><tr><th></th><th>month</th><th>mm</th></tr></thead>${row(0, "May", 61)}${row("...", "...", "...")}${row(99, "June", 48)}</table></div>`;
  expect(await outputOf(display({ "text/html": html, "text/plain": "month mm" }))).toEqual([
    "| | month | mm |",
    "| --- | --- | --- |",
    "| 0 | May | 61 |",
    "| 99 | June | 48 |",
    "[Not read: some rows of a table]",
  ]);
});

it("keeps whole lines from both ends of a long output, and says so", async () => {
  const printed = Array.from({ length: 50_000 }, (_, step) => `step ${step} is done`);
  const lines = await outputOf(stream(printed.join("\n")));
  const kept = lines.filter((line) => !/^```|^\[Not read: the middle of a long output\]$/.test(line));

  expect([kept[0], kept.at(-1), lines.length - kept.length]).toEqual([printed[0], printed.at(-1), 5]);
  expect(kept.filter((line) => !/^step \d+ is done$/.test(line))).toEqual([]);
  expect(kept.join("\n").length).toBeLessThanOrEqual(10_000);
});

it("lets no mark of one cell hide the next, and reads HTML in a cell as a page", async () => {
  const cells = [
    "Use %%time <!-- a remark -->here <!-- open",
    "```sh\nls",
    "or %%bash -->",
    "<h2>Rain</h2>\n<p>10<sup>5</sup></p>",
  ];
  const { text } = await readAs("a.ipynb", notebookOf(...cells));
  expect(hiddenSpans(text)).toEqual([]);
  expect(text).not.toContain("remark");
  expect(text).toContain("ls\n```\f");
  expect(text).toContain("## Rain\n\n10^5");
});
