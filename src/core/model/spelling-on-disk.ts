import { existsSync, readdirSync } from "node:fs";
import { join, parse, sep } from "node:path";

/**
 * An absolute path, with each name spelled as the disk has it. A file that came from a Mac may have `é` as `e` and an
 * accent, while a keyboard types one character, and Linux and Windows take those for two names. The path need not exist.
 */
export function spellingOnDisk(path: string): string {
  if (!/[^ -~]/.test(path) || existsSync(path)) return path;

  const { root } = parse(path);
  const names = path.slice(root.length).split(sep);
  let found = root;

  for (const [index, name] of names.entries()) {
    const entry = existsSync(join(found, name)) ? name : entryLike(name, found);
    if (entry === undefined) return join(found, names.slice(index).join(sep));
    found = join(found, entry);
  }
  return found;
}

function entryLike(name: string, folder: string): string | undefined {
  const composed = name.normalize();
  if (composed === name.normalize("NFD")) return undefined;

  try {
    return readdirSync(folder).find((entry) => entry.normalize() === composed);
  } catch {
    return undefined;
  }
}
