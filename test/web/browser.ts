import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { CLI, folderOf, NO_MODELS, open, places } from "../support/fixtures.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export const CHROMIUM =
  process.env.CLEW_TEST_CHROMIUM ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find((path) => existsSync(path));

const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

const PATIENCE = 30_000;

let launching;

function browser() {
  launching ??= chromium.launch({ executablePath: CHROMIUM, args: FLAGS }).then((launched) => {
    places.later(() => launched.close());
    return launched;
  });
  return launching;
}

/** The built `clew serve`, with no models, on a new store. `fill` is given the same store, open as a library. */
export async function serveApp(files = {}, fill = async (_clew) => {}, env = {}) {
  const cwd = folderOf(files);
  const store = join(cwd, ".clew");
  const clew = await open({ cwd, store, embedder: false });
  await fill(clew);

  const options = { cwd, env: { PATH: process.env.PATH, HOME: cwd, ...NO_MODELS, ...env } };
  const server = spawn(process.execPath, [CLI, "serve", "--port", "0", "--store", store, "--json"], options);
  const exited = once(server, "exit");
  const stop = () => server.kill() && exited;
  places.later(stop);

  const [line] = await Promise.race([
    once(createInterface(server.stdout), "line"),
    exited.then(async () => Promise.reject(new Error((await server.stderr.toArray()).join("")))),
  ]);
  const { url, signIn } = JSON.parse(line);
  return { cwd, clew, stop, origin: new URL(url).origin, token: signIn.split("#token=")[1] };
}

/** A new visitor at a route. The test fails if the page logs an error, opens a dialog or asks another origin for anything. */
export async function visit(app, route, { token = app.token, width = 1280, ...options } = {}) {
  const localStorage = token ? [{ name: "clew.token", value: token }] : [];
  const context = await (await browser()).newContext({
    viewport: { width, height: 900 },
    reducedMotion: "reduce",
    storageState: { cookies: [], origins: [{ origin: app.origin, localStorage }] },
    ...options,
  });
  context.setDefaultTimeout(PATIENCE);

  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on("dialog", (dialog) => faults.push(`A dialog: ${dialog.message()}`) && dialog.dismiss());
  context.on("request", (request) => new URL(request.url()).origin === app.origin || faults.push(request.url()));
  context.on("console", (message) => {
    // The browser logs each refusal of the API, which the app then shows, and a server that a test has stopped.
    const isRefusal =
      message.location().url.startsWith(`${app.origin}/api/`) || message.text().endsWith("CONNECTION_REFUSED");
    if (message.type() === "error" && !isRefusal) faults.push(message.text());
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });

  const page = await context.newPage();
  await page.goto(`${app.origin}/${route}`);
  return page;
}

export const asking = (q, more = {}) => `#/ask?${new URLSearchParams({ q, ...more })}`;

export const eventually = (read) => expect.poll(read, { timeout: PATIENCE, interval: 25 });

/** The words of each element that a locator finds, as they come to be. */
export const textsOf = (locator) =>
  eventually(async () => (await locator.allTextContents()).map((text) => text.replace(/\s+/g, " ").trim()));

export const link = (within, name) => within.getByRole("link", { name, exact: typeof name === "string" });
export const button = (within, name) => within.getByRole("button", { name, exact: typeof name === "string" });
export const sourceOf = (page) => page.getByRole("dialog", { name: "Source" });

export async function type(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

export async function downloaded(page, trigger) {
  const [download] = await Promise.all([page.waitForEvent("download"), trigger.click()]);
  return Buffer.concat(await (await download.createReadStream()).toArray()).toString();
}

/** All that axe finds, however slight. */
export async function violationsOf(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 160)}`));
}
