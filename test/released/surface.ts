import { join } from "node:path";
import ts from "typescript";
import { addCommands } from "../../src/cli/program.ts";
import { rootCommand } from "../../src/cli/root.ts";
import { buildApp } from "../../src/http/app.ts";
import { OPERATIONS } from "../../src/operations/all.ts";
import { jsonSchemaOf, servedInput } from "../../src/operations/input.ts";
import { READING_TOOLS, WRITING_TOOLS } from "../../src/operations/tools/tools.ts";
import { ROOT } from "../support/places.ts";

const DIST = join(ROOT, "dist").replaceAll("\\", "/");

/** All that a program can depend on, as lines that each make one promise. What is only added leaves every line standing. */
export function surfaceOf(clew) {
  const { program, act } = rootCommand({});
  addCommands(program, act);
  // With no built web app there, its files are not among the routes.
  const { routes } = buildApp(clew, "", { ...clew.serverSettings({}), built: ROOT });

  const lines = [
    ...ofCommand(program, "clew"),
    ...routes
      .filter(({ method, path }) => path !== "/*" || method !== "ALL")
      .map(({ method, path }) => `route ${method} ${path}`),
    ...OPERATIONS.flatMap((operation) =>
      ofSchema(jsonSchemaOf(servedInput(operation)), `operation ${operation.name} (${operation.access ?? "owner"})`),
    ),
    ...[...READING_TOOLS, ...WRITING_TOOLS].flatMap(({ name, parameters }) => ofSchema(parameters, `tool ${name}`)),
    ...ofTypes(["index", "langchain", "ai-sdk"].map((entry) => `${DIST}/${entry}.d.ts`)),
  ];
  return [...new Set(lines)].sort();
}

function ofCommand(command, name) {
  const needed = command.registeredArguments.filter(({ required }) => required).length;
  return [
    `${name} needs ${needed} arguments`,
    ...command.registeredArguments.map((argument, place) => `${name} argument ${place} ${argument.name()}`),
    ...command.options.map(
      ({ short, long, required }) => `${name} ${[short, long].filter(Boolean).join(" ")}${required ? " VALUE" : ""}`,
    ),
    ...command.commands.flatMap((below) => ofCommand(below, `${name} ${below.name()}`)),
  ];
}

function ofSchema({ type, enum: choices, required = [], properties = {}, items, anyOf = [] }, name) {
  return [
    ...(choices ?? [type ?? []].flat()).map((each) => `${name}: ${each}`),
    ...(type === "object" ? [`${name} needs [${required}]`] : []),
    ...Object.entries(properties).flatMap(([field, schema]) => ofSchema(schema, `${name} ${field}`)),
    ...[items ?? [], anyOf].flat().flatMap((schema) => ofSchema(schema, items ? `${name}[]` : name)),
  ];
}

/** Each export, and each member of every type of Clew's own that can be reached from one. */
function ofTypes(entries) {
  const options = {
    strict: true,
    skipLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
    types: [],
  };
  const program = ts.createProgram(entries, options);
  const checker = program.getTypeChecker();
  const [lines, seen] = [[], new Set()];
  const isOwn = (symbol) => symbol?.declarations?.some((each) => each.getSourceFile().fileName.startsWith(DIST));
  const nameOf = (type) =>
    [type.aliasSymbol, type.symbol]
      .find((symbol) => isOwn(symbol) && !symbol.name.startsWith("__") && !(symbol.flags & ts.SymbolFlags.Method))
      ?.name.replace(/\$\d+$/, "");

  function describe(type, path) {
    if (type.isUnion()) return type.types.forEach((each) => void describe(each, path));
    const members =
      type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection) ? type.getProperties().filter(isOwn) : [];
    const [calls, name] = [type.getCallSignatures(), nameOf(type)];

    if (members.length + calls.length === 0) {
      const held = type.objectFlags & ts.ObjectFlags.Reference ? checker.getTypeArguments(type) : [];
      lines.push(`type ${path}: ${held.length > 0 ? (type.symbol?.name ?? "tuple") : checker.typeToString(type)}`);
      for (const each of [...held, type.getStringIndexType() ?? []].flat())
        if (type.flags & ts.TypeFlags.Object) describe(each, `${path}<>`);
      return;
    }

    if (name && name !== path) lines.push(`type ${path}: ${name}`);
    if (seen.has(name ?? `${type.id} ${path}`) || path.length > 200) return;
    seen.add(name ?? `${type.id} ${path}`);

    for (const member of members.filter((each) => !each.name.startsWith("#")))
      describe(
        checker.getTypeOfSymbol(member),
        `${name ?? path}.${member.name}${member.flags & ts.SymbolFlags.Optional ? "?" : ""}`,
      );
    for (const call of calls) {
      for (const [place, parameter] of call.parameters.entries())
        describe(checker.getTypeOfSymbol(parameter), `${name ?? path}(${place})`);
      describe(call.getReturnType(), `${name ?? path}()`);
    }
  }

  for (const entry of entries)
    for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)))) {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      lines.push(`export ${entry.slice(DIST.length + 1, -".d.ts".length)} ${exported.name}`);
      if (symbol.flags & ts.SymbolFlags.Type) describe(checker.getDeclaredTypeOfSymbol(symbol), exported.name);
      for (const each of symbol.flags & ts.SymbolFlags.Class
        ? checker.getTypeOfSymbol(symbol).getProperties().filter(isOwn)
        : [])
        describe(checker.getTypeOfSymbol(each), `${exported.name}::${each.name}`);
      if (symbol.flags & ts.SymbolFlags.Function) describe(checker.getTypeOfSymbol(symbol), exported.name);
    }

  // That a field is optional already says that it may be undefined.
  return lines.filter((line) => !/\?: undefined$/.test(line));
}
