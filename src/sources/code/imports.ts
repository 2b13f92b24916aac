import { posix } from "node:path";
import type { Node } from "web-tree-sitter";
import type { StatedFact } from "../../domain/structure.ts";
import type { Grammar } from "./languages.ts";

type Target = StatedFact["target"];

/** How one language names its files and imports them. A module's address holds no path separator that a link could write. */
interface Modules {
  /** What other files may import this one as. */
  namesOf(key: string, root: Node, top: string): string[];
  /** The types of node that import. */
  nodes: string[];
  targetsOf(node: Node, key: string): Target[];
}

const at = (name: string): string => `module ${name.toLowerCase()}`;
const file = (name: string, otherwise?: string): Target => ({
  type: "File",
  address: at(name),
  otherwise: otherwise ? at(otherwise) : undefined,
});
const outside = (name: string, unless?: string): Target => ({ type: "Package", name, unlessAt: unless && at(unless) });
const unquoted = (node: Node | null | undefined): string =>
  /string/.test(node?.type ?? "") ? node!.text.slice(1, -1) : "";

const SCRIPT_EXTENSION = /\.[cm]?[jt]sx?$/;

const SCRIPT: Modules = {
  namesOf: (key) => [`/${key.replace(SCRIPT_EXTENSION, "")}`],
  nodes: ["import_statement", "export_statement", "call_expression"],
  targetsOf(node, key) {
    const callee = node.type === "call_expression" ? node.firstChild : undefined;
    const isLoader = callee?.type === "import" || (callee?.type === "identifier" && callee.text === "require");
    const written = unquoted(
      callee
        ? isLoader
          ? node.childForFieldName("arguments")?.firstNamedChild
          : undefined
        : node.childForFieldName("source"),
    );

    if (!written.startsWith("."))
      return (/^(?:@[\w.-]+\/)?\w[\w.-]*/.exec(written.replace(/^node:/, "")) ?? []).map((name) => outside(name));
    const path = posix.resolve("/", posix.dirname(key), written).replace(SCRIPT_EXTENSION, "");
    return [file(path, posix.join(path, "index"))];
  },
};

const pythonParts = (key: string): string[] =>
  key
    .replace(/^(?:src|lib)\//, "")
    .replace(/\.pyi?$/, "")
    .split("/");

const PYTHON: Modules = {
  namesOf(key, _, top) {
    const parts = key.endsWith(".pyi") ? [] : pythonParts(key).filter((part) => part !== "__init__");
    // The source may be a package's own folder.
    return key.endsWith(".pyi")
      ? []
      : [`.${parts.join(".")}`, ...(parts.length > 0 ? [parts.join(".")] : []), [top, ...parts].join(".")];
  },
  nodes: ["import_statement", "import_from_statement"],
  targetsOf(node, key) {
    const names = node.childrenForFieldName("name").map((name) => (name.childForFieldName("name") ?? name).text);
    const [, dots = "", module] = /^(\.*)(.*)$/s.exec(node.childForFieldName("module_name")?.text ?? "")!;
    const packageOf = (name: string) => outside(name.split(".")[0]!, name.split(".")[0]);
    if (node.type === "import_statement") return names.flatMap((name) => [file(name), packageOf(name)]);

    const base = [...(dots ? pythonParts(key).slice(0, -dots.length) : []), ...(module ? [module] : [])];
    const nameOf = (parts: string[]) => (dots ? "." : "") + parts.join(".");
    const files = (names.length > 0 ? names : ["*"]).map((name) => file(nameOf([...base, name]), nameOf(base)));
    return dots ? files : [...files, packageOf(module!)];
  },
};

/** A file's crate, and its module's path within that. */
function rustModule(key: string): { crate: string; path: string[] } {
  const [, crate = "", rest = ""] = /^((?:.*\/)?src\/|)(.*)\.rs$/s.exec(key) ?? [];
  return {
    crate,
    path: rest
      .replace(/(?:^|\/)mod$|^(?:lib|main)$/, "")
      .split("/")
      .filter(Boolean),
  };
}

const RUST: Modules = {
  namesOf: (key) => [`${rustModule(key).crate}::${rustModule(key).path.join("::")}`],
  nodes: ["use_declaration", "mod_item"],
  targetsOf(node, key) {
    const { crate, path } = rustModule(key);
    const nameOf = (parts: string[]) => `${crate}::${parts.join("::")}`;
    if (node.type === "mod_item")
      return node.childForFieldName("body") ? [] : [file(nameOf([...path, node.childForFieldName("name")!.text]))];

    const [first = "", ...rest] = /^[\w:]*/
      .exec(node.childForFieldName("argument")?.text ?? "")![0]
      .split("::")
      .filter(Boolean);
    const isNested = node.parent?.type !== "source_file";
    const base = { crate: [], self: path, super: isNested ? path : path.slice(0, -1) }[first];
    if (Array.isArray(base)) return [file(nameOf([...base, ...rest]), nameOf([...base, ...rest.slice(0, -1)]))];
    return /^[a-z]/.test(first) ? [file(nameOf([...path, first])), outside(first, nameOf([...path, first]))] : [];
  },
};

const JAVA: Modules = {
  namesOf(key, root) {
    const name = root.namedChildren.find((child) => child.type === "package_declaration")?.lastNamedChild?.text;
    return [[...(name ? [name] : []), posix.basename(key, ".java")].join(".")];
  },
  nodes: ["import_declaration"],
  targetsOf(node) {
    const [, name, type] = /^((?:[a-z_\d]+\.)*[a-z_\d]+)(?:\.([A-Z]\w*))?/.exec(node.firstNamedChild?.text ?? "") ?? [];
    if (!name) return [];
    return type ? [file(`${name}.${type}`), outside(name, `${name}.${type}`)] : [outside(name)];
  },
};

/** Go imports a folder, and never one file. */
const GO: Modules = {
  namesOf: () => [],
  nodes: ["import_spec"],
  targetsOf: (node) => [outside(unquoted(node.childForFieldName("path")))],
};

const MODULES: Record<Grammar, Modules> = {
  typescript: SCRIPT,
  tsx: SCRIPT,
  javascript: SCRIPT,
  python: PYTHON,
  rust: RUST,
  java: JAVA,
  go: GO,
};

const LONGEST_QUOTE = 1000;

/** What a file imports, and the addresses by which others import it. `top` is the name of its source's folder. */
export function importsIn(
  root: Node,
  grammar: Grammar,
  key: string,
  top: string,
): { facts: StatedFact[]; addresses: string[] } {
  const { namesOf, nodes, targetsOf } = MODULES[grammar];
  const facts = root.descendantsOfType(nodes).flatMap((node) =>
    targetsOf(node, key).map((target) => ({
      start: node.startIndex,
      end: Math.min(node.endIndex, node.startIndex + LONGEST_QUOTE),
      source: 0,
      relation: "imports",
      target,
    })),
  );
  return { facts, addresses: namesOf(key, root, top).map(at) };
}
