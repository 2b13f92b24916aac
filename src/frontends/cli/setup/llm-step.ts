import { ClewError } from "../../../core/model/errors.ts";
import { placeOf, safeLine } from "../../../core/terminal/text.ts";
import {
  connectLlm,
  type LlmSetup,
  listModels,
  PROVIDER_NAMES,
  PROVIDERS,
  type ProviderName,
  renderKeyAdvice,
  renderLlmDraft,
  testLlm,
} from "../../../features/setup/index.ts";
import type { Prompts } from "./prompts.ts";
import type { Session } from "./session.ts";

export type LlmResult = LlmSetup | { status: "listed"; url: string; models: string[] };

interface Server {
  provider: ProviderName;
  url: string;
  key?: string;
}

/** Sets up the LLM that the flags name. On a terminal, it asks for what they leave out. */
export async function setUpNamedLlm(session: Session): Promise<LlmResult> {
  const { provider: given = "other", url } = session.flags;
  const provider = PROVIDER_NAMES.find((name) => name === given);
  if (!provider)
    throw new ClewError("bad-usage", `There is no provider "${given}".`, `Choose from: ${PROVIDER_NAMES.join(", ")}.`);

  const address = url ?? PROVIDERS[provider].url ?? (await session.prompts?.text("What is the server's address?"));
  if (address === undefined)
    throw new ClewError("bad-usage", "The LLM's server is not named.", "Give --provider NAME or --url ADDRESS.");
  return setUpServer(provider, address, session);
}

/** Offers the providers. After a failure it offers them again, so that one mistake does not end the set-up. */
export async function offerLlms(session: Session, prompts: Prompts): Promise<LlmResult | undefined> {
  const choices = PROVIDER_NAMES.map((value) => {
    const { title, start, keysAt } = PROVIDERS[value];
    return {
      value,
      label:
        `${title.padEnd(14)} ${session.screen.dim(start ? "on this machine" : keysAt ? "hosted, needs a key" : "")}`.trimEnd(),
    };
  });

  for (;;) {
    const provider = await prompts.pick<ProviderName | "skip">(
      "Which LLM should write answers? Only the one you pick is contacted.",
      [...choices, { value: "skip", label: "Skip this step" }],
    );
    if (provider === "skip") return undefined;

    const { url, keysAt } = PROVIDERS[provider];
    try {
      return await setUpServer(provider, keysAt ? url! : await prompts.text("What is its address?", url), session);
    } catch (error) {
      if (!(error instanceof ClewError)) throw error;
      prompts.showError(error);
    }
  }
}

async function setUpServer(provider: ProviderName, url: string, session: Session): Promise<LlmResult> {
  const { clew, flags, prompts, signal, screen } = session;
  const server: Server = { provider, url, key: await chooseKey(provider, url, session) };

  let model = flags.model;
  if (model === undefined) {
    const models = await withKeyOnDemand(server, session, () => clew.run(listModels, server, { signal }));
    model = await chooseModel(models, server, session);
    if (model === undefined) {
      session.show([`The models at ${safeLine(url)}:`, ...models.map((name) => `  ${safeLine(name)}`)]);
      session.show(["Add --model NAME to use one."]);
      return { status: "listed", url, models };
    }
  }

  const setting = { url, model };
  const draft = await clew.run(connectLlm, setting, { signal });

  session.show([screen.dim(`Sending ${safeLine(model)} a test message, with nothing from your documents…`)]);
  const test = await withKeyOnDemand(server, session, () => clew.run(testLlm, { ...server, ...setting }, { signal }));
  session.showDone([`It replied in ${test.seconds.toFixed(1)} s.`]);

  const warnings = [...draft.warnings];
  if (!test.followsSchema) warnings.push("Its reply was not the JSON that was asked for, so it may write few answers.");
  if (process.env.CLEW_LLM_KEY && server.key !== process.env.CLEW_LLM_KEY)
    warnings.push("CLEW_LLM_KEY holds another key, which questions would send to this server. Change it or unset it.");
  session.show(renderLlmDraft({ ...draft, warnings }, server.key !== undefined, screen));

  const isWanted = draft.status === "unchanged" || flags.yes || (await prompts?.confirm("Write this setting?"));
  if (!isWanted) return { ...draft, warnings };

  const written = await clew.run(connectLlm, { ...setting, yes: true }, { signal });
  const place = placeOf(written.file);
  session.showDone([written.status === "written" ? `Wrote ${place}.` : `${place} has this setting already.`]);
  if (server.key !== undefined) session.show(renderKeyAdvice(screen, process));
  return { ...written, warnings };
}

/** The key in the environment may be another provider's, so a person is asked before it is sent. */
async function chooseKey(
  provider: ProviderName,
  url: string,
  { prompts, flags, screen, show }: Session,
): Promise<string | undefined> {
  const { title, keysAt } = PROVIDERS[provider];
  const key = process.env.CLEW_LLM_KEY || undefined;
  const what = `the key in CLEW_LLM_KEY to ${safeLine(URL.canParse(url) ? new URL(url).host : "it")}`;

  if (key && (!prompts || flags.yes)) {
    show([screen.dim(`Sending ${what}.`)]);
    return key;
  }
  if (key && (await prompts?.confirm(`Send ${what}?`, keysAt !== undefined))) return key;
  if (!keysAt) return undefined;
  if (prompts) return prompts.secret(`Paste a key from ${keysAt}. It is used for this test, and is not saved.`);
  throw new ClewError("bad-usage", `${title} needs a key.`, `Set CLEW_LLM_KEY to a key from ${keysAt}.`);
}

/** Most local servers need no key, so one is asked for only when a server refuses to work without. */
async function withKeyOnDemand<Result>(
  server: Server,
  { prompts }: Session,
  call: () => Promise<Result>,
): Promise<Result> {
  try {
    return await call();
  } catch (error) {
    if (!prompts || server.key || !(error instanceof ClewError && error.fix.startsWith("Set CLEW_LLM_KEY")))
      throw error;
    server.key = await prompts.secret("This server needs a key. It is used for this test, and is not saved.");
    return call();
  }
}

/** Gives undefined where nobody can choose, and the models are only to be listed. */
async function chooseModel(models: string[], server: Server, { prompts, flags }: Session): Promise<string | undefined> {
  const { start } = PROVIDERS[server.provider];
  if (models.length === 0 && prompts && !start) return prompts.text("It lists no models. What is the model's name?");
  if (models.length === 0)
    throw new ClewError(
      "llm-unavailable",
      `The LLM's server at ${server.url} lists no chat model.`,
      `${start ?? "Give its name with --model."} Check the address too, which usually ends in /v1.`,
    );

  if (flags.yes && models.length === 1) return models[0];
  if (prompts)
    return prompts.pick(
      "Which model?",
      models.map((value) => ({ value, label: safeLine(value) })),
    );
  if (!flags.yes) return undefined;
  throw new ClewError(
    "bad-usage",
    `The server has ${models.length} models.`,
    "Choose one with --model. Leave out --yes to list them.",
  );
}
