import { existsSync } from "node:fs";
import { win32 } from "node:path";

/**
 * What to start Git by, if it is installed. Given a bare name, Windows looks in the folder that a program is to run in
 * before it looks along the PATH, and that folder is a repository, which may hold a `git.exe` of its own.
 */
export function gitProgram(
  platform: NodeJS.Platform,
  path = "",
  exists: (file: string) => boolean = existsSync,
): string | undefined {
  if (platform !== "win32") return "git";

  return path
    .replaceAll('"', "")
    .split(win32.delimiter)
    .filter((folder) => win32.isAbsolute(folder))
    .map((folder) => win32.join(folder, "git.exe"))
    .find((file) => exists(file));
}
