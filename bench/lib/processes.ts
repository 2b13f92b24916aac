import { execFileSync, spawn } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "./paths.ts";

export const CLI = join(ROOT, "dist", "cli.js");

/** Timed processes run the build, with no TypeScript loader. */
export const PLAIN_ENV = { ...process.env, NODE_OPTIONS: "" };

interface Run {
  seconds: number;
  /** The most memory that the process and its children held together, as sampled. */
  peakMb: number;
  output: string;
}

export function runNode(
  args: readonly string[],
  options: { watchMemory?: boolean; sampleEveryMs?: number; mayFail?: boolean } = {},
): Promise<Run> {
  const started = performance.now();
  const child = spawn(process.execPath, args, { env: PLAIN_ENV, stdio: ["ignore", "pipe", "pipe"] });
  let [output, errors, peakMb] = ["", "", 0];

  child.stdout.on("data", (chunk) => {
    output += chunk;
  });
  child.stderr.on("data", (chunk) => {
    errors += chunk;
  });

  const sample = () => {
    peakMb = Math.max(peakMb, memoryOfFamily(child.pid!));
  };
  const sampler = options.watchMemory ? setInterval(sample, options.sampleEveryMs ?? 200) : undefined;

  return new Promise((resolve, reject) => {
    child.on("close", (code) => {
      clearInterval(sampler);
      if (code === 0 || (code === 1 && options.mayFail))
        resolve({ seconds: (performance.now() - started) / 1000, peakMb, output });
      else reject(new Error(`node ${args.join(" ")} failed:\n${errors}`));
    });
  });
}

function memoryOfFamily(pid: number): number {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" }).trim().split("\n");
  const family = rows
    .map((row) => row.trim().split(/\s+/).map(Number))
    .filter(([own, parent]) => own === pid || parent === pid);
  return family.reduce((sum, [, , kilobytes]) => sum + kilobytes! / 1024, 0);
}
