import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { partOfCitation } from "../../src/core/store/citation.ts";
import { folderOf, open } from "../support/fixtures.ts";
import { pdfOf } from "../support/made-files.ts";

// Chromium printed printed.pdf from printed.html, and LibreOffice Calc printed stock.pdf from stock.csv, and
// budget.pdf from a workbook.
const fixture = (name) => readFileSync(new URL(`pdf-tables/${name}`, import.meta.url));

async function read(bytes) {
  const clew = await open({ embedder: false });
  const report = await clew.add(folderOf({ "file.pdf": bytes }));
  const { text } = await clew.show("file.pdf");
  return { clew, report, text };
}

/** Each table of a text, as its rows without the outer bars and the line under the header. */
const tablesIn = (text) =>
  text
    .split(/\n\n|\f/)
    .filter((block) => block.startsWith("|"))
    .map((table) =>
      table
        .split("\n")
        .filter((row) => !row.startsWith("| ---"))
        .map((row) => row.slice(1, -1).trim()),
    );

let printed;
async function printedPage(number) {
  printed ??= (await read(fixture("printed.pdf"))).text.split("\f");
  return printed[number - 1];
}

/** Rows of cells at the same places, 14 points apart. */
const rowsAt = (top, places, ...rows) =>
  rows.flatMap((cells, row) => cells.flatMap((text, column) => (text ? [[places[column], top + 14 * row, text]] : [])));

describe("a ruled table in a PDF", { tags: "slow" }, () => {
  it("keeps its empty cells, and answers from the right one", async () => {
    const { clew, text } = await read(fixture("fares.pdf"));
    expect(tablesIn(text)).toEqual([
      ["Route | Adult | Child | Bicycle | Car", "Holm | 12 | 6 | 3 | 41", "Skerry | 9 | | | 35", "Ness | 15 | 8 | 4 |"],
    ]);
    expect((await clew.ask("What is the car fare to Skerry?")).answer).toBe("35");
  });

  it("repeats a merged cell under each header and in each row", async () => {
    expect(tablesIn(await printedPage(13))[0]).toEqual([
      "Room | Day | Price / Morning | Price / Evening",
      "Hall | Friday | 30 | 45",
      "Hall | Sunday | Closed | Closed",
      "Annexe | Friday | 20 | 25",
    ]);
  });

  it("is whole across both columns of a paper, and apart from the prose beside it in one", async () => {
    const page = await printedPage(12);
    expect(tablesIn(page)).toEqual([
      [
        "Boat | North Bank / Cod | North Bank / Ling | North Bank / Hake | South Bank / Cod | South Bank / Ling | South Bank / Hake",
        "Tern | .09 | .24 | .13 | .19 | .44 | .27",
        "Puffin | .15 | .26 | | .18 | .25 | .21",
      ],
      ["Gauge | High | Low", "Quay | 4.1 | 0.6", "Mill | 13.2 | 0.9"],
    ]);
    expect(page).toMatch(
      /Table 1: Catches by ground\n\n\| Boat.*until it drains\.\n\nTable 2: Heights of the tide\n\n\| Gauge/s,
    );
    expect(page).toContain(
      "in the winter of the great storm. Salt has been found in the wells as far as the mill, and",
    );
  });
});

describe("an unruled table in a PDF", { tags: "slow" }, () => {
  it("is an invoice's items and totals, without its addresses", async () => {
    expect(tablesIn(await printedPage(1))).toEqual([
      [
        "Description | Qty | Unit price | Amount",
        "Mooring rope Three strands, tarred, cut to length | 2 | £14.50 | £29.00",
        "Shackle | 10 | £1.20 | £12.00",
        "Delivery | | | £5.00",
        "Subtotal | | | £46.00",
        "VAT at 20% | | | £9.20",
        "Total | | | £55.20",
      ],
    ]);
  });

  it("keeps what was paid in apart from what was paid out, on a typewritten statement", async () => {
    expect(tablesIn(await printedPage(2))).toEqual([
      [
        "Date | Details | Paid out | Paid in | Balance",
        "01 Mar | Brought forward | | | 410.00",
        "02 Mar | Card payment Harbour Stores | 12.40 | | 397.60",
        "04 Mar | Salary | | 1,900.00 | 2,297.60",
        "| Direct debit Northern Water | 55.00 | | 2,242.60",
        "09 Mar | Cash | 40.00 | | 2,202.60",
      ],
    ]);
  });

  it("may be striped, with uneven groups of columns, or stand beside or under another", async () => {
    expect(tablesIn(await printedPage(3))).toEqual([
      [
        "Stop | Weekdays / Early | Weekdays / Noon | Weekdays / Late | Sundays / Early | Sundays / Late",
        "Quay | 06:10 | 12:10 | 18:10 | 08:00 | 17:00",
        "Mill | 06:25 | | 18:25 | | 17:15",
        "Church | 06:40 | 12:35 | | 08:30 | 17:30",
      ],
      ["Fruit | Crates", "Apple | 4", "Pear | 9", "Plum | 2"],
      ["Fish | Boxes | Price", "Cod | 14 | 3.10", "Ling | 7 | 2.80", "Hake | 11 | 4.00"],
      [
        "| 2024 | 2023",
        "Income | |",
        "Fares | 1,200 | 1,100",
        "Grants | 300 | –",
        "Costs | |",
        "Fuel | (450) | (410)",
        "Wages | (700) | (650)",
      ],
      ["Boat | Berth | Owner", "Tern | North | Dana Wu", "Puffin | South | Ann Moor"],
      ["Dues | Day | Year", "Small | 5 | 200", "Large | 9 | 380"],
    ]);
  });

  it("has its centred labels beside each of their rows, and its wrapped cells whole", async () => {
    expect(tablesIn(await printedPage(13)).slice(1)).toEqual([
      [
        "Island | Pier | Depth",
        "Holm | North | 3",
        "Holm | South | 4",
        "Holm | East | 5",
        "Ness | Old | 2",
        "Ness | New | 6",
      ],
      [
        "Job | What is done | Hours",
        "Hull | Scrape off the weed and the old paint, then give it two coats of tar | 12",
        "Mast | Oil | 2",
        "Sails | Wash them in fresh water and patch whatever the winter has worn through | 9",
      ],
    ]);
  });

  it("is read from a spreadsheet that sets numbers hard against the next cell", async () => {
    expect(tablesIn((await read(fixture("stock.pdf"))).text)).toEqual([
      [
        "Item | Count | Shelf | Price | Keeper",
        "Rope | 12 | Top | 4.5 | Dana",
        "Tar | | Low | 11.25 | Ann",
        "Oars | 140 | | 30 | Ben",
        "Nets | 7 | Loft | | Cy",
      ],
    ]);
  });

  it("is given as plain lines, and reported, if its figures keep to no columns", async () => {
    const { text } = await read(
      pdfOf([
        [
          ...rowsAt(200, [72, 200, 300], ["Boat", "Cod", "Ling"]),
          ...[0, 1, 2, 3, 4].flatMap((row) =>
            rowsAt(
              214 + 14 * row,
              [72, 180 + 9 * row, 320 - 9 * row],
              [`Boat ${"ABCDE"[row]}`, `${row}1.5`, `${row}2.5`],
            ),
          ),
        ],
      ]),
    );
    expect(tablesIn(text)).toEqual([]);
    expect(text).toContain(
      "[Not read: the columns of a table]\n\nBoat Cod Ling\n\nBoat A 01.5 02.5\n\nBoat B 11.5 12.5",
    );
  });
});

describe("any table in a PDF", { tags: "slow" }, () => {
  it("reads from the right in Hebrew", async () => {
    expect(tablesIn(await printedPage(5))).toEqual([
      ["יעד | מבוגר | ילד | רכב", "חיפה | 12 | 6 | 41", "עכו | 9 | | 35"],
      ["פרי | כמות | מחיר", "תפוח | 4 | 20", "אגס | | 30", "שזיף | 7 | 15"],
    ]);
  });

  it.each([
    ["is unruled, with an empty column", 7, ["Boat | Cod | Ling | Hake", "Fulmar | 41 | | 43", "Petrel | 51 | | 53"]],
    ["repeats its header", 9, ["Berth | Length | Depth", "West | 18 | 6", "Inner | 8 | 2"]],
    ["has only words", 11, ["Item | Shelf | Keeper", "Nets | Loft | Cy", "Lamps | Back | Di"]],
  ])("has its header once on the page that it goes on to, if it %s", async (_, page, rows) => {
    expect(tablesIn(await printedPage(page))).toEqual([rows]);
  });

  it("has each row cited by its own page", async () => {
    const { clew } = await read(fixture("printed.pdf"));
    const pageOf = async (word) => {
      const [unit] = (await clew.search(word)).results;
      const start = unit.quote.indexOf(word);
      return partOfCitation(unit, { start, end: start + word.length }).page;
    };
    expect([await pageOf("Gannet"), await pageOf("Petrel")]).toEqual([6, 7]);
  });

  it.each(["the harbour office", "Holm and the office"])(
    "waits for the end of a sentence that goes on with %s",
    async (words) => {
      const { text } = await read(
        pdfOf([
          [
            [72, 700, "The gauges on the river take their measurements each hour, and a copy"],
            [72, 712, "of each day's figures is carried by the first boat of the morning over to"],
          ],
          [
            [72, 150, "Table 1: Heights of the tide"],
            ...rowsAt(170, [72, 200, 300], ["Gauge", "High", "Low"], ["Quay", "4.1", "0.6"], ["Mill", "3.2", "0.9"]),
            [72, 240, `${words}, where a clerk checks it against the almanac.`],
          ],
        ]),
      );
      expect(text).toContain(
        `over to\f${words}, where a clerk checks it against the almanac.\n\nTable 1: Heights of the tide\n\n| Gauge`,
      );
    },
  );

  it("is not made of authors, contents, a form, a list, equations or columns of prose", async () => {
    const page = await printedPage(4);
    expect(page).not.toMatch(/\||Not read/);
    for (const words of [
      "The boats 7",
      "Boat: Tern",
      "2. Pay the dues",
      "take their measurements each hour, and the mean",
    ])
      expect(page).toContain(words);
  });
});

// Chromium printed sales.pdf from a table whose only lines are under its header cells.
it("reads a stacked header of years, with the first label centred between its rows", { tags: "slow" }, async () => {
  expect(tablesIn((await read(fixture("sales.pdf"))).text)).toEqual([
    [
      "Region | 2023 / Units | 2023 / Revenue | 2024 / Units | 2024 / Revenue",
      "Highlands | 410 | 12,300 | 455 | 14,100",
      "Borders | 220 | 6,900 | | 7,250",
      "Islands | 95 | 3,050 | 130 | 4,400",
    ],
  ]);
});

describe("a table that a spreadsheet printed", { tags: "slow" }, () => {
  it("has its tight cells parted under a label that spans them", async () => {
    const right = (edge, y, figure) => [edge - 5.56 * figure.length, y, figure];
    const rows = [
      ["Granite", "7778", "9", "0.78"],
      ["Barley", "4", "8704", "0.74"],
      ["Furnace", "1", "1", "0.44"],
    ];
    const page = [
      [192, 200, "Rudder"],
      [350, 200, "Jetty"],
      ...rowsAt(213, [58, 173, 210.8, 350], ["Orchard", "Harbour", "Ferry", "Rate"]),
      ...rows.flatMap(([name, first, second, rate], row) => {
        const y = 226 + 13 * row;
        return [[58, y, name], right(208.6, y, first), [210.8, y, second], [350, y, rate]];
      }),
    ];
    expect(tablesIn((await read(pdfOf([page]))).text)[0].slice(1)).toEqual(rows.map((row) => row.join(" | ")));
  });

  it("has numbers on the right under headers on the left", async () => {
    const [, rota, quote] = (await read(fixture("budget.pdf"))).text.split("\f");
    expect(tablesIn(rota)[0]).toEqual([
      "Name | Start | Hours | Phone | Turnover | Due | Code",
      "Ann | 9:30:00 | 37:30:00 | 7.7E+09 | 1.3m | 30 |",
      "Bo | 14:00:00 | 08:00:00 | 4.48E+14 | 1.0m | 45000 | x",
    ]);
    expect(tablesIn(quote)).toEqual([["Part | Qty | Price", "Hinge | 4 | 2.5", "Bolt | 10 | 0.4", "Nut | 10 | 0.1"]]);
  });
});
