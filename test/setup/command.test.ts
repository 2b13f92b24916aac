// @module-tag slow
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { parse as parseToml } from "smol-toml";
import { describe, expect, it } from "vitest";
import { ASSISTANT_NAMES } from "../../src/features/setup/index.ts";
import { CLI, cli, folderOf, NO_MODELS, open, places } from "../support/fixtures.ts";
import { eventOf } from "../support/scripted-llm.ts";
import { served } from "../support/serving.ts";

const read = (path) => readFileSync(path, "utf8");

/** A server with a list of models and one scripted reply. With `key`, it refuses any other. */
async function provider({ models = ["small", "large", "nomic-embed-text"], key = undefined } = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    requests.push({ url, headers, body: Buffer.concat(await request.toArray()).toString() });

    if (key && headers.authorization !== `Bearer ${key}` && headers["x-api-key"] !== key)
      response.writeHead(401).end(JSON.stringify({ error: { message: `Bad key ${headers.authorization}` } }));
    else if (url.startsWith("/v1/models")) response.end(JSON.stringify({ data: models.map((id) => ({ id })) }));
    else
      response
        .writeHead(200, { "content-type": "text/event-stream" })
        .end(`${eventOf('{"ready": true}')}data: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  places.later(() => server.close().closeAllConnections());
  return { requests, server, url: `http://127.0.0.1:${server.address().port}/v1` };
}

/** A home folder of its own, in which no variable points an assistant's file elsewhere. */
function home(files = {}) {
  const cwd = folderOf(files);
  const moved = ["XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME"];
  const env = {
    ...NO_MODELS,
    HOME: cwd,
    XDG_DATA_HOME: cwd,
    SHELL: "/bin/zsh",
    ...Object.fromEntries(moved.map((name) => [name, ""])),
  };
  return { cwd, env, clew: (args, more = {}) => cli(args, { cwd, env: { ...env, ...more } }) };
}

describe("setting up an LLM", () => {
  it("lists the models, shows what will be sent, and writes only with --yes and never the key", async () => {
    const { url, requests } = await provider({ key: "sk-secret" });
    const { cwd, clew } = home();
    const setup = (...args) => clew(["setup", "--url", url, ...args], { CLEW_LLM_KEY: "sk-secret" });
    await clew(["init"]);
    const before = read(join(cwd, "clew.yaml"));

    expect(JSON.parse((await setup("--json")).stdout).llm.models).toEqual(["large", "small"]);
    expect(await setup("--model", "small")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("What will be sent"),
    });
    expect(read(join(cwd, "clew.yaml"))).toBe(before);

    const { code, stdout } = await setup("--model", "small", "--yes");
    expect([code, stdout.includes("sk-secret")]).toEqual([0, false]);
    expect(stdout).toMatch(/^Sending the key in CLEW_LLM_KEY to 127\.0\.0\.1:\d+\./);
    expect(stdout).toMatch(/~\/\.zshrc.*export CLEW_LLM_KEY=/s);
    expect(read(join(cwd, "clew.yaml"))).toBe(before.replace("\nllm:\n", `\nllm:\n  url: ${url}\n  model: small\n`));
    expect(requests.map((request) => request.url)).toEqual([
      "/v1/models",
      "/v1/chat/completions",
      "/v1/chat/completions",
    ]);
  });

  it("writes the store's own file and not the nearest, and says what overrides it", async () => {
    const { url, requests } = await provider({ models: ["only"], key: "k" });
    const { cwd, clew } = home({ "clew.yaml": "store: other\n" });
    const store = folderOf();

    const env = { CLEW_LLM_KEY: "k", CLEW_LLM_MODEL: "another" };
    const { stdout } = await clew(["setup", "--store", store, "--provider", "anthropic", "--url", url, "--yes"], env);
    expect(stdout).toContain("CLEW_LLM_MODEL is set");
    expect(requests[0]).toMatchObject({ url: "/v1/models?limit=1000", headers: { "x-api-key": "k" } });
    expect(read(join(cwd, "clew.yaml"))).toBe("store: other\n");
    expect(JSON.parse((await clew(["status", "--store", store, "--json"])).stdout).settings).toBe(
      join(store, "clew.yaml"),
    );
  });

  it("says that indexing sends every passage where extraction is on for that model", async () => {
    const { url } = await provider();
    const { clew } = home();
    await clew(["extraction", "on", "--yes"], { CLEW_LLM_URL: url, CLEW_LLM_MODEL: "small" });
    expect((await clew(["setup", "--url", url, "--model", "small"])).stdout).toContain("Sends every passage");
  });

  it("gives a cause and a fix, and writes nothing, when it cannot go on", async () => {
    const [locked, stopped] = [await provider({ key: "right" }), await provider()];
    stopped.server.close();
    const { cwd, clew } = home();

    for (const [args, advice] of [
      [["--url", locked.url, "--model", "small"], "Set CLEW_LLM_KEY"],
      [["--provider", "ollama", "--url", stopped.url], "ollama serve"],
      [["--url", `${locked.url}?key=wrong-key`], "without a password or a key"],
      [["--provider", "nobody"], "Choose from: ollama"],
      [[], "no terminal"],
    ]) {
      const { code, stderr } = await clew(["setup", "--yes", ...args], { CLEW_LLM_KEY: "wrong-key" });
      expect([code > 0, stderr.includes("wrong-key"), stderr]).toEqual([true, false, expect.stringContaining(advice)]);
    }
    expect(existsSync(join(cwd, "clew", "clew.yaml"))).toBe(false);
  });
});

describe.skipIf(process.platform !== "linux")("setting up an assistant", () => {
  it("writes every assistant an entry that starts with an empty PATH in another folder", async () => {
    const { clew } = home({ "notes/a.md": "The boat is blue." });
    await clew(["init"]);
    await clew(["add", "notes"]);

    const names = ASSISTANT_NAMES.flatMap((name) => ["--assistant", name]);
    const drafts = JSON.parse((await clew(["setup", ...names, "--json"])).stdout).assistants;
    expect(drafts.filter(({ file }) => existsSync(file))).toEqual([]);

    await clew(["setup", ...names, "--yes"]);
    const entries = drafts.map(
      ({ file }) => Object.values((file.endsWith(".toml") ? parseToml : JSON.parse)(read(file)))[0].clew,
    );
    const { command, args, env } = entries[0];
    for (const entry of entries) expect(entry).toMatchObject({ command, args });

    const client = new Client({ name: "test", version: "1" });
    await client.connect(
      new StdioClientTransport({ command, args, cwd: folderOf(), env: { ...NO_MODELS, ...env, PATH: "" } }),
    );
    places.later(() => client.close());
    expect(JSON.stringify(await client.callTool({ name: "search", arguments: { query: "boat" } }))).toContain(
      "is blue",
    );
  });

  it("never widens an entry: not by a wrapped --as, nor by another store's --allow-writes", async () => {
    const { cwd, clew } = home({ ".cursor/other": "" });
    const file = join(cwd, ".cursor", "mcp.json");
    const setUpOver = (args) => {
      writeFileSync(file, JSON.stringify({ mcpServers: { clew: { command: "bash", args } } }));
      return clew(["setup", "--assistant", "cursor", "--yes"]);
    };

    expect((await setUpOver(["-lc", "clew mcp --as alice"])).code).not.toBe(0);
    expect(read(file)).toContain("--as alice");

    const { stdout, stderr } = await setUpOver(["mcp", "--store", "/old/store", "--allow-writes"]);
    expect(stdout + stderr).toContain("/old/store");
    expect(read(file)).not.toContain("--allow-writes");
  });

  it("keeps a copy, the mode, a link and the old entry's limits, and goes on past a broken file", async () => {
    const { cwd, clew } = home({ ".gemini/settings.json": "{ broken", ".cursor/other": "" });
    const old =
      '\uFEFF{"mcpServers": {"clew": {"command": "clew", "args": ["mcp", "--as=bob"], "env": {"KEY": "secret"}}}}';
    const [target, link] = [join(cwd, "dotfile.json"), join(cwd, ".cursor", "mcp.json")];
    writeFileSync(target, old, { mode: 0o600 });
    symlinkSync(target, link);

    const args = ["setup", "--assistant", "gemini-cli", "--assistant", "cursor", "--yes"];
    const { code, stdout, stderr } = await clew(args);
    expect([code, stdout.includes("secret"), stderr]).toEqual([1, false, expect.stringContaining("not valid JSON")]);
    expect(read(join(cwd, ".gemini", "settings.json"))).toBe("{ broken");

    const entry = JSON.parse(read(target).slice(1)).mcpServers.clew;
    expect([entry.args.slice(-2), entry.env.KEY, lstatSync(link).isSymbolicLink()]).toEqual([
      ["--as", "bob"],
      "secret",
      true,
    ]);
    expect(read(`${link}.before-clew`)).toBe(old);
    expect([target, `${link}.before-clew`].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600]);

    await clew(args);
    expect(readdirSync(join(cwd, ".cursor")).sort()).toEqual(["mcp.json", "mcp.json.before-clew", "other"]);
  });

  it("asks on a terminal, hides the key, and contacts nothing until a server is picked", async () => {
    const { url, requests } = await provider({ key: "sk-typed" });
    const { cwd, env } = home({ ".codex/config.toml": "# mine\n" });
    const command = `stty cols 100 rows 40; '${process.execPath}' '${CLI}' setup`;
    const child = spawn("script", ["-qec", command, "/dev/null"], {
      cwd,
      env: { ...env, PATH: process.env.PATH, SHELL: "/bin/sh", TERM: "xterm" },
    });
    places.later(() => child.kill());

    let output = "";
    child.stdout.on("data", (chunk) => (output += chunk));
    const reply = async (prompt, keys) => {
      await expect.poll(() => stripVTControlCharacters(output), { timeout: 30_000 }).toContain(prompt);
      child.stdin.write(keys);
    };

    // Two steps up from the first choice is "Another OpenAI-compatible server".
    await reply("Which LLM", "kk\r");
    expect(requests).toEqual([]);
    await reply("What is its address?", `${url}\r`);
    await reply("needs a key. It", "sk-typed\r");
    await reply("Which model?", "\r");
    await reply("Write this setting?", "y");
    await reply("Which assistants", " \r");
    await reply("Write this entry?", "y");

    expect((await once(child, "close"))[0]).toBe(0);
    expect(output).not.toContain("sk-typed");
    expect(read(join(cwd, "clew", "clew.yaml"))).toBe(`llm:\n  url: ${url}\n  model: large\n`);
    expect(read(join(cwd, ".codex", "config.toml"))).toMatch(/^# mine\n\n\[mcp_servers\.clew\]/);
  });
});

it("is not served, and the web app suggests an LLM only to an owner who has none", async () => {
  const server = await served(await open());
  const withLlm = await served(await open({ llm: { url: (await provider()).url, model: "small" } }));
  for (const route of ["setup", "setup/llm", "setup/assistant"])
    expect((await server.owner.post(route)).status).toBe(404);

  const visitors = [server.owner, await server.as("bob"), withLlm.owner];
  const replies = await Promise.all(visitors.map((visitor) => visitor.json("/api/me")));
  expect(replies.map(({ body }) => body.suggestsLlm)).toEqual([true, false, false]);
});

it("says under leads that an LLM would help, once, and only to an owner who has none", async () => {
  const { cwd, env, clew } = home({ "notes/a.md": "The mainsail repair was discussed at the harbour meeting." });
  await clew(["add", "notes"]);
  await clew(["person", "add", "bob"]);

  const question = "What did the mainsail repair cost?";
  const ask = (...args) => clew(["ask", question, ...args]);
  expect(await ask()).toMatchObject({
    stdout: expect.stringContaining("none is confirmed"),
    stderr: "An LLM would answer more questions like this. `clew setup` connects one.\n",
  });
  for (const flags of [["--json"], ["--no-llm"], ["--as", "bob"]])
    expect(await ask(...flags)).toMatchObject({ code: 0, stderr: "" });

  const { stderr } = await cli(["chat"], { cwd, env, input: `${question}\n${question}\n` });
  expect(stderr.match(/An LLM would/g)).toHaveLength(1);
});
