import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { minifySync } from "rolldown/utils";

/** Writes the licence of each package that is bundled beside the bundle. */
export const licences = () => ({
  name: "licences",
  generateBundle(_, bundle) {
    const modules = Object.values(bundle).flatMap((chunk) => chunk.moduleIds ?? []);
    const packages = new Set(modules.flatMap((id) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id) ?? []));

    const texts = [...packages].sort().map((folder) => {
      const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
      const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
      return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8").trim() : ""}\n`;
    });
    if (texts.length > 0) this.emitFile({ type: "asset", fileName: "licences.txt", source: texts.join("\n---\n\n") });
  },
});

/** Minifies the chunks that are mostly libraries, which then load sooner. Clew's own code stays as it can be read in a stack. */
export const minifyLibraries = () => ({
  name: "minify-libraries",
  generateBundle(_, bundle) {
    for (const chunk of Object.values(bundle)) {
      const ofLibraries = Object.entries(chunk.modules ?? {}).filter(([id]) => id.includes("node_modules"));
      const length = ofLibraries.reduce((sum, [, { renderedLength }]) => sum + renderedLength, 0);
      if (length > 0.9 * chunk.code?.length) chunk.code = minifySync(chunk.fileName, chunk.code, { module: true }).code;
    }
  },
});

/**
 * A chunk of all that one module loads at once, less what some others do. Left alone, each module that a later part
 * shares becomes a file of its own, and Node takes longer to find and link a file than to parse it.
 */
export function chunkOf(name, root, others) {
  let members;

  function loadedBy(ids, graph) {
    const found = new Set(ids.map((id) => resolve(id)));
    for (const id of found) for (const imported of graph.getModuleInfo(id)?.importedIds ?? []) found.add(imported);
    return found;
  }

  return {
    name(id, graph) {
      members ??= { own: loadedBy([root], graph), theirs: loadedBy(others, graph) };
      return members.own.has(id) && !members.theirs.has(id) ? name : null;
    },
  };
}
