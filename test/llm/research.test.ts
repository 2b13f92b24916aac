import { describe, expect, it } from "vitest";
import { parseAccountRequest } from "../../src/core/answer/account/account-request.ts";
import { CONTROLS } from "../../src/core/answer/compose/second-opinion.ts";
import { tokenCount } from "../../src/core/text/token-count.ts";
import { outcome } from "../support/everything.ts";
import { cli, folderOf, NO_MODELS, open } from "../support/fixtures.ts";
import { claimOf, streamingLlm } from "../support/scripted-llm.ts";
import { eventsOf, served } from "../support/serving.ts";

async function withLlm(files, replyTo, options = {}) {
  const { llm, requests } = await streamingLlm(replyTo);
  const clew = await open({ llm, ...options });
  await clew.add(folderOf(files));
  return Object.assign(clew, { llm, inputs: () => requests.map(({ messages }) => JSON.parse(messages[1].content)) });
}

const quoting = (sentence) => claimOf(sentence, sentence);
const textsOf = ({ claims }) => claims.map(({ text }) => text);
const filler = (label, sentences) =>
  Array.from({ length: sentences }, (_, at) => `Remark ${at} on ${label} was of no great weight.`).join(" ");
const LOGS = Object.fromEntries(
  Array.from({ length: 40 }, (_, at) => [
    `log ${at}.md`,
    `The winch was greased on trip ${at}. ${filler(`trip ${at}`, 8)}`,
  ]),
);

describe("the first request", () => {
  it("has 24 passages, and so does `context`", async () => {
    const clew = await withLlm(LOGS, () => ({ claims: [] }));
    await clew.ask("Who greased the winch?");

    expect(clew.inputs()[0].sources).toHaveLength(24);
    expect((await clew.context("Who greased the winch?")).citations).toHaveLength(24);
  });

  it("merges neighbours, drops copies, and gives each source's title, headings and date", async () => {
    const section = `The winch jammed. ${filler("the drum", 16)}\n\n${filler("the pawl", 16)} Tove freed it.`;
    const copied = `The winch is a two-speed model. ${filler("gears", 8)}`;
    const files = {
      "Refit.md": `---\ndate: 2024-03-05\n---\n## Deck\n\n${section}`,
      "Manual.md": copied,
      "Pasted.md": copied,
    };
    const clew = await withLlm(files, () => ({ claims: [] }));
    await clew.ask("Why has the winch jammed?");

    expect((await clew.search("remark")).results.filter(({ document }) => document.key === "Refit.md")).toHaveLength(2);
    expect(clew.inputs()[0].sources).toEqual([
      { source: 1, title: "Refit › Deck", date: "2024-03-05", text: expect.stringContaining(section) },
      { source: 2, title: expect.any(String), text: copied },
    ]);
    const { text, citations } = await clew.context("Why has the winch jammed?");
    expect(text).toMatch(/^\[1\] Refit › Deck \(Refit.md, line \d, dated 2024-03-05\)/);
    expect(citations).toHaveLength(2);
  });

  it.each([
    ["states its size", "request (5000 tokens) exceeds the available context size (2048 tokens)"],
    ["does not", "The prompt is too long."],
  ])("is sent again with less to a server with a small context that %s", async (_, message) => {
    const clew = await withLlm(LOGS, ({ sources }, response, { messages }) => {
      if (tokenCount(messages.map(({ content }) => content).join("")) <= 2048)
        return { claims: [quoting(sources[0].text.split(/(?<=\.) /)[0])] };
      response.writeHead(400).end(JSON.stringify({ error: { message } }));
    });

    expect((await clew.ask("Who greased the winch?")).telemetry.llm.kept).toBe(1);
    const requests = clew.inputs().length;
    expect(requests).toBeGreaterThan(1);
    await clew.ask("Why was the winch greased?");
    expect(clew.inputs()).toHaveLength(requests + 1);
  });
});

it("asks once more, with half the sources, if the reply to a long request breaks off", async () => {
  const clew = await withLlm(LOGS, ({ sources }) =>
    sources.length > 12
      ? '{"claims":[{"quotes":[{"source":1,"quote":"The winch"}],"te'
      : { claims: [quoting(sources[0].text.split(/(?<=\.) /)[0])] },
  );
  expect((await clew.ask("Who greased the winch?")).telemetry.llm.kept).toBe(1);
  expect(clew.inputs()).toHaveLength(2);
});

describe("looking again", () => {
  const [LEFT, SHOP] = ["The mainsail was left with the usual loft.", "Canvas work goes to Porthwen."];
  const FILES = { ...LOGS, "Boat.md": LEFT, "Suppliers.md": SHOP };
  const QUESTION = "Where is the mainsail?";
  const searching = ({ sources }) =>
    sources.some(({ text }) => text === SHOP)
      ? { missing: [], claims: [quoting(SHOP)] }
      : { missing: [{ search: "canvas work", read: 0 }], claims: [quoting(LEFT)] };
  const STEP = { action: "search", subject: "canvas work", found: 1 };

  it("searches for what is missing, tells of the step, and shows no claim of the earlier round", async () => {
    const clew = await withLlm(FILES, searching);
    for (const cacheHit of [false, true]) {
      const told = [];
      const answer = await clew.ask(QUESTION, {
        onStep: (step) => told.push(step),
        onClaim: ({ text }) => told.push(text),
      });

      expect(told).toEqual([STEP, SHOP]);
      expect(answer).toMatchObject({ steps: [STEP], claims: [{ text: SHOP }], telemetry: { cacheHit } });
    }
  });

  it("reads the rest of a section, and no other", async () => {
    const parts = [..."abcdefgh"].map((label) => filler(label, 18)).join("\n\n");
    const manual = `## Rig\n\nStepping the mast is simple.\n\n${parts}\n\nUse the crane.\n\n## Hull\n\n${parts} Tar it.`;
    const clew = await withLlm({ "Manual.md": manual }, ({ tried }) =>
      tried ? { claims: [quoting("Use the crane.")] } : { missing: [{ search: "", read: 1 }], claims: [] },
    );

    const answer = await clew.ask("How is the mast stepped?");
    expect(answer.steps).toMatchObject([{ action: "read", subject: "Manual › Rig" }]);
    expect(clew.inputs().map((input) => input.sources[0].text.includes(`${parts}\n\nUse the crane.`))).toEqual([
      false,
      true,
    ]);
    const [before, after] = clew.inputs().map(({ sources }) => sources.filter(({ title }) => /Hull/.test(title)));
    expect(after.filter(({ text }) => !before.some((source) => source.text.includes(text)))).toEqual([]);
    expect(textsOf(answer)).toEqual(["Use the crane."]);
  });

  it("stops a model that never has enough", async () => {
    const clew = await withLlm(FILES, ({ sources }) => ({
      missing: Object.keys(LOGS)
        .map((name) => name.replace(".md", ""))
        .filter((name) => !sources.some(({ title }) => title === name))
        .map((search) => ({ search, read: 99 })),
    }));

    expect((await clew.ask(QUESTION)).steps).toHaveLength(6);
    expect(clew.inputs()).toHaveLength(3);
  });

  it("finds for a caller what it would in a store of only their documents", async () => {
    const denied = { "Secret.md": "---\nreaders: [bob]\n---\nCanvas work on the mainsail goes to Mallory." };
    const seen = [];
    for (const files of [FILES, { ...FILES, ...denied }]) {
      const clew = await withLlm(files, searching);
      const { steps, claims } = await outcome(clew.as("alice").ask(QUESTION));
      await clew.as("alice").ask("Write up the history of the mainsail");
      seen.push([steps, textsOf({ claims }), clew.inputs()]);
    }
    expect(seen[1]).toEqual(seen[0]);
    expect(seen[0][0]).toEqual([STEP]);
  });

  it("shows the steps in a stream of events, and on the command line", { tags: "slow" }, async () => {
    const clew = await withLlm(FILES, searching);
    const { owner } = await served(clew);
    const response = await owner.send("/api/ask", {
      method: "POST",
      headers: { accept: "text/event-stream" },
      body: JSON.stringify({ question: QUESTION }),
    });
    expect(await eventsOf(response)).toContainEqual(["step", STEP]);

    const env = { ...NO_MODELS, CLEW_LLM_URL: clew.llm.url, CLEW_LLM_MODEL: "scripted" };
    const { stdout, stderr } = await cli(["ask", QUESTION, "--markdown", "--store", clew.location], { env });
    expect(stderr).toContain('· Searched for "canvas work": 1 more passage.');
    expect(stdout).toMatch(/^# Where is the mainsail\?\n\nCanvas work goes to Porthwen.\n\n> Canvas work/);
  });
});

describe("longer work", () => {
  const [LEAKED, PATCHED, BUILT] = ["The roof leaked.", "The roof was patched.", "The roof was built in 1998."];
  const FILES = {
    "2024-01-10.md": LEAKED,
    "2024-06-02.md": `${PATCHED} ${BUILT}`,
    "Slate.md": "Slate lasts a century.",
    "Felt.md": "Felt lasts a decade.",
  };

  it.each([
    ["Write up the history of the roof.", "history", ["the roof"]],
    ["Could you give me a timeline of Project Tern?", "history", ["Project Tern"]],
    ["How did the fee change over time?", "history", ["the fee"]],
    ["compare slate, felt and tin", "comparison", ["slate", "felt", "tin"]],
    ["Compare salt and pepper with mustard", "comparison", ["salt and pepper", "mustard"]],
    ["How does slate compare to felt?", "comparison", ["slate", "felt"]],
    ["Write a report on damp", "report", ["damp"]],
    ["Who wrote the history of the club?"],
    ["How do I compare two branches?"],
    ["compare"],
  ])("reads %j", (question, kind, subjects) => {
    expect(parseAccountRequest(question)).toEqual(kind && { kind, subjects });
  });

  it("puts a history in order of time, with a quote for each sentence, and gives it as Markdown", async () => {
    const invented = quoting("The roof blew away.");
    const clew = await withLlm(FILES, () => ({ claims: [...[PATCHED, LEAKED, BUILT].map(quoting), invented] }));
    const told = [];
    const question = "Write up the history of the roof";
    const answer = await clew.ask(question, { markdown: true, onClaim: ({ text }) => told.push(text) });

    expect([answer.shape, textsOf(answer), told]).toEqual(["synthesis", [BUILT, LEAKED, PATCHED], textsOf(answer)]);
    expect(answer.claims[1].citations).toMatchObject([{ quote: LEAKED, date: "2024-01-10" }]);
    expect(answer.markdown).toContain(`# ${question}\n\n${BUILT}\n\n> ${BUILT}\n>\n> — 2024-06-02`);
  });

  it("sends each side of a comparison, and writes no account of what the documents lack", async () => {
    const sides = [FILES["Slate.md"], FILES["Felt.md"]];
    const clew = await withLlm(FILES, () => ({ claims: sides.map(quoting) }));

    expect(await clew.ask("Compare slate and felt")).toMatchObject({
      shape: "synthesis",
      claims: sides.map((text) => ({ text })),
    });
    expect((await clew.ask("Write up the history of the gazebo")).shape).toBe("unit");
  });
});

describe("a weak model", () => {
  const [REPAIRED, SOLD] = ["Ingrid Solberg repaired the mainsail.", "The mainsail was sold at the spring fair."];
  const FILES = { "Repairs.md": REPAIRED, "Sales.md": SOLD };
  const ABSENT = "Who bought the mainsail?";

  /** A judge that is sure only of who repaired the sail, and gives any other pair `otherwise`. */
  const judging = (otherwise) => ({
    judge: {
      model: "scripted",
      judge: async (pairs) =>
        pairs.map(({ question, passage }) => (/repaired/.test(question) && /repaired/.test(passage) ? 5 : otherwise)),
    },
  });
  const replying =
    (claims, verdictOn) =>
    ({ items }) =>
      items ? { verdicts: items.map((each) => ({ item: each.item, answers: verdictOn(each) })) } : { claims };
  const agreeable = () => true;
  const capable = ({ question }) => CONTROLS.find((control) => control.question === question)?.answers ?? true;

  it.each([
    ["writes nothing", []],
    ["answers from another quote", [quoting(SOLD)]],
  ])("leaves what the judge confirmed, if it %s", async (_, claims) => {
    const clew = await withLlm(FILES, replying(claims, agreeable), judging(-1));
    const answer = await clew.ask("Who repaired the mainsail?");
    expect([answer.status, textsOf(answer)]).toEqual(["answered", [REPAIRED]]);
  });

  it.each([
    ["fails the control questions", agreeable, -1, "refused"],
    ["doubts its own answer", (item) => item.question !== ABSENT && capable(item), -1, "refused"],
    ["is firmly contradicted by the judge", capable, -9, "refused"],
    ["passes them, and the judge is only unsure", capable, -1, "answered"],
  ])("has its say only as far as it is trusted, where it %s", async (_, verdictOn, score, status) => {
    const clew = await withLlm(FILES, replying([quoting(SOLD)], verdictOn), judging(score));
    const told = [];
    const answer = await clew.ask(ABSENT, { onClaim: (claim) => told.push(claim) });

    expect([answer.status, answer.leads.length > 0, told]).toEqual([status, status === "refused", answer.claims]);
  });
});

it("keeps an earlier round's checked claim when a later round has none", async () => {
  const files = { "Mast.md": "Ingrid repaired the mast.", "Yard.md": "The chandlery sells shackles." };
  const first = { missing: [{ search: "chandlery shackles" }], claims: [quoting("Ingrid repaired the mast.")] };
  let round = 0;
  const clew = await withLlm({ ...LOGS, ...files }, () => (round++ === 0 ? first : { claims: [] }));

  const answer = await clew.ask("Who mended the mast and the winch?");
  expect(round).toBeGreaterThan(1);
  expect(textsOf(answer)).toContain("Ingrid repaired the mast.");
});

describe("a model that rambles", () => {
  const [JAMMED, FREED] = ["The winch jammed in May.", "Tove freed the winch."];
  const FILES = { "Winch.md": `${JAMMED} ${FREED}` };

  it("is not read past a claim that it repeats", async () => {
    const clew = await withLlm(FILES, () => ({ claims: [JAMMED, JAMMED, FREED].map(quoting) }));
    expect(textsOf(await clew.ask("What happened to the winch?"))).toEqual([JAMMED]);
  });

  it("is asked again as soon as it wants more and invents a quote", async () => {
    const replies = [
      { missing: [{ search: "pawl", read: 0 }], claims: ["The winch sank.", JAMMED].map(quoting) },
      { claims: [quoting(FREED)] },
    ];
    const clew = await withLlm(FILES, () => replies.shift());
    expect(textsOf(await clew.ask("What happened to the winch?"))).toEqual([FREED]);
  });
});
