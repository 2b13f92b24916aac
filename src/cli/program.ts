import { Argument, Command } from "commander";
import { initFolder } from "../settings/init.ts";
import { COMMANDS, NOUNS } from "./commands.ts";
import { declare, inputOf } from "./declare.ts";
import { runDemo } from "./demo.ts";
import { packageVersion } from "./package-root.ts";
import { EXIT, type Invocation, print, runBatch, runCommand, withClew } from "./run.ts";
import { safe, safeLine } from "./terminal/text.ts";

const EXAMPLES = `
Examples:
  clew ask "Who is repairing the mainsail?" --from ~/notes
  clew add ~/notes ~/papers && clew search "tide gauge" --explain
  clew ask --help`;

/** Every command. Each sets the process's exit code, and an error is thrown to the caller of `parseAsync`. */
export function buildProgram(shared: Pick<Invocation, "reporter" | "signal">): Command {
  const program = new Command("clew")
    .description("Ask questions that span your documents, and get the exact words back.")
    .version(packageVersion())
    .option("--store <PLACE>", "a folder or a postgres:// address (default: the nearest .clew/, else your data folder)")
    .option("--as <NAME>", "read as this person (default: the store's owner, who reads everything)")
    .option("--json", "print the result alone, as JSON")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (message, write) => write(safe(message).replace(/(:\/\/[^:/\s]*:)\S*@/g, "$1…@")) })
    .showHelpAfterError("Add --help to see the usage.")
    .helpCommand(false)
    .addHelpText("after", EXAMPLES)
    .exitOverride();

  const act = (command: Command, run: (invocation: Invocation) => Promise<number>) =>
    command.action(async () => {
      process.exitCode = await run({ ...program.opts(), ...shared });
    });

  for (const [heading, specs] of Object.entries(COMMANDS)) {
    program.commandsGroup(`${heading}:`);

    for (const spec of specs) {
      const [name, verb] = spec.operation.name.split(" ") as [string, string?];
      const top =
        program.commands.find((each) => each.name() === name) ?? program.command(name).description(NOUNS[name] ?? "");
      const command = verb ? top.command(verb, { isDefault: spec.isDefault }) : top;

      declare(command, spec);
      act(command, (invocation) => {
        const [input, { batch }] = [inputOf(command, spec), command.opts()];
        return batch === undefined ? runCommand(spec, input, invocation) : runBatch(spec, batch, input, invocation);
      });
    }
  }

  const serve = program.command("serve").option("--port <N>", "", Number);
  act(serve, async (invocation) => (await import("./serve.ts")).runServer(serve.opts(), invocation));
  program.commandsGroup("Getting started:");
  const simple = (name: string, summary: string) =>
    program.command(name).description(summary).addHelpText("after", `\nExamples:\n  clew ${name}`);
  act(simple("init", "Make a store (.clew/) and a commented clew.yaml in this folder"), runInit);
  const demo = simple(
    "demo",
    "Ask three questions of some sample notes, or tour a made-up business, in a temporary store",
  )
    .addArgument(new Argument("[which]").choices(["notes", "business"]).default("notes"))
    .option("--into <FOLDER>", "keep the business's files and its store in this new folder")
    .addHelpText("after", "  clew demo business --into ./harbour");
  act(demo, async (invocation) =>
    demo.processedArgs[0] === "notes"
      ? runDemo(invocation)
      : (await import("./business/tour.ts")).tourBusiness(invocation, demo.opts().into),
  );

  return program;
}

async function runInit(invocation: Invocation): Promise<number> {
  const elsewhere =
    invocation.store === undefined ? undefined : await withClew(invocation, async (clew) => clew.location);
  const made = await initFolder(process.cwd(), elsewhere);
  if (!elsewhere) await withClew({ ...invocation, store: made.store }, async () => undefined);

  print(invocation, made, () => [
    `${made.created ? "Made" : "There is already"} a store at ${safeLine(made.store)}, with its settings in clew.yaml.`,
    "Next: clew add FOLDER",
  ]);
  return EXIT.done;
}
