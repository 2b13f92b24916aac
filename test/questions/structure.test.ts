import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { findCells } from "../../src/core/answer/structure/find-cell.ts";
import { findLists } from "../../src/core/answer/structure/find-list.ts";
import { findProperties } from "../../src/core/answer/structure/find-property.ts";
import { noteOf } from "../../src/core/answer/structure/note.ts";
import { readStructureQuestion } from "../../src/core/answer/structure/question.ts";
import { MAX_LIST_CHARACTERS } from "../../src/core/answer/structure/quote-list.ts";
import { tableAt } from "../../src/core/answer/structure/tables.ts";
import { TIMES } from "../support/arbitraries.ts";
import { DEMO, folderOf, open } from "../support/fixtures.ts";

const NAMES =
  `Alder Birch Cedar Damson Elder Fir Gorse Hazel Ivy Juniper Larch Maple Nettle Oak Pine Quince Rowan Sloe Teasel
  Vetch Willow Yew Aspen Bramble Clover Dock Fennel Heather Laurel Myrtle`.split(/\s+/);
const CABIN_ROWS = NAMES.map((name, row) => [name, 2 + (row % 5), 61 + 3 * row, 200 + 5 * row, 1971 + row].map(String));

const line = (cells) => `| ${cells.join(" | ")} |`;
const table = (header, ...rows) => `${[header, header.map(() => "---"), ...rows].map(line).join("\n")}\n`;

const CABIN_HEADER = ["Cabin", "Beds", "Price per night", "Deposit", "Built"];
const CABINS = `# Cabins\n\n${table(CABIN_HEADER, ...CABIN_ROWS)}`;
const BINS = `# Bins\n\n${table(
  ["Bin", "Collected", "Emptied by", "Fee"],
  ["Green", "Tuesday", "Council", "45"],
  ["Blue", "Friday", "Redway", "0"],
  ["Brown", "Monday", "Council", "62"],
)}`;

const quotesOf = ({ claims }) => claims.flatMap(({ citations }) => citations.map(({ quote }) => quote));

/** A store of some files, and a way to ask it that gives nothing unless their structure settled the question. */
function storeOf(files, ...more) {
  let clew;
  beforeAll(async () => {
    clew = await open({ embedder: false });
    const folder = folderOf(files);
    const delimited = Object.keys(files).filter((name) => /\.[ct]sv$/.test(name));
    const paths = delimited.length > 0 ? Object.keys(files).map((name) => join(folder, name)) : [folder];
    for (const path of [...paths, ...more]) await clew.add(path);
  });

  return async (question, options) => {
    const answer = await clew.ask(question, options);
    const isSettled =
      answer.status === "answered" && answer.shape === "unit" && answer.telemetry.evidence === undefined;
    return isSettled ? answer : undefined;
  };
}

const answers = (ask, cases) =>
  it.each(cases)("answers %j with %j", async (question, answer) => expect((await ask(question))?.answer).toBe(answer));

const leaves = (ask, questions) =>
  it.each(questions)("does not settle %j", async (question) => expect(await ask(question)).toBeUndefined());

describe.each([
  ["alone", []],
  ["among other notes", [DEMO]],
])("a long table, %s", (_, more) => {
  const ask = storeOf({ "Cabins.md": CABINS }, ...more);

  it.each([0, 2, 7, 15, 22, 28])("gives each cell of row %i, with the header and that row", async (row) => {
    const [name, ...cells] = CABIN_ROWS[row];
    const questions = [
      `How many beds does the ${name} cabin have?`,
      `What is the price per night of the ${name} cabin?`,
      `What is the deposit for the ${name} cabin?`,
      `When was the ${name} cabin built?`,
    ];

    for (const [column, question] of questions.entries()) {
      const answer = await ask(question);
      expect(answer).toMatchObject({
        answer: cells[column],
        claims: [{ text: `Cabin: ${name}; ${CABIN_HEADER[column + 1]}: ${cells[column]}` }],
      });
      expect(answer.claims[0].citations).toMatchObject([
        { quote: line(CABIN_HEADER), line: 3 },
        { quote: line(CABIN_ROWS[row]), line: 5 + row },
      ]);
    }
  });
});

describe("a table's columns and rows", () => {
  const ask = storeOf({ "Cabins.md": CABINS, "Bins.md": BINS, "copy/Bins.md": BINS });

  answers(ask, [
    ["How much is the Hazel cabin?", "82"],
    ["what does hazel cost", "82"],
    ["How much is the deposit for Hazel?", "235"],
    ["What year was Myrtle built?", "2000"],
    ["When did we build Myrtle?", "2000"],
    ["laurel deposit", "340"],
    ["Who empties the blue bin?", "Redway"],
    ["Who collects the blue bin?", "Redway"],
    ["When is the blue bin emptied?", "Friday"],
    ["When is the green bin?", "Tuesday"],
    ["Which day is the brown bin collected?", "Monday"],
    ["Which cabin was built in 1973?", "Cedar"],
    ["What was built in 1973?", "Cedar"],
    ["Which cabin has a deposit of 210?", "Cedar"],
    ["What is the deposit for the cabin built in 1973?", "210"],
    ["Which bin is collected on Friday?", "Blue"],
    ["Which bins are emptied by the council?", "Green, Brown"],
  ]);

  leaves(ask, [
    "What is the deposit for the Spruce cabin?",
    "What is the deposit for Hazel Lodge?",
    "What is the wifi code of the Hazel cabin?",
    "Where is the Hazel cabin?",
    "Who built the Hazel cabin?",
    "Where was the Hazel cabin built?",
    "Why was the Hazel cabin built?",
    "When was the Hazel cabin painted?",
    "What time is the blue bin collected?",
    "Which cabin has a deposit of 100?",
    "Which cabin was built before 1973?",
    "Which bin is not collected on Friday?",
    "How many cabins have 4 beds?",
    "How old is the Hazel cabin?",
    "Is the blue bin collected on Monday?",
    "What is Hazel?",
  ]);

  it("gives the header and the row, and no direct answer, where no one column is asked for", async () => {
    for (const question of ["What is the Hazel cabin?", "What are the price and deposit of Hazel?"]) {
      const answer = await ask(question);
      expect([answer.answer, quotesOf(answer)]).toEqual([null, [line(CABIN_HEADER), line(CABIN_ROWS[7])]]);
    }
  });

  it("gives each row that is named", async () => {
    const answer = await ask("What is the deposit for Alder and Laurel?");
    expect(answer).toMatchObject({
      answer: null,
      claims: [{ text: "Cabin: Alder; Deposit: 200\nCabin: Laurel; Deposit: 340" }],
    });
  });

  it("counts copies once", async () => {
    expect((await ask("Who empties the blue bin?")).claims).toHaveLength(1);
  });
});

describe("a table with a header of two rows, or with sections", () => {
  const ask = storeOf({
    "fares.html":
      "<h1>Ferry</h1><table><tr><th rowspan=2>Route<th colspan=2>Single (£)<th colspan=2>Return<tr><th>Adult<th>Child<th>Adult<th>Child" +
      "<tr><td>Skerry<td>12<td>6<td>£20<td>£10</table>",
    "yard.html": "<table><caption>Mooring rates</caption><tr><th>Berth<th>Deposit<tr><td>Pontoon<td>75</table>",
    "Van.md": table(["Registration", "KX19 PLM"], ["Insurer", "Harbour Mutual"]),
    "seeds.html":
      "<h1>Seed sales</h1><table><tr><th>Variety<th>Supplier<th>Packet size<th>Packets<th>Reliability<th>Code<tr><td colspan=6>Roots" +
      "<tr><td>Boltardy<td>Kings<td>9 g<td>40<td>High<td>B12<tr><td>Gladiator<td><td>4 g<td>25<td>Low<td>G7</table>",
  });

  answers(ask, [
    ["How much is a child single to Skerry?", "6"],
    ["What does an adult return to Skerry cost?", "£20"],
    ["What is the mooring deposit for a pontoon?", "75"],
    ["What is the van's registration?", "KX19 PLM"],
    ["Who supplies Boltardy?", "Kings"],
    ["How big is the Gladiator packet?", "4 g"],
    ["How reliable is Boltardy?", "High"],
    ["Which variety has code G7?", "Gladiator"],
    ["What code does Boltardy carry?", "B12"],
  ]);

  leaves(ask, [
    "How much is a student single to Skerry?",
    "Who supplies Gladiator?",
    "How many packets did Boltardy lose?",
  ]);
});

it("gives no cell of a PDF's table whose last column has lost its header", () => {
  const text = table(["Basic", "Plus", ""], ["Data", "5 GB", "30 GB"]);
  const cellsIn = (structure) =>
    findCells(noteOf({ document: { key: "a", title: "a" }, text, structure }), readStructureQuestion("Plus data"));
  expect([cellsIn({}).length, cellsIn({ isPaged: true }).length]).toEqual([1, 0]);
});

describe("tables of other forms", () => {
  const ask = storeOf({
    "Ferries.org": "* Ferries\n|------+-----|\n| Route | Fare |\n|------+-----|\n| Skerry | 12 |\n| Holm | 9 |\n",
    "stoves.html":
      "<h1>Stoves</h1><table><tr><th>Stove</th><th>Output</th><th>Flue</th></tr><tr><td>Ember</td><td>5 kW</td><td></td></tr>" +
      "<tr><td>Cinder</td><td>8 kW</td><td>150 mm</td></tr></table>",
    "hall.html":
      "<table><tr><th>Room</th><th>Day</th><th>Hire</th></tr><tr><td rowspan=2>Annexe</td><td>Weekday</td><td>25</td></tr>" +
      "<tr><td>Weekend</td><td>40</td></tr></table>",
    "seeds.csv": 'crop,sown,supplier\nleek,March,"Hart, Dunn & Co"\nkale,"May\nor June",Tozer\nbeet,April,Kings\n',
    "parts.csv": `part,shelf\n${Array.from({ length: 900 }, (_, row) => `Bolt ${row + 1},S${row % 7}\n`).join("")}Épée,S9\n`,
    "Faults.md": table(
      ["Code", "Meaning", "How to solve"],
      ["F22", "Low pressure", "Open the taps"],
      ["F75", "No flow", "-"],
    ),
    "tides.tsv": "port\trange\nPorthwen\t5.1 m\nSaltcote\t3.2 m\n",
    "Plans.md": table(
      ["", "Basic", "Pro"],
      ["Price", "£5", "£9"],
      ["Storage", "10 GB", "1 TB"],
      ["Backups", "No", "Yes"],
    ),
    "Petrel.md": `# Petrel\n\n${table(["", ""], ["Length", "4.2 m"], ["Weight", "95 kg"], ["Sail number", "1187"])}`,
    "Rooms.md": table(
      ["Room", "Day", "Price"],
      ["Studio", "Weekday", "60"],
      ["Studio", "Weekend", "95"],
      ["Loft", "Weekend", "40"],
    ),
    "Options.md": table(
      ["Option", "Default", "Description"],
      ["`bodyTimeout`", "`300`", "How long to wait for a body"],
      ["**mode**", "`a\\|b`", "See [the guide](guide.md)"],
      ["[[Retry policy|retries]]", "*three*", "How often to try"],
      ["colour", "", "The colour of the output"],
      ["width", "~~80~~", "Columns"],
      ["height", "~~24~~ 40", "Lines"],
      ["~~depth~~", "~~8~~", "~~Bits~~"],
    ),
    "Releases.md": table(["Version", "Codename"], ["2.10.4", "Heron"], ["2.4.10", "Crake"]),
    "Courses.md": table(["Language", "Tutor"], ["C", "Dana"], ["C++", "Emil"], ["C#", "Farah"]),
    "Staff.md": table(
      ["Name", "Role", "Manager", "Reports to"],
      ["Ann Lee", "Welder", "Bo", "Cy"],
      ["Di Moss", "Rigger", "Ann Lee", "Ann Lee"],
      ["Ed Fry", "Cook", "Gus", "Cy"],
    ),
    "Hidden.md": `\`\`\`\n${table(["Kiln", "Heat"], ["Raku", "900"])}\`\`\`\n\n<!--\n${table(["Kiln", "Heat"], ["Salt", "1280"])}-->\n`,
  });

  answers(ask, [
    ["What is the fare to Holm?", "9"],
    ["What is the output of the Cinder stove?", "8 kW"],
    ["Who is the supplier of leeks?", "Hart, Dunn & Co"],
    ["When is beet sown?", "April"],
    ["Which shelf is bolt 871 on?", "S2"],
    ["Which shelf is the epee on?", "S9"],
    ["What does F22 mean?", "Low pressure"],
    ["How do I fix F22?", "Open the taps"],
    ["What is the range at Saltcote?", "3.2 m"],
    ["What is the storage of the Pro plan?", "1 TB"],
    ["How much is the Basic plan?", "£5"],
    ["Does Pro have backups?", "Yes"],
    ["How heavy is Petrel?", "95 kg"],
    ["What is Petrel's sail number?", "1187"],
    ["What is the weekend price of the studio?", "95"],
    ["What is the price of the studio?", null],
    ["What is the hire of the annexe?", null],
    ["What is the weekend hire of the annexe?", "40"],
    ["What is the default body timeout?", "300"],
    ["What does bodyTimeout do?", "How long to wait for a body"],
    ["What is the default value of mode?", "a|b"],
    ["What is the mode option?", "See the guide"],
    ["What is the default for retries?", "three"],
    ["What is the default height?", "40"],
    ["What is the codename of version 2.4.10?", "Crake"],
    ["Who is the tutor for C++?", "Emil"],
    ["Who is the tutor for C?", "Dana"],
    ["Who is Ann's manager?", "Bo"],
    ["Who does Ann report to?", "Cy"],
    ["Who reports to Ann Lee?", "Di Moss"],
    ["Who is the rigger?", "Di Moss"],
    ["Who is Ed Fry?", "Cook"],
  ]);

  leaves(ask, [
    "What is the flue of the Ember stove?",
    "How do I fix F75?",
    "What is the weekday price of the loft?",
    "What is the default colour?",
    "What is the default width?",
    "What is the default depth?",
    "What is the codename of version 2.4?",
    "Who is Gus's manager?",
    "Who reports to Ed Fry?",
    "Who does Ed Fry manage?",
    "What is the heat of the Raku kiln?",
    "What is the heat of the Salt kiln?",
  ]);

  it("quotes a CSV row of several lines as one", async () => {
    expect(quotesOf(await ask("Who is the supplier of kale?"))).toEqual([
      "| crop | sown | supplier |",
      "| kale | May or June | Tozer |",
    ]);
  });
});

describe("one row's name in two tables", () => {
  const rates = (price) => table(["Pitch", "Price"], ["Meadow", price]);
  const ask = storeOf({
    "Camping.md": `# Camping\n\n## Summer\n\n${rates("30")}\n## Winter\n\n${rates("18")}`,
    "North yard.md": table(["Berth", "Depth"], ["Quay", "3 m"]),
    "South yard.md": table(["Berth", "Depth"], ["Quay", "5 m"]),
    "2024-02-01 Moorings.md": table(["Mooring", "Fee"], ["Pontoon", "400"]),
    "2026-02-01 Moorings.md": table(["Mooring", "Fee"], ["Pontoon", "450"]),
  });

  answers(ask, [
    ["What is the winter price of the meadow pitch?", "18"],
    ["How deep is the quay in the south yard?", "5 m"],
  ]);
  leaves(ask, ["How deep is the quay?", "What was the fee for the pontoon?"]);

  it("shows both where they are sections of one note", async () => {
    const { answer, claims } = await ask("What is the price of the meadow pitch?");
    expect([answer, claims.map(({ citations }) => citations[1].headings.at(-1))]).toEqual([null, ["Summer", "Winter"]]);
  });

  it("takes the later note, and shows the earlier with its date", async () => {
    expect(await ask("What is the fee for the pontoon?")).toMatchObject({
      answer: "450",
      earlier: [{ quote: "| Pontoon | 400 |", date: "2024-02-01" }],
    });
  });
});

it("gives the header and the rows in words, from any offset in a table", () => {
  const { header, rows } = tableAt(CABINS, CABINS.indexOf("Laurel"));
  expect(CABINS.slice(header.start, header.end)).toBe(line(CABIN_HEADER));
  expect(rows[28].text).toBe("Cabin: Laurel; Beds: 5; Price per night: 145; Deposit: 340; Built: 1999");
  expect(CABINS.slice(rows[28].start, rows[28].end)).toBe(line(CABIN_ROWS[28]));
  expect(tableAt(CABINS, 0)).toBeUndefined();
});

describe("a list", () => {
  const items = (count, name) =>
    Array.from({ length: count }, (_, at) => `- ${name} number ${at + 1}, wrapped in paper`);
  const ask = storeOf({
    "Scones.md":
      "---\ningredients: [flour]\n---\n## Ingredients\n\n- 200 g flour\n- 50 g butter\n- 1 egg\n\n## Method\n\n1. Rub.\n2. Mix.\n3. Bake.\n",
    "Pie.md":
      "# Pie\n\n## Ingredients\n\n### Pastry\n\n- flour\n- lard\n\n### Filling\n\n- apples\n- ~~cloves~~\n- sugar\n",
    "Shelf.md":
      "# Shelf\n\nAn afternoon's work. You will need:\n\n- a plank\n  - oak is best\n- two brackets\n\nThen rest.\n",
    "Deploying the site.md": "1. Tag it.\n2. Run this:\n   ```\n   ship now\n   ```\n3. Watch the log.\n",
    "Router.md":
      "To reset the router, do the following:\n\n1. Unplug it.\n2. Wait.\n\nDo not use these cables:\n- red\n- grey\n",
    "Regatta.md": "# Regatta\n\n**Attendees**\n\n- Ann\n- Bo\n\n**Apologies**\n\n- Cy\n- Di\n",
    "Supper.md": "- Present\n\t- Ed\n\t- Flo\n- Menu\n\t- soup\n\t- bread\n",
    "Packing list.md": items(60, "cup").join("\n"),
    "Loft.md": `## Boxes\n\n${items(300, "box").join("\n")}`,
    "Training.md": "We value training because:\n\n- it pays\n- it is fun\n",
    "Council.md": "## Attendance\n\nMembers: Ann, Bo\nGuests: Cy\n",
    "Orgs.md": "There are two levels of org users:\n\n- admin\n- developer\n",
    "Officers.md": "## Communications officer\n\n- press\n- users\n",
    "Hooks.md": "# Hooks\n\n- [One](#one)\n- [Two](#two)\n\n```\nColours:\n- red\n- blue\n```\n",
  });

  it.each([
    ["What are the ingredients of scones?", ["## Ingredients\n\n- 200 g flour\n- 50 g butter\n- 1 egg"]],
    ["What do I need to make scones?", ["## Ingredients\n\n- 200 g flour\n- 50 g butter\n- 1 egg"]],
    ["How do I make scones?", ["## Method\n\n1. Rub.\n2. Mix.\n3. Bake."]],
    ["pie ingredients", ["## Ingredients\n\n### Pastry\n\n- flour\n- lard\n\n### Filling\n\n- apples", "- sugar"]],
    [
      "What do I need for the shelf?",
      ["An afternoon's work. You will need:\n\n- a plank\n  - oak is best\n- two brackets"],
    ],
    ["steps to deploy", ["1. Tag it.\n2. Run this:\n   ```\n   ship now\n   ```\n3. Watch the log."]],
    ["How do I reset the router?", ["To reset the router, do the following:\n\n1. Unplug it.\n2. Wait."]],
    ["Who attended the regatta?", ["**Attendees**\n\n- Ann\n- Bo"]],
    ["Who attended the supper?", ["- Present\n\t- Ed\n\t- Flo"]],
    ["Who attended the council?", ["## Attendance\n\nMembers: Ann, Bo\nGuests: Cy"]],
    ["packing list", [items(60, "cup").join("\n")]],
  ])("is given whole for %j", async (question, quotes) => {
    const answer = await ask(question);
    expect([quotesOf(answer), answer.answer, answer.notes]).toEqual([quotes, null, []]);
  });

  it("is put in words without what is struck out", async () => {
    expect((await ask("pie ingredients")).claims[0].text).toBe(
      "Ingredients: Pastry: flour; lard; Filling: apples; sugar",
    );
  });

  it("is cut between items where it is very long, and says so", async () => {
    const answer = await ask("What are the boxes in the loft?");
    const [quote] = quotesOf(answer);
    const shown = quote.match(/^- /gm).length;
    expect(quote).toMatch(/paper$/);
    expect(quote.length).toBeLessThanOrEqual(MAX_LIST_CHARACTERS + "## Boxes\n\n".length);
    expect(answer.notes).toEqual([expect.stringContaining(`goes on for ${300 - shown} more items`)]);
  });

  leaves(ask, [
    "How much butter is in the ingredients of scones?",
    "Is egg one of the ingredients of scones?",
    "What are the ingredients of cheese scones?",
    "What are the ingredients?",
    "What are scones?",
    "Who is the communications officer?",
    "Who are the org users?",
    "What are our values?",
    "Who attended?",
    "Which cables do I use for the router?",
    "How do I mount the router?",
    "What are the hooks?",
    "What are the colours of hooks?",
  ]);
});

describe("a property", () => {
  const ask = storeOf({
    "Ingrid Solberg.md":
      "---\nphone: 01632 960 111\nemail:\nlanguages: [Norwegian, English]\n---\n# Ingrid Solberg\n\n## Contact details\n\n" +
      "**Address:** 2 Quay Street\nEmergency fax: 01632 960 999\n\n## Her brother Lars\n\nEmail: lars@example.org\nURL: lars.example.org\nBirthday: 4 May\n",
    "Callum.md":
      "Knows Ingrid and Gwen. His phone number is on the fridge.\n\nPhone: 01632 960 222\nReports to: Helen\n",
    "Meeting with Gwen.md": "Phone: 01632 960 333\n",
    "Out of Control.md":
      '---\nisbn: 201483408\npages: 528\nyear: 1992\nauthor:\n  - "[[Kevin Kelly]]"\ngenre:\n  - "[[Futurism]]"\n  - Nonfiction\n---\n',
    "Crew.md": "- Maeve\n  phone:: 01632 960 444\n  role:: Bosun\n- Tomasz\n  role:: Cook\n- Priya [shoe size:: 38]\n",
    "Trades.md": "Name: Marsh\nPhone: 01632 960 555\n\nName: Yeo\nTown: Stow\n\nFenwick\nPhone: 01632 960 666\n",
    "House.md":
      "Wifi password: heron-42\nAlarm code: <!-- 1234 -->\nGate code: ~~1111~~ 2222\nPassport number: 5550123\n\n```\nSafe code: 9\n```\n",
    "Blackmoor.md": "type:: [[Bridge]]\nspan:: 14 m\n\n- Floods first.\n",
    "minutes/2024-06-07.md": "## Roles\n\n- Facilitator: Carol\n",
    "minutes/2024-07-05.md": "## Roles\n\n- Facilitator: Mark\n",
    "Talk.md": "Erik Huss: can we move the next meeting to a later hour\n\nBiggest risk: not spending the money\n",
    "Priya.md": "> [!clew] Reply\n> Town: Stow\n",
    "Dinghy.org": "* Dinghy\n:PROPERTIES:\n:BUILDER: Averill\n:END:\n",
    "a/Helen.md": "Phone: 01632 960 777\n",
    "b/Helen.md": "Phone: 01632 960 888\n",
    "Templates/Sailor.md": "---\nclub: Saltcote\n---\n# {{title}}\n\nJoined: {{date}}\n",
  });

  answers(ask, [
    ["What is Ingrid's phone number?", "01632 960 111"],
    ["ingrid solberg telephone", "01632 960 111"],
    ["What are Ingrid's languages?", "Norwegian, English"],
    ["Where does Ingrid live?", "2 Quay Street"],
    ["What is Lars's website address?", "lars.example.org"],
    ["When was Lars born?", "4 May"],
    ["Who does Callum report to?", "Helen"],
    ["Who is the author of Out of Control?", "Kevin Kelly"],
    ["Who wrote Out of Control?", "Kevin Kelly"],
    ["How many pages is Out of Control?", "528"],
    ["What year is Out of Control from?", "1992"],
    ["What genre is Out of Control?", "Futurism, Nonfiction"],
    ["What is Maeve's number?", "01632 960 444"],
    ["What is Tomasz's job?", "Cook"],
    ["What is Priya's shoe size?", "38"],
    ["What is Marsh's phone number?", "01632 960 555"],
    ["What is Fenwick's phone number?", "01632 960 666"],
    ["What is the wifi password?", "heron-42"],
    ["What is the gate code?", "2222"],
    ["What is the span of Blackmoor?", "14 m"],
    ["Who was the facilitator on 2024-06-07?", "Carol"],
    ["Who is the builder of the dinghy?", "Averill"],
  ]);

  leaves(ask, [
    "What is Ingrid's email?",
    "When is Ingrid's birthday?",
    "What is Ingrid's fax?",
    "Where is Ingrid's phone?",
    "What is Gwen's phone number?",
    "What is Tomasz's phone number?",
    "What is Yeo's phone number?",
    "What is Helen's phone number?",
    "What is his phone number?",
    "What is my passport number?",
    "Who reports to Callum?",
    "How many chapters is Out of Control?",
    "Who is the facilitator?",
    "What is Priya's town?",
    "Who is Erik Huss?",
    "What is the biggest risk?",
    "Who was the facilitator on 2024-07-06?",
    "What is the alarm code?",
    "What is the safe code?",
    "What is the sailor's club?",
  ]);

  it("quotes the key with its value, and nothing else", async () => {
    const answer = await ask("Who is the author of Out of Control?");
    expect([answer.claims[0].text, quotesOf(answer)]).toEqual([
      "author: Kevin Kelly",
      ['author:\n  - "[[Kevin Kelly]]"'],
    ]);
  });
});

it("reads any jumble of marks, and quotes only spans of it", { tags: "slow" }, () => {
  const marks = [
    "\n",
    "\n",
    "\r\n",
    "\n- ",
    "\n  ",
    "\n# ",
    "\n* ",
    "\n1. ",
    " | ",
    "|",
    "\n|---|---|\n",
    "---",
    ": ",
    "::",
  ];
  const pieces = [...marks, ",", '"', "~~", "```", "**", "[", "]", "(", ")", " ", "Hazel", "price", "steps", "7"];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 60, size: "max" }).map((some) => some.join(""));
  const questions = ["Hazel price", "how much is Hazel", "who has price 7", "Hazel steps", "what is the price"];

  fc.assert(
    fc.property(texts, fc.constantFrom("a.md", "a.org"), (text, key) => {
      const note = noteOf({ document: { key, title: "Hazel" }, text, structure: {} });
      for (const question of questions.map(readStructureQuestion))
        for (const { spans } of [findCells, findLists, findProperties].flatMap((find) => find(note, question)))
          for (const { start, end } of spans) expect(start >= 0 && start < end && end <= text.length).toBe(true);
    }),
    { numRuns: 1000 * TIMES },
  );
});

it("reads a spreadsheet's header from below its title", async () => {
  const clew = await open();
  const from = folderOf({
    "bins.csv": "Waste rota,,\n,,\nBin,Collected,Emptied by\nBlue,Friday,Redway\nGreen,Monday,Orrin\n",
  });
  expect(await clew.ask("Who empties the blue bin?", { from: `${from}/bins.csv` })).toMatchObject({ answer: "Redway" });
});
