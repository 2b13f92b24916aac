import { execFileSync } from "node:child_process";
import { createServer } from "node:http";
import { folderOf, places } from "./fixtures.ts";
import { writeFiles } from "./places.ts";

/** A server on loopback, with a list of the requests that it has had. */
export async function serve(handle) {
  const requests = [];
  const server = createServer((request, response) => {
    const seen = { path: request.url, headers: request.headers, at: Date.now() };
    requests.push(seen);
    response.on("finish", () => Object.assign(seen, { status: response.statusCode }));
    handle(request, response);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  places.later(() => {
    server.closeAllConnections();
    server.close();
  });
  return { requests, url: `http://127.0.0.1:${server.address().port}` };
}

/** A Git repository in a new folder, whose `commit` writes files and commits them on a day. */
export function repository(folder = folderOf()) {
  const git = (args, day = "2024-01-01") => {
    const who = { NAME: "Dana Wu", EMAIL: "dana@example.org", DATE: `${day}T12:00:00Z` };
    const env = Object.entries(who).flatMap(([field, value]) =>
      ["AUTHOR", "COMMITTER"].map((role) => [`GIT_${role}_${field}`, value]),
    );
    return execFileSync("git", args, {
      cwd: folder,
      env: { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null", ...Object.fromEntries(env) },
      stdio: "pipe",
    }).toString();
  };
  git(["init", "--quiet", "--initial-branch=main"]);

  const commit = (day, message, files = {}) => {
    writeFiles(folder, files);
    git(["add", "--all"]);
    git(["commit", "--quiet", "--allow-empty", "--message", message], day);
  };
  return { folder, git, commit };
}
