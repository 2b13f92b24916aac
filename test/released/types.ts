import { basename, dirname } from "node:path";
import ts from "typescript";
import { type Fact, INSTANCE } from "./promises.ts";

const { ObjectFlags, SymbolFlags, TypeFlags } = ts;

const OPTIONS = {
  strict: true,
  skipLibCheck: true,
  module: ts.ModuleKind.NodeNext,
  target: ts.ScriptTarget.ES2023,
  types: ["node"],
};

/** Each export of some declaration files in one folder, and all that can be reached from one. */
export function ofTypes(entries: string[]): Fact[] {
  const program = ts.createProgram(entries, OPTIONS);
  const checker = program.getTypeChecker();
  const facts: Fact[] = [];
  const names = new Map<ts.Type, string>();

  const isForeign = (symbol?: ts.Symbol) =>
    symbol?.declarations?.[0] !== undefined &&
    symbol.declarations.every((each) => dirname(each.getSourceFile().fileName) !== dirname(entries[0]));
  const isMapped = (type: ts.Type) => Boolean((type as ts.ObjectType).objectFlags & ObjectFlags.Mapped);

  /** A type with a name of its own is written out once. */
  function describe(type: ts.Type, path: string): void {
    const symbol = type.isClassOrInterface() ? type.symbol : type.aliasTypeArguments ? undefined : type.aliasSymbol;
    if (!symbol || isForeign(symbol)) {
      expand(type, path);
      return;
    }

    if (!names.has(type)) {
      let name = `@${symbol.name.replace(/\$\d+$/, "")}`;
      while ([...names.values()].includes(name)) name += "'";
      names.set(type, name);
      expand(type, name);
    }
    facts.push([path, names.get(type)!]);
  }

  function expand(type: ts.Type, path: string): void {
    const symbol = type.aliasSymbol ?? type.symbol;
    if (isForeign(symbol) && !isMapped(type)) {
      const held = (type as ts.ObjectType).objectFlags & ObjectFlags.Reference ? checker.getTypeArguments(type) : [];
      if (held.length === 0 || /^(?:Float|Uint)\d/.test(symbol.name))
        facts.push([path, symbol.name.replace("__type", "object")]);
      else describe(held[0], `${path} ${symbol.name}`);
    } else if (type.isUnionOrIntersection()) {
      for (const each of type.types)
        if (!(path.endsWith("?") && each.flags & TypeFlags.Undefined)) describe(each, path);
    } else if (checker.isTupleType(type)) {
      for (const [place, each] of checker.getTypeArguments(type).entries()) describe(each, `${path} .${place}`);
    } else if (type.flags & TypeFlags.Object) ofObject(type, path);
    else facts.push([path, checker.typeToString(type)]);
  }

  function ofObject(type: ts.Type, path: string): void {
    const members = new Set(
      type.getProperties().filter((each) => !isForeign(each) && !/^#|^prototype$/.test(each.name)),
    );

    if (type.getProperties().some(({ name }) => name === "#private")) facts.push([path, INSTANCE]);

    for (const base of type.getBaseTypes() ?? []) {
      const inherited = base.getProperties();
      if (!inherited.every((each) => members.has(each))) continue;
      describe(base, path);
      for (const each of inherited) members.delete(each);
    }
    for (const member of members)
      describe(
        checker.getTypeOfSymbol(member),
        `${path} .${member.name}${member.flags & SymbolFlags.Optional ? "?" : ""}`,
      );

    const values = type.getStringIndexType();
    if (values) describe(values, `${path} Record`);

    for (const call of [...type.getCallSignatures(), ...type.getConstructSignatures()]) {
      if (call.declaration && ts.getCombinedModifierFlags(call.declaration) & ts.ModifierFlags.Private) continue;
      for (const [place, parameter] of call.parameters.entries()) {
        const isOptional = checker.isOptionalParameter(parameter.valueDeclaration as ts.ParameterDeclaration);
        describe(checker.getTypeOfSymbol(parameter), `${path} (${place})${isOptional ? "?" : ""}`);
      }
      describe(call.getReturnType(), `${path} ()`);
    }
  }

  for (const entry of entries)
    for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)!)!)) {
      const symbol = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      const path = `.${basename(entry, ".d.ts")} .${exported.name}`;
      if (symbol.flags & SymbolFlags.Type) describe(checker.getDeclaredTypeOfSymbol(symbol), `type ${path}`);
      if (symbol.flags & SymbolFlags.Value) describe(checker.getTypeOfSymbol(symbol), `value ${path}`);
    }
  return facts;
}
