import { execFileSync, spawn } from "node:child_process";
import { join } from "node:path";
import { vi } from "vitest";
import { folderOf } from "../support/fixtures.ts";
import { serve } from "../support/servers.ts";

export const TOKEN = "swordfish";
const SIGNED_IN = [`Bearer ${TOKEN}`, `Basic ${Buffer.from(`x-access-token:${TOKEN}`).toString("base64")}`];

export function bareCopyOf(folder, path = join(folderOf(), "tides.git")) {
  execFileSync("git", ["clone", "--quiet", "--bare", folder, path]);
  return { path, git: (...args) => execFileSync("git", args, { cwd: path }).toString() };
}

/**
 * GitHub on loopback, with a repository as port/tides: Git's own server, and the API as GitHub documents it. Each of
 * `faults` is given one POST, and a function that takes what was sent. `allowance` is what is left of the rate limit.
 */
export async function github(folder) {
  const root = folderOf();
  const bare = bareCopyOf(folder, join(root, "port", "tides"));
  const state = {
    issues: [],
    pulls: [],
    faults: [],
    isExpired: false,
    loops: false,
    lags: false,
    allowance: Number.POSITIVE_INFINITY,
  };

  const server = await serve(async (request, response) => {
    const url = new URL(request.url, server.url);
    const reply = (status, body, headers = {}) => response.writeHead(status, headers).end(JSON.stringify(body));
    if (state.isExpired || !SIGNED_IN.includes(request.headers.authorization))
      return reply(401, { message: "Bad credentials" });
    if (!url.pathname.startsWith("/api/")) return serveGit(root, url, request, response);

    if (state.allowance-- <= 0) {
      const reset = String(Math.floor(Date.now() / 1000) + 3600);
      return reply(
        403,
        { message: "API rate limit exceeded" },
        { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset },
      );
    }

    const list = state[url.pathname.split("/").at(-1)];
    if (!list) return reply(200, {});
    if (request.method === "GET") {
      // One a page.
      const page = Number(url.searchParams.get("page") ?? 1);
      const wanted = list
        .filter(({ head }) => !head || `port:${head.ref}` === url.searchParams.get("head"))
        .filter(({ updated_at: updated = "" }) => updated >= (url.searchParams.get("since") ?? ""));
      url.searchParams.set("page", String(state.loops ? 1 : page + 1));
      const next = (state.loops || page < wanted.length) && { link: `<${url}>; rel="next"` };
      return reply(200, state.lags ? [] : wanted.slice(page - 1, page), { ...next });
    }

    const { head, ...fields } = JSON.parse(Buffer.concat(await request.toArray()));
    const take = () => list.push({ ...fields, number: list.length + 1, state: "open", head: head && { ref: head } });
    if (state.faults.length > 0) return state.faults.shift()({ reply, response, take });
    reply(201, { number: take() });
  });

  for (const [name, value] of Object.entries({ SERVER_URL: server.url, API_URL: `${server.url}/api`, TOKEN }))
    vi.stubEnv(`GITHUB_${name}`, value);
  return { ...server, state, bare };
}

async function serveGit(root, { pathname, search }, request, response) {
  const env = {
    PATH: process.env.PATH,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: "1",
    REMOTE_USER: "dana",
    PATH_INFO: pathname.replace("tides.git", "tides"),
    QUERY_STRING: search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers["content-type"],
    HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
  };
  const backend = spawn("git", ["http-backend"], { env });
  request.pipe(backend.stdin.on("error", () => undefined));

  const output = Buffer.concat(await backend.stdout.toArray());
  const bodyAt = output.indexOf("\r\n\r\n") + 4;
  const type = /Content-Type: (.*)/.exec(output.subarray(0, bodyAt).toString())?.[1] ?? "text/plain";
  response.writeHead(200, { "content-type": type }).end(output.subarray(bodyAt));
}
