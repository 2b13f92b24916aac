// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work on a fresh clone.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

const changedAt = (path) => (existsSync(path) ? statSync(path).mtimeMs : 0);

/** npm's output goes to standard error, which leaves standard output to the command that was asked for. */
function npm(folder, ...args) {
  // On Windows npm is a batch file, which only a shell can run.
  const command = `npm ${args.join(" ")}`;
  const { status } = spawnSync(command, { cwd: folder, stdio: ["ignore", 2, 2], shell: true });
  if (status === 0) return;

  console.error(`\`${command}\` failed in ${folder}. Its own message is above.`);
  process.exit(1);
}

export function install(folder, ...flags) {
  const installed = changedAt(join(folder, "node_modules", ".package-lock.json"));
  // npm writes the two files within moments of each other, in either order.
  if (installed > changedAt(join(folder, "package-lock.json")) - 5000) return;

  console.error("Installing dependencies. This happens once, and can take two minutes.");
  npm(folder, "ci", "--include=dev", "--no-audit", "--no-fund", "--loglevel=error", ...flags);
}

export function setUp() {
  install(root);

  const sources = readdirSync(join(root, "src"), { recursive: true }).map((name) => join(root, "src", name));
  const built = changedAt(join(root, "dist", "cli.js"));
  if (sources.some((path) => changedAt(path) > built)) npm(root, "run", "--silent", "build");
}
