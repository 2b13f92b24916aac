import { type Command, Option } from "commander";
import { z } from "zod";
import { ClewError } from "../domain/errors.ts";
import type { CommandSpec } from "./command-spec.ts";

interface Field {
  name: string;
  type: z.ZodType;
  isOptional: boolean;
  value?: string;
  description: string;
}

function fieldsOf({ operation }: CommandSpec): Field[] {
  return Object.entries<z.ZodType>(operation.input.shape).map(([name, declared]) => {
    const isOptional = declared instanceof z.ZodOptional || declared instanceof z.ZodDefault;
    const type = isOptional ? (declared.unwrap() as z.ZodType) : declared;
    const { value, description = "" } = { ...type.meta(), ...declared.meta() };
    return { name, type, isOptional, value: value as string | undefined, description };
  });
}

const flagOf = (name: string): string =>
  name.length === 1 ? `-${name}` : `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** Gives a command the arguments, flags and examples of its operation. */
export function declare(command: Command, spec: CommandSpec): void {
  const fields = fieldsOf(spec);

  for (const { type, isOptional, value, description } of (spec.positionals ?? []).map(
    (name) => fields.find((field) => field.name === name)!,
  )) {
    const many = spec.isQuestion || type instanceof z.ZodArray ? "..." : "";
    command.argument(isOptional || spec.isQuestion ? `[${value}${many}]` : `<${value}${many}>`, description);
  }

  for (const { name, type, value, description } of fields.filter((field) => !spec.positionals?.includes(field.name))) {
    const isOnByDefault = spec.operation.input.shape[name] instanceof z.ZodDefault;
    const option = new Option(
      value ? `${flagOf(name)} <${value}>` : isOnByDefault ? `--no-${name}` : flagOf(name),
      description,
    );

    if (type instanceof z.ZodArray) option.argParser((given, earlier: string[] = []) => [...earlier, given]);
    if (type instanceof z.ZodNumber) option.argParser(Number);
    command.addOption(option);
  }

  // A question may start with a dash. What looks like a flag and is none is still refused, in `questionFrom`.
  if (spec.isQuestion)
    command
      .option("--batch <FILE>", "one { id, question, collection? } a line; gives one result a line")
      .allowUnknownOption();

  const examples = spec.examples.map((example) => `  clew ${spec.operation.name} ${example}`.trimEnd());
  command.description(spec.operation.summary).addHelpText("after", `\nExamples:\n${examples.join("\n")}`);
}

/** The operation's input, from what was typed. With `--batch`, its question is left empty. */
export function inputOf(command: Command, spec: CommandSpec): Record<string, unknown> {
  const { batch, ...given } = command.opts();
  spec.positionals?.forEach((name, index) => {
    given[name] = spec.isQuestion ? questionFrom(command, batch !== undefined, name) : command.processedArgs[index];
  });

  const result = spec.operation.input.safeParse(given);
  if (result.success) return result.data;

  const [issue] = result.error.issues;
  const field = String(issue!.path[0]);
  const fix = issue!.code === "invalid_value" ? `Choose from: ${issue!.values.join(", ")}.` : "Give a whole number.";
  throw new ClewError(
    "bad-usage",
    `${spec.positionals?.includes(field) ? `The ${field}` : flagOf(field)} cannot take that value.`,
    fix,
  );
}

function questionFrom(command: Command, isBatch: boolean, name: string): string {
  const words: string[] = command.processedArgs[0];
  const help = `See \`clew ${command.name()} --help\`.`;

  const afterDashes = process.argv.includes("--") ? process.argv.slice(process.argv.indexOf("--") + 1) : [];
  const stray = words.find((word) => /^--?[a-z][\w-]*(?:=\S*)?$/i.test(word) && !afterDashes.includes(word));
  if (stray)
    throw new ClewError("bad-usage", `There is no option ${stray}.`, `${help} To search for it, put -- before it.`);

  if (isBatch && words.length > 0)
    throw new ClewError("bad-usage", `Both a ${name} and --batch were given.`, "Give one of them.");
  if (!isBatch && words.length === 0) throw new ClewError("bad-usage", `The ${name} is missing.`, help);

  // Some versions of the parser keep the dashes that end the options once it has met an unknown one.
  return words.filter((word) => word !== "--" || words.length === 1).join(" ");
}
