// @module-tag slow
import fc from "fast-check";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { beforeAll, describe, expect, it } from "vitest";
import { Extractor } from "../../src/core/ingest/extract/extractor.ts";
import { parseReply } from "../../src/core/ingest/extract/llm/reply.ts";
import { splitDocument } from "../../src/core/ingest/split/split-document.ts";
import { BUILT_IN } from "../../src/core/model/ontology/built-in.ts";
import { parseOntology } from "../../src/core/model/ontology/parse.ts";
import { parseDate } from "../../src/core/text/dates.ts";
import { periodOf, timeWordsOf } from "../../src/core/text/time/periods.ts";
import { parseValue } from "../../src/core/text/values/parse-value.ts";
import { parseMessage } from "../../src/features/kafka/messages.ts";
import { formOf } from "../../src/features/rdf/sparql/query.ts";
import { formatOf, readContent } from "../../src/formats/file-formats.ts";
import { convertDocument } from "../../src/formats/isolation/convert-document.ts";
import { BadFile } from "../../src/formats/problems.ts";
import { TIMES } from "../support/arbitraries.ts";
import { folderOf, open } from "../support/fixtures.ts";
import { notebookOf } from "../support/made-documents.ts";
import { PROJECT_NOTES } from "../support/rdf.ts";
import { sampleOf } from "../support/read-file.ts";
import { storedText, wordSample } from "../support/word-files.ts";

/** A longer run has a new seed. */
const runs = (count) => ({ numRuns: count * TIMES, seed: TIMES > 1 ? Date.now() : 1 });

const SAMPLES = {
  "a.md": [
    "---",
    "type: person",
    "aliases: [Di]",
    "date: 2024-03-05",
    "---",
    "# Dana",
    "See [[Boat#Sails|it]], [x](a%20b.md) and #a/b.",
    "",
    "- [ ] Buy rope 📅 2024-03-05 @dana (depends on Pay) ^id",
    "  key:: [[v]]",
    "",
    "| a | b |",
    "|-|-|",
    "| 1 | 2 |",
    "",
    "```js",
    "x",
    "```",
    "Dana works for Acme Ltd since March 2019.",
  ].join("\n"),
  "toml.md":
    '+++\ntitle = "T"\ndate = 2024-03-05\ntags = ["a"]\n+++\n<p hidden>x</p> 2<sup>1</sup> ![a](data:image/png;base64,QUJDQUJDQUJDQUJDQUJD)',
  "a.excalidraw.md": "# Excalidraw Data\n## Text Elements\nTide ^abcd1234\n%%\n## Drawing\n```json\n{}\n```\n%%",
  [`a ${"1a".repeat(16)}.md`]: `# A\n\nCreated: March 5, 2024\nSee: B (B%20${"2b".repeat(16)}.md)\n\n[C](C%20${"3c".repeat(16)}.csv)`,
  "a.textbundle/text.md": "# A\n#slow food# [[B/C]]",
  "a.canvas":
    '{"nodes": [{"id": "a", "type": "text", "text": "# [[B]]", "x": 1}, {"id": "g", "type": "group", "label": "G", "width": 9, "height": 9}], "edges": [{"fromNode": "a", "toNode": "g", "label": "in"}]}',
  "a.excalidraw":
    '{"elements": [{"id": "a", "type": "text", "text": "A", "frameId": "f"}, {"id": "f", "type": "frame"}, {"type": "arrow", "endBinding": {"elementId": "a"}}]}',
  "a.org":
    "#+title: Dues\n:PROPERTIES:\n:id: 1\n:END:\n* TODO [#A] Pay :home:\nSCHEDULED: <2024-03-05 Tue>\n[[file:b.org][B]]\n#+BEGIN_SRC js\nx\n#+END_SRC",
  "a.bib": [
    '@string{j = "Tides"}',
    '@article{a, title={Silt {in} \\"{O}l $x^2$}, author={Wu, Dana and {Acme Ltd}}, journal=j # " 2", year=2019, crossref={b}, file={:p.pdf:PDF}}',
    "@comment{x}",
    '@book{b, title="B"}',
  ].join("\n"),
  "a.html":
    '<title>T</title><main><h1 id="a">Tides</h1><p>See <a href="b.html#c">it</a>.<ul><li>One<pre>x</pre></ul><table><tr><th>a<td colspan="2">1</table></main>',
  "a.eml": [
    "From: =?utf-8?q?D=C3=A4na?= <d@example.org>",
    "To: a@example.org",
    "Date: Tue, 5 Mar 2024 10:00:00 +0000",
    "Subject: Re: Tides",
    'Content-Type: multipart/mixed; boundary="b"',
    "",
    "--b",
    "",
    "High.",
    "On Tue, A wrote:",
    "> Low?",
    "-- ",
    "D",
    "--b",
    'Content-Disposition: attachment; filename="n.md"',
    "",
    "# N",
    "--b--",
  ].join("\n"),
  "a.ttl":
    '@prefix : <http://example.org/> . :a a :Person ; <http://schema.org/name> "Di"@en ; :worksFor :b ; :urgency 3 ; :x ( 1 [ :y _:z ] ) . _:z :y _:z .',
  "a.jsonld":
    '{"@context": "https://schema.org", "@type": "Person", "name": "Di", "knows": [{"@id": "urn:b", "email": "b@example.org"}]}',
  "a.rtf": [
    String.raw`{\rtf1\ansicpg1252{\fonttbl{\f0\fcharset128 M;}{\f1 Symbol;}}{\colortbl;\red255\green255\blue255;}`,
    String.raw`{\*\listtable{\list{\listlevel\levelnfc4\levelstartat2{\leveltext\'02\'00.;}}\listid1}}`,
    String.raw`{\*\listoverridetable{\listoverride\listid1\ls1}}{\header H\par}\ls1\ilvl0 \'82\'a0\u8364?{\strike 4}{\f1\cf1 m}\par`,
    String.raw`\pard\chftn{\footnote N}{\field{\*\fldinst HYPERLINK "b.md"}{\fldrslt B}}{\mmath{\mf{\mnum 1}{\mden 2}}}\par`,
    String.raw`\trowd\clvmgf\cellx9\cellx99\intbl a\cell\itap2 b\nestcell{\*\nesttableprops\cellx5\nestrow}\cell\row}`,
  ].join("\n"),
  "a.csv": 'Rota,,\nRoom,Price,,,Key,Date\n,Day,Night,,Ann,45720\n"Loft, top",1,2\n\nExtra,Fee\nPiano,3\n',
  "a.ipynb": notebookOf("# Rain\nSee [the log](Log.md). <!-- a -->\n\n- One\n```\nx", [
    "print(1)",
    { output_type: "stream", text: "a\rb\n" },
    { output_type: "execute_result", data: { "text/html": "<table><tr><th>a<th>b<tr><td>1<td>2</table>" } },
  ]),
  "a.txt": "1. Scope\n\n   Acme signed CT-7 on 5 March 2024.\n\f\n2.1.  Terms\n=====\nIt costs $1,200.50.",
};

const AWKWARD = [
  "__proto__",
  "constructor",
  "\0",
  "\r",
  "\r\n",
  "\ufeff",
  "\u202e",
  "😀",
  "İ",
  "ß",
  "%",
  "%E0",
  "\\",
  "1e999",
  "-0",
  "9999999999999999999",
  "0000-00-00",
  "99999-12-31",
  "[[",
  "]]",
  "{",
  "}",
  "```",
  "---\n",
  "\n\n",
  "\t",
  '"',
  "'",
  "<!--",
  "&#0;",
  "*a",
  "&a",
];

/** The sample with stretches of it cut, moved, repeated or replaced. */
function mutated(sample) {
  const edit = fc.tuple(
    fc.nat(),
    fc.nat(12),
    fc.oneof(fc.constantFrom(...AWKWARD, ""), fc.string({ unit: "grapheme", maxLength: 3 }), fc.nat()),
    fc.constantFrom(1, 1, 1, 2, 300),
  );
  return fc.array(edit, { minLength: 1, maxLength: 6 }).map((edits) =>
    edits.reduce((text, [place, length, given, times]) => {
      const at = place % (text.length + 1);
      const piece = typeof given === "string" ? given : text.substr(given % (text.length + 1), length + 1);
      return text.slice(0, at) + piece.repeat(times) + text.slice(at + length);
    }, sample),
  );
}

function* spansIn(value) {
  if (typeof value !== "object" || value === null) return;
  if (typeof value.start === "number") yield value;
  for (const each of Object.values(value)) yield* spansIn(each);
}

async function isClear(work) {
  try {
    await work();
  } catch (error) {
    if (error.name !== "ClewError") throw error;
  }
}

describe("a damaged file", () => {
  const extractors = [...BUILT_IN].map(([name, text]) => new Extractor(parseOntology(text, name)));

  it.each(Object.keys(SAMPLES))("%s is read with true spans, or refused with a cause", (key) => {
    const holds = fc.asyncProperty(mutated(SAMPLES[key]), async (written) => {
      for await (const read of readContent(
        formatOf(key),
        { key, uri: `file:///${key}`, bytes: Buffer.from(written) },
        {},
      )) {
        // This is what a fault in a reader becomes.
        expect(read.failure?.code, read.failure?.message).not.toBe("unreadable");
        if (read.text === undefined) continue;

        // One with no readable unit is reported, and never stored or extracted.
        const { units } = splitDocument(read);
        if (units.length === 0) continue;

        const document = { ...read, id: "d", source: "s", itemKey: key, structure: read, units };
        const spans = [...spansIn([read, units, extractors.map((extractor) => extractor.extract(document))])];
        expect(spans.filter(({ start, end }) => !(start >= 0 && start <= end && end <= read.text.length))).toEqual([]);
      }
    });
    return fc.assert(holds, runs(60));
  });

  it("inside a Word file is read, or refused with a cause", () => {
    const parts = unzipSync(wordSample("agreement.docx"));
    const damaged = fc
      .constantFrom("word/document.xml", "word/numbering.xml", "word/styles.xml", "word/footnotes.xml")
      .chain((name) => mutated(strFromU8(parts[name])).map((xml) => ({ ...parts, [name]: strToU8(xml) })));

    const holds = fc.asyncProperty(damaged, async (files) => {
      const outcome = await storedText(zipSync(files, { level: 0 })).catch((error) => error);
      if (typeof outcome !== "string") expect(outcome).toBeInstanceOf(BadFile);
    });
    return fc.assert(holds, runs(60));
  });

  it.each([
    ["regatta.pptx", "powerPoint", /^ppt\/(?:presentation|slides\/|charts\/chart|notesSlides\/notes)/],
    ["regatta.odp", "odp", /content\.xml$/],
    ["lease.odt", "odt", /(?:content|styles)\.xml$/],
    ["coast.epub", "epub", /\.(?:opf|xhtml|ncx|css)$/],
  ])("inside %s is read, or refused with a cause", (key, format, names) => {
    const parts = unzipSync(sampleOf(key));
    const damaged = fc
      .constantFrom(...Object.keys(parts).filter((name) => names.test(name)))
      .chain((name) => mutated(strFromU8(parts[name])).map((text) => [name, text]));

    const holds = fc.asyncProperty(damaged, async ([name, text]) => {
      const bytes = zipSync({ ...parts, [name]: strToU8(text) }, { level: 0 });
      const outcome = await convertDocument({ format, key, uri: `file:///${key}`, bytes }).catch((error) => error);
      if (outcome.text === undefined) expect(outcome).toBeInstanceOf(BadFile);
    });
    return fc.assert(holds, runs(40));
  });

  it("that is a register or rows stops nothing, and leaves a store that is sound", async () => {
    const clew = await open({ embedder: false });
    const files = fc.record({
      "a.csv": mutated('Crew\nname;email;since\n"Wu; Dana";dana@example.org;05/03/2024\nOda;;2024\n'),
      "b.jsonl": mutated(
        '{"id": 1, "title": "T", "text": "See [[U]].", "date": "2024", "readers": ["a"], "aliases": "x"}\n',
      ),
      "c.mbox": mutated(`From a Tue Mar  5 10:00:00 2024\n${SAMPLES["a.eml"]}`),
      "e.enex": mutated(
        "<en-export><note><title>T</title><created>20240105T101500Z</created><tag>a</tag><content><![CDATA[<en-note><div><en-todo/>Buy</div><en-crypt>x</en-crypt></en-note>]]></content><resource><data>QUJD</data><mime>text/plain</mime></resource></note></en-export>",
      ),
      "d.md": mutated(SAMPLES["a.md"]),
    });
    const holds = fc.asyncProperty(files, async (written) => {
      const folder = folderOf(written);
      const reports = [await clew.add(folder), await clew.add(`${folder}/a.csv`, { records: "Person" })];
      expect(reports.flatMap(({ failures }) => failures).filter(({ code }) => code === "unreadable")).toEqual([]);
      await clew.graph.export("turtle");
      for (const source of [`${folder}/a.csv`, folder]) await clew.remove(source);
    });
    await fc.assert(holds, runs(8));
    expect((await clew.status()).documents).toBe(0);
  });
});

it.each([
  [
    "an ontology",
    [
      "name: o",
      "extends: business",
      "entities:",
      "  Ship: { identity: [[name, imo]], identifiers: { imo: 'I\\d+' }, attributes: { size: [a, 1] }, known: [[A, B]] }",
      "relations:",
      "  owns: { from: Company, to: [Ship], phrases: ['{from} (owns|has) {to}'] }",
      "tags: { '#a/*': owns }",
    ].join("\n"),
    (text) => parseOntology(text, "o.yaml"),
  ],
  ["a query", "PREFIX a: <urn:a#> # c\nSELECT * { ?s a:b 'x' }", formOf],
  [
    "a message",
    '{"type": "answer", "answerId": "a", "question": "q", "at": "2024-03-05T10:00:00Z"}',
    (text) => parseMessage(null, Buffer.from(text)),
  ],
  ["a reply", '```json\n{"entities": [{"name": "A", "type": "B"}], "relations": [{"source": "A"}]}', parseReply],
  [
    "a date",
    "from 5 March 2024 to 2025-01-02T10:00+01:00, Q3 2024",
    (text) => [parseDate(text), timeWordsOf(text), periodOf(text.slice(5, 17))],
  ],
  ["a value", "(€1.234,50)", (text) => ["number", "date", "boolean"].map((kind) => parseValue(text, { kind }))],
])("takes or clearly refuses %s that is damaged", (_, sample, parse) =>
  fc.assert(
    fc.asyncProperty(mutated(sample), (text) => isClear(() => parse(text))),
    runs(60),
  ),
);

describe("a damaged question", () => {
  let clew;
  beforeAll(async () => {
    clew = await open();
    await clew.add(folderOf(PROJECT_NOTES));
  });

  it.each([
    "How many open tasks with urgency over 3 use PostgreSQL, by status, since last March?",
    'How is "Apollo" connected to Keys, and what did I learn in the last 3 days?',
  ])("is answered or clearly refused: %s", (sample) =>
    fc.assert(
      fc.asyncProperty(mutated(sample), (text) => isClear(() => clew.ask(text, { after: [sample] }))),
      runs(25),
    ),
  );
});
