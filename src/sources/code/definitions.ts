import type { Node } from "web-tree-sitter";
import type { Span } from "../../domain/document.ts";
import type { Definition } from "../../domain/structure.ts";
import { trimSpan } from "../../text/sentences.ts";
import type { Grammar } from "./languages.ts";

/** By the type of a node of the syntax tree: the kind of thing that it defines. A `scope` only names its members. */
const SCRIPT = {
  function_declaration: "function",
  generator_function_declaration: "function",
  function_signature: "function",
  class_declaration: "class",
  abstract_class_declaration: "class",
  interface_declaration: "interface",
  type_alias_declaration: "type",
  enum_declaration: "enum",
  internal_module: "module",
  method_definition: "method",
  method_signature: "method",
  abstract_method_signature: "method",
  variable_declarator: "variable",
  public_field_definition: "field",
  field_definition: "field",
  assignment_expression: "assigned",
};

const KINDS: Record<Grammar, Record<string, string>> = {
  typescript: SCRIPT,
  tsx: SCRIPT,
  javascript: SCRIPT,
  python: { function_definition: "function", class_definition: "class", assignment: "variable" },
  go: {
    function_declaration: "function",
    method_declaration: "method",
    method_elem: "method",
    type_spec: "type",
    type_alias: "type",
    const_spec: "variable",
    var_spec: "variable",
  },
  rust: {
    function_item: "function",
    function_signature_item: "function",
    struct_item: "struct",
    union_item: "struct",
    enum_item: "enum",
    trait_item: "trait",
    type_item: "type",
    const_item: "variable",
    static_item: "variable",
    mod_item: "module",
    macro_definition: "macro",
    impl_item: "scope",
  },
  java: {
    class_declaration: "class",
    record_declaration: "class",
    interface_declaration: "interface",
    annotation_type_declaration: "interface",
    enum_declaration: "enum",
    method_declaration: "method",
    constructor_declaration: "constructor",
    variable_declarator: "variable",
  },
};

const FUNCTION_VALUE = /^(?:arrow_function|function_expression|function|generator_function|lambda)$/;

/** What stands round a definition and is written as a part of it. */
const WRAPPER =
  /^(?:export_statement|ambient_declaration|expression_statement|(?:lexical|variable|field|constant|type|const|var)_declaration)$/;
const HOLDS_MEMBERS =
  /^(?:program|module|source_file|class_body|interface_body|enum_body_declarations|declaration_list|(?:const|var)_declaration|var_spec_list)$/;

const LONGEST_SIGNATURE = 400;

export interface Found extends Definition {
  /** With its body, and the comments and decorators above it. */
  whole: Span;
  nameAt: number;
  /** The names of what holds it, and its own. */
  path: string[];
  /** It is inside a function. */
  isLocal: boolean;
}

/** A file's definitions, in order. */
export function definitionsIn(root: Node, grammar: Grammar, text: string): Found[] {
  const found: Found[] = [];
  const open: Found[] = [];

  for (const node of root.descendantsOfType(Object.keys(KINDS[grammar]))) {
    while (open.length > 0 && open.at(-1)!.whole.end <= node.startIndex) open.pop();

    const definition = definitionOf(node, KINDS[grammar][node.type]!, open.at(-1), text);
    if (definition) open.push(definition);
    if (definition && definition.kind !== "scope") found.push(definition);
  }
  return found;
}

function definitionOf(node: Node, declared: string, holder: Found | undefined, text: string): Found | undefined {
  const field = (...names: string[]) => names.map((name) => node.childForFieldName(name)).find(Boolean) ?? undefined;
  const value = /^(?:variable|field|assigned)$/.test(declared) ? field("value", "right") : undefined;
  const isFunction = FUNCTION_VALUE.test(value?.type ?? "");
  if (declared === "assigned" && !isFunction) return undefined;

  let outer = node;
  while (
    outer.parent &&
    WRAPPER.test(outer.parent.type) &&
    !/^\w+ \(/.test(text.slice(outer.parent.startIndex, outer.startIndex))
  )
    outer = outer.parent;
  const isMember = HOLDS_MEMBERS.test(outer.parent?.type ?? "") || outer.parent?.parent?.type === "class_definition";
  const isLocal = holder !== undefined && (holder.isLocal || /^(?:function|method|constructor)$/.test(holder.kind));
  if (
    declared === "variable" &&
    !isFunction &&
    (!isMember ||
      isLocal ||
      /^(?:await )?(?:require|import)\(/.test(text.slice(value?.startIndex, (value?.startIndex ?? 0) + 20)))
  )
    return undefined;

  const written = declared === "scope" ? field("type") : field("name", "property", "left");
  const named =
    written?.childForFieldName("property") ??
    (declared === "scope" ? written?.childForFieldName("type") : undefined) ??
    written;
  if (!named || !/identifier$/.test(named.type)) return undefined;

  // Go names a method's type in its receiver, and older JavaScript in what it assigns to.
  const owner =
    field("receiver")?.descendantsOfType("type_identifier")[0]?.text ??
    /^(\w+)\.prototype\./.exec(declared === "assigned" ? written!.text : "")?.[1];
  const name =
    named.text === "exports" && declared === "assigned" ? value!.childForFieldName("name")?.text : named.text;
  if (!name) return undefined;

  const path = [...(owner ? [owner] : (holder?.path ?? [])), name];
  const isOfType = owner !== undefined || /^(?:class|scope|trait|interface)$/.test(holder?.kind ?? "");
  const body = (isFunction ? value! : node).childForFieldName("body") ?? undefined;
  const { start, doc } = preamble(outer.parent?.type === "decorated_definition" ? outer.parent : outer);

  return {
    name,
    qualifiedName: path.join("."),
    kind:
      isFunction || declared === "function"
        ? isOfType
          ? "method"
          : "function"
        : kindOf(declared, isOfType, field("type")?.type),
    ...signatureOf(outer, body, text),
    doc: docstringOf(body) ?? doc,
    whole: { start, end: outer.endIndex },
    nameAt: named.startIndex,
    path,
    isLocal,
  };
}

function kindOf(declared: string, isOfType: boolean, type = ""): string {
  if (declared === "variable" && isOfType) return "field";
  return (declared === "type" && /^(struct|interface)_type$/.exec(type)?.[1]) || declared;
}

/** Up to its body, or else its first line. */
function signatureOf(outer: Node, body: Node | undefined, text: string): Span {
  const written = text.slice(
    outer.startIndex,
    Math.min(body?.startIndex ?? outer.endIndex, outer.startIndex + LONGEST_SIGNATURE),
  );
  const kept = (body ? written.replace(/:\s*#.*$/s, ":") : written.split(/[\r\n]/)[0]!).replace(/\p{Cs}$/u, "");
  return trimSpan(text, outer.startIndex, outer.startIndex + kept.length);
}

/** The comments and attributes that stand right above a definition. */
function preamble(outer: Node): { start: number; doc?: Span } {
  let first = outer;
  let doc: Span | undefined;

  for (
    let node = outer.previousNamedSibling;
    node && /comment$|^attribute_item$|^decorator$/.test(node.type);
    node = node.previousNamedSibling
  ) {
    const before = node.previousNamedSibling;
    const endsOn = ({ endPosition }: Node) => endPosition.row - Number(endPosition.column === 0);
    if (endsOn(node) < first.startPosition.row - 1 || (before && endsOn(before) === node.startPosition.row)) break;

    first = node;
    if (node.type.endsWith("comment"))
      doc = { start: node.startIndex, end: doc?.end ?? node.startIndex + node.text.trimEnd().length };
  }
  return { start: first.startIndex, doc };
}

function docstringOf(body: Node | undefined): Span | undefined {
  const statement =
    body?.parent?.type.endsWith("_definition") && body.type === "block" ? body.firstNamedChild : undefined;
  const string = statement?.type === "expression_statement" ? statement.firstNamedChild : statement;
  return string?.type === "string" ? { start: string.startIndex, end: string.endIndex } : undefined;
}
