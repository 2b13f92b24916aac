import { beforeAll, describe, expect, it } from "vitest";
import { folderOf, keysIn, open, problemsOf, reasonsOf } from "../support/fixtures.ts";
import { pairsOf } from "../support/graphs.ts";

const FILES = {
  "web/tides.ts":
    "/** Reads é gauge. */\nexport class Gauge {\n  /** In metres. */\n  level(at: Date): number {\n    return 1;\n  }\n}\n",
  "web/index.js":
    'import { Gauge } from "./tides.js";\nconst pad = require("left-pad");\n\n' +
    '// Draws.\nexport const drawChart = (gauge = new Gauge()) => {\n  return pad("Gauge");\n};\n',
  "tides/__init__.py": "",
  "tides/moon.py":
    'class Moon:\n    @staticmethod\n    def phase_of(day: int) -> float:\n        """From 0 to 1."""\n        return 0\n',
  "tides/main.py": "import json\nfrom .moon import Moon\n\nprint(Moon.phase_of(1))\n",
  "go/buoy.go":
    'package buoy\n\nimport "net/http"\n\ntype Buoy struct{}\n\n// Ping checks in.\nfunc (b *Buoy) Ping(c *http.Client) error {\n\treturn nil\n}\n',
  "crate/src/lib.rs": "mod weir;\nuse serde::Serialize;\n",
  "crate/src/weir.rs":
    "pub struct Weir<T>(T);\n\nimpl<T> Weir<T> {\n    /// Lets water by.\n    #[inline]\n    pub fn spill(&self) -> u8 {\n        0\n    }\n}\n",
  "java/org/port/Lock.java":
    "package org.port;\n\npublic class Lock {\n  /** Fills it. */\n  public void fill(int metres) {\n  }\n}\n",
  "java/org/app/Main.java":
    "package org.app;\nimport org.port.Lock;\nimport java.util.List;\nclass Main { void run(Lock lock) { lock.fill(2); } }\n",
};

describe("code", () => {
  let clew;
  beforeAll(async () => {
    clew = await open();
    expect((await clew.add(folderOf({ ...FILES, "README.md": "About tides." }))).failures).toEqual([]);
  });

  it.each([
    ["Gauge.level", "method", "level(at: Date): number", "/** In metres. */"],
    ["Gauge", "class", "export class Gauge", "/** Reads é gauge. */"],
    ["drawchart", "function", "export const drawChart = (gauge = new Gauge()) =>", "// Draws."],
    ["phase_of", "method", "def phase_of(day: int) -> float:", '"""From 0 to 1."""'],
    ["Buoy.Ping", "method", "func (b *Buoy) Ping(c *http.Client) error", "// Ping checks in."],
    ["Weir::spill", "method", "pub fn spill(&self) -> u8", "/// Lets water by."],
    ["fill", "method", "public void fill(int metres)", "/** Fills it. */"],
  ])("gives the definition of %s", async (name, kind, quote, doc) => {
    expect((await clew.code(name)).definitions).toMatchObject([{ kind, quote, doc: { quote: doc } }]);
  });

  it("gives usages, and none in a string", async () => {
    expect((await clew.code("Gauge")).usages.map(({ document, line }) => `${document.key}:${line}`)).toEqual([
      "web/index.js:1",
      "web/index.js:5",
    ]);
    expect(await clew.ask("Where is phase_of defined?")).toMatchObject({ answer: "tides/moon.py" });
    expect((await clew.search("phase_of")).results[0].document.key).toBe("tides/moon.py");
  });

  it("resolves imports to files, and the rest to packages", async () => {
    expect(await pairsOf(clew, "imports")).toEqual([
      "crate/src/lib.rs → crate/src/weir.rs",
      "crate/src/lib.rs → serde",
      "go/buoy.go → net/http",
      "java/org/app/Main.java → java.util",
      "java/org/app/Main.java → java/org/port/Lock.java",
      "tides/main.py → json",
      "tides/main.py → tides/moon.py",
      "web/index.js → left-pad",
      "web/index.js → web/tides.ts",
    ]);
  });

  it("is searchable and not embedded", async () => {
    const { units, embedded, wordsOnly } = await clew.status();
    expect([embedded, wordsOnly]).toEqual([1, units - 1]);
    expect((await clew.search("lets water by")).results[0]).toMatchObject({ headings: ["Weir", "spill"], line: 4 });
    expect(clew.notices).toEqual([]);
  });
});

it("lists a file that does not parse, and keeps its words", async () => {
  const clew = await open();
  const report = await clew.add(
    folderOf({ "bad.py": "def good():\n    pass\n\ndef (((harbour", "lib.min.js": "var a=1" }),
  );
  expect([problemsOf(report), reasonsOf(report)]).toEqual([["bad.py bad-code"], { "minified or generated code": 1 }]);
  expect((await clew.search("harbour")).results).toHaveLength(1);
  expect((await clew.code("good")).definitions).toHaveLength(1);
});

it.each([
  [{ "a.ts": 'import "../b";', "b.ts": "let b;" }, []],
  [{ "__init__.py": "import logging", "logging.py": "a = 1" }, ["__init__.py → logging"]],
  [
    { "backend/app/a.py": "from app.db import f", "backend/app/db.py": "f = 1", "backend/app/__init__.py": "a = 1" },
    ["backend/app/a.py → backend/app/db.py"],
  ],
  [
    {
      "src/lib.rs": "fn f() {}",
      "src/a.rs": "use crate::{b::B, c};",
      "src/b.rs": "struct B;",
      "src/c.rs": "struct C;",
    },
    ["src/a.rs → src/b.rs", "src/a.rs → src/c.rs"],
  ],
])("reads the imports of %j", async (files, pairs) => {
  const clew = await open();
  await clew.add(folderOf(files));
  expect(await pairsOf(clew, "imports")).toEqual(pairs);
});

it("takes no everyday word of a question for a symbol", async () => {
  const clew = await open();
  await clew.add(
    folderOf({
      "a.py": "def open():\n    pass\nclass Shelf:\n    pass",
      "todo.md": "- [ ] Oil it\n\nA shelf holds the oars.",
    }),
  );
  expect((await clew.ask("open tasks")).count).toBe(1);
  expect((await clew.ask("What is a shelf?")).shape).toBe("unit");
  expect((await clew.ask("Which file defines Shelf?")).rows).toMatchObject([{ entity: { name: "a.py" } }]);
});

it("masks a password only where it is one, and makes no entity of what is local", async () => {
  const clew = await open();
  await clew.add(
    folderOf({ "pg.ts": 'export const postgres = "pg://me:postgres@db";\nrun(() => { function inner() {} });' }),
  );
  expect((await clew.code("postgres")).definitions[0].quote).toBe('export const postgres = "pg://me:••••••••@db";');
  expect(await pairsOf(clew, "defines")).toEqual(["pg.ts → postgres"]);
});

it("stores no token and no file of secrets", async () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const folder = folderOf({
    ".env": "KEY=swordfish",
    "prod.env": "KEY=swordfish",
    "app.py": `TOKEN = "${token}"\ndb_password = "swordfish99"\n`,
    "note.md": `---\ntitle: ${token}\n---\nUse ${token} to log in.`,
  });
  const clew = await open({ cwd: folder });
  await clew.add(".");
  expect(problemsOf(await clew.add(".env"))).toEqual([".env secret"]);
  expect(await keysIn(clew)).toEqual(["app.py", "note.md"]);

  const all = JSON.stringify([await clew.show("app.py"), await clew.show("note.md"), await clew.graph.export("json")]);
  expect(all).not.toMatch(/a1b2|swordfish/i);
  expect((await clew.ask("What do I use to log in?")).changed).toEqual([]);
});
