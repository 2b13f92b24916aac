import { renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { splitQuotes } from "../../src/formats/mail/quoted-replies.ts";
import { folderOf, keysIn, keysOf, open, problemsOf } from "../support/fixtures.ts";
import { namesOf, pairsOf } from "../support/graphs.ts";
import { docxOf, pageOf, pdfOf } from "../support/made-files.ts";

const FIRST = `From: Dana Wu <dana@example.org>
To: ingrid@example.org
Subject: =?UTF-8?Q?Caf=C3=A9_lease?=
Date: Tue, 5 Mar 2024 10:00:00 +0000
Message-ID: <1@example.org>
Content-Type: multipart/mixed; boundary=b

--b

Shall we sign on Friday?
--b
Content-Type: application/pdf; name="../../lease.pdf"
Content-Transfer-Encoding: base64

${pdfOf([pageOf("The rent is ninety pounds.")]).toString("base64")}
--b--
`;

const REPLY = `From: "Solberg, Ingrid" <INGRID@example.org>
To: D. <dana@example.org>
Subject: Re: lease
Date: Wed, 3 Apr 2024 10:00:00 +0000
Message-ID: <2@example.org>
In-Reply-To: <1@example.org>
Content-Type: text/html

<p>Monday suits me.</p><div class="gmail_quote">On Tue, Dana wrote:<blockquote>Shall we sign on Friday?</blockquote></div>
`;

const mbox = (...messages) =>
  messages.map((message) => `From a@example.org Tue Mar  5 10:00:00 2024\n${message}\n`).join("");

describe.each([
  ["files", { "1.eml": FIRST.replaceAll("\n", "\r\n"), "2.eml": REPLY }],
  ["an mbox", { "in.mbox": mbox(FIRST, REPLY, REPLY) }],
  [
    "a Maildir",
    {
      "cur/1.host:2,S": FIRST,
      "tmp/3.host": "Half",
      ".Sent/new/2.host": REPLY,
      ".Drafts/cur/5.host": "Subject: Unsent\n\nFriday",
      "cur/6.host:2,DS": "Subject: Unsent too\n\nFriday",
      ".Trash/cur/4.host": "Subject: Gone\n\nFriday",
    },
  ],
])("mail in %s", (_, files) => {
  it("has threads, people by address and attachments, and no second copy of what a reply quotes", async () => {
    const clew = await open({ embedder: false });
    expect(await clew.add(folderOf(files))).toMatchObject({ documents: 3, failures: [] });

    expect(await namesOf(clew, "Person")).toEqual(["Dana Wu", "Ingrid Solberg"]);
    expect(await pairsOf(clew, "repliesTo")).toEqual(["Re: lease → Café lease"]);
    expect(await pairsOf(clew, "inThread")).toEqual(["Café lease → Café lease", "Re: lease → Café lease"]);
    expect(await pairsOf(clew, "attaches")).toEqual(["Café lease → lease.pdf"]);

    expect((await clew.search("Friday", { mode: "keyword" })).results).toMatchObject([
      { document: { title: "Café lease" } },
    ]);
    expect((await clew.search("rent", { until: "2024-03" })).results[0]).toMatchObject({ page: 1 });
    expect((await clew.ask("How many emails are there from dana@example.org?")).count).toBe(1);
    expect((await clew.ask("How many messages did Dana send in March 2024?")).count).toBe(1);
  });
});

it("keeps a Maildir's message as one document when it is marked as read", async () => {
  const [clew, folder] = [await open(), folderOf({ "new/2.host": REPLY, "cur/.keep": "" })];
  await clew.add(folder);
  renameSync(join(folder, "new/2.host"), join(folder, "cur/2.host:2,S"));
  expect(await clew.sync()).toMatchObject({ added: 0, removed: 0, embedded: 0 });
});

it("keeps all of a message that is no reply, and takes no folder of notes for a Maildir", async () => {
  const body = "From: London\nDate: 3 May\nTo: Leeds\n\nFrom Monday we meet at 10:30.";
  const clew = await open();
  await clew.add(
    folderOf({ "in.mbox": mbox(`Subject: Booking\n\n${body}`), "cur/a.md": "A note.", "new/b.md": "Another." }),
  );
  expect([(await clew.status()).documents, (await clew.show("Booking")).text]).toEqual([
    3,
    `Subject: Booking\n\n${body}`,
  ]);
});

it.each([
  ["Yes.\n\nOn 5 Mar 2024, Dana Wu\n<dana@example.org> wrote:\n> Sign?", "Yes."],
  ["> Sign?\nYes.\n> When?\nMonday.", "Yes. Monday."],
  ["Yes.\n\nFrom: Dana\nSent: Tuesday\nTo: Ingrid\n\nSign?", "Yes."],
  ["Ja.\n-----Ursprüngliche Nachricht-----\nSign?", "Ja."],
])("leaves the quote out of %j", (body, own) => {
  expect(splitQuotes(body, true).own.replace(/\s+/g, " ").trim()).toBe(own);
});

describe("a Word or an HTML file", () => {
  const run = (text) => `<w:r><w:t>${text}</w:t></w:r>`;

  it("keeps its headings, tables and links", async () => {
    const cell = (text) => `<w:tc><w:p>${run(text)}</w:p></w:tc>`;
    const clew = await open({ embedder: false });
    await clew.add(
      folderOf({
        "lease.docx": docxOf(
          `<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>${run("Lease")}</w:p>
           <w:p><w:del>${run("Ten")}</w:del><w:ins>${run("Nine")}</w:ins><w:fldSimple w:instr="x">${run("ty")}</w:fldSimple></w:p>
           <w:tbl><w:tr>${cell("Rent")}${cell("90")}</w:tr></w:tbl>`,
        ),
        "a.html": Buffer.from(
          '<meta charset="windows-1252"><title>Café</title><script>no()</script><p>See <a href="b.html#x">this</a>.',
          "latin1",
        ),
        "b.html": "<h1>Quay</h1>",
      }),
    );
    expect(await clew.show("lease.docx")).toMatchObject({
      document: { title: "Lease" },
      text: "# Lease\n\nNinety\n\n| Rent | 90 |",
    });
    expect((await clew.show("Café")).text).toBe("See this.");
    expect(await pairsOf(clew, "linksTo")).toEqual(["Café → Quay"]);
  });

  it.each([
    ["<p>A long account of the tides.</p><article>Nice.</article>", "A long account of the tides.\n\nNice."],
    ['<table><tr class="header"><th>Port<tr><td>10<sup>6</sup><td hidden>No</table>', "Port\n\n10^6"],
    [
      "<main><h2><button>Why?</button></h2><aside>The moon.</aside><div class=pager>Next</div></main>",
      "## Why?\n\nThe moon.",
    ],
    ["<pre><div>a</div><div>b</div></pre>", "```\na\nb\n```"],
  ])("reads %s", async (html, text) => {
    const clew = await open({ embedder: false });
    await clew.add(folderOf({ "a.html": html }));
    expect((await clew.show("a.html")).text.replace(/ +\n/g, "\n")).toBe(text);
  });

  it("costs only itself if it is damaged, unpacks past the limit or is nested without end", {
    tags: "slow",
  }, async () => {
    const clew = await open({ embedder: false });
    const report = await clew.add(
      folderOf({
        "bomb.docx": docxOf("", { "word/filler.xml": new Uint8Array(101e6) }),
        "cut.docx": docxOf(`<w:p>${run("Lease")}</w:p>`).subarray(0, 60),
        "deep.html": "<div>".repeat(100_000),
        "not.eml": "Just words.",
        "good.md": "A boat.",
      }),
    );
    expect(problemsOf(report)).toEqual([
      "bomb.docx too-large",
      "cut.docx damaged",
      "deep.html too-large",
      "not.eml damaged",
    ]);
    expect(await keysIn(clew)).toEqual(["good.md"]);
  });
});

describe("plain mail", () => {
  const PLAIN = `From: kim@example.org
Subject: Re: Gate

The arrow <!-- marks the gatepost --> and ~~twenty or so~~ came.

On Sun, 1 Mar 2026 at 18:00, Pat <pat@example.org> wrote:
> Bring %% the ladder %% too.
`;

  it("has no marks that hide its words, and its quotes can be searched as a kind", async () => {
    const clew = await open({ embedder: false });
    await clew.add(folderOf({ "a.eml": PLAIN }));
    const found = async (words, scope) => keysOf(await clew.search(words, { mode: "keyword", ...scope }));

    for (const word of ["gatepost", "twenty"]) expect(await found(word)).toEqual(["a.eml"]);
    expect(await found("ladder")).toEqual([expect.stringMatching(/^a\.eml./)]);
    expect(await found("gate", { kind: "quoted-mail" })).toEqual(await found("ladder"));
  });
});
