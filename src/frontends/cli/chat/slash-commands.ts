import { ClewError } from "../../../core/model/errors.ts";
import type { CallOptions } from "../../../core/model/progress.ts";
import { renderDocument } from "../../../core/terminal/documents/document.ts";
import { renderDocumentList } from "../../../core/terminal/documents/document-list.ts";
import { renderExcerpt } from "../../../core/terminal/documents/excerpt.ts";
import { renderSymbol } from "../../../core/terminal/documents/symbol.ts";
import { renderEntityProfile } from "../../../core/terminal/graph/entity-profile.ts";
import { renderSelection } from "../../../core/terminal/graph/selection.ts";
import { renderWalk } from "../../../core/terminal/graph/walk.ts";
import { renderSearch } from "../../../core/terminal/search.ts";
import { sourceLines } from "../../../core/terminal/sources/source-list.ts";
import { safeLine, table } from "../../../core/terminal/text.ts";
import { conversationShow } from "../../../features/memory/index.ts";
import type { Chat } from "./chat.ts";
import { MEMORY_COMMANDS } from "./memory-commands.ts";
import type { SlashCommand } from "./slash-command.ts";

const PAGE_SIZE = 20;
const SEARCH_RESULT_COUNT = 5;

/** Every slash command but `/quit`, which prompt.ts handles. */
export const SLASH_COMMANDS: Record<string, SlashCommand> = {
  search: {
    takes: "WORDS",
    summary: "Find passages",
    async run(chat, words, call) {
      const found = await chat.clew.search(words, { ...chat.scope, ...call, k: SEARCH_RESULT_COUNT });
      chat.shown = found.results;
      chat.show(found, (screen) => renderSearch(found, screen, {}));
    },
  },
  open: {
    takes: "[N]",
    summary: "Read around a quote or a passage of the last reply",
    async run(chat, number) {
      const citation = chat.shown[Number(number || 1) - 1];
      if (!citation)
        throw new ClewError(
          "bad-usage",
          `The last reply has no quote ${number || 1}.`,
          chat.shown.length > 0 ? `Choose from 1 to ${chat.shown.length}.` : "Ask or /search first.",
        );

      if (citation.external)
        throw new ClewError("bad-usage", "That quote is not from this store.", "Open it where it is kept.");

      const excerpt = await chat.clew.read(citation.document.id, { start: citation.start, end: citation.end });
      chat.show(excerpt, (screen) => renderExcerpt(excerpt, screen));
    },
  },
  lookup: {
    takes: "NAME",
    summary: "Show a saved conversation or a document whole, or all that is known of an entity",
    run: lookUp,
  },
  trace: {
    takes: "NAME",
    summary: "Show what an entity is connected to",
    async run(chat, name, call) {
      const query = { anchor_ids: [name], scope: chat.scope, limit: 2 * PAGE_SIZE, include_evidence: true };
      const result = await chat.clew.graph.query(query, call);
      chat.show(result, (screen) => renderWalk(result, screen));
    },
  },
  sources: { summary: "List the sources", run: (chat) => listSources(chat, "sources") },
  notes: {
    takes: "[WORDS]",
    summary: "List notes",
    run: createListCommand(["markdown", "canvas", "evernote", "org", "text"]),
  },
  papers: { takes: "[WORDS]", summary: "List papers", run: createListCommand(["pdf", "entry"]) },
  repos: { summary: "List the repositories", run: (chat) => listSources(chat, "repositories", "git") },
  symbols: {
    takes: "[NAME]",
    summary: "List the symbols of code, or show where one is defined and used",
    async run(chat, name) {
      if (!name) return listSymbols(chat);
      const found = await chat.clew.code(name, { ...chat.scope, limit: PAGE_SIZE });
      chat.show(found, (screen) => renderSymbol(found, screen));
    },
  },
  more: {
    summary: "Show more of the last list",
    run: (chat, _, call) => (chat.more ? chat.more(call) : chat.show({}, () => ["There is no more."])),
  },
  project: {
    takes: "[NAME]",
    summary: "Ask only this project from now on, or with no name, everything",
    async run(chat, name) {
      if (name) await chat.clew.projects.show(name);
      chat.scope = { ...chat.scope, project: name || undefined };
      chat.show(chat.scope, () => [name ? `Asking only the project ${safeLine(name)}.` : "Asking every project."]);
    },
  },
  ...MEMORY_COMMANDS,
  history: {
    summary: "Show this conversation, with its messages' numbers",
    async run(chat) {
      const conversation = await unlessNotFound(chat.clew.conversations.show(chat.id));
      chat.show(conversation ?? {}, (screen) =>
        conversation ? conversationShow.render(conversation, screen, {}) : ["Nothing has been said yet."],
      );
    },
  },
  new: {
    summary: "Start a new conversation",
    async run(chat) {
      await chat.restart();
      chat.show({}, () => ["This is a new conversation."]);
    },
  },
  help: {
    summary: "List these commands",
    run(chat) {
      const rows = Object.entries(SLASH_COMMANDS).map(([name, { takes = "", summary }]) => [
        `/${name} ${takes}`,
        summary,
      ]);
      chat.show({ commands: Object.keys(SLASH_COMMANDS) }, () => table([...rows, ["/quit", "Leave, as Ctrl-D does"]]));
    },
  },
};

/** Runs a slash command. Its name may be shortened to any unambiguous prefix. */
export async function runSlashCommand(chat: Chat, line: string, call: CallOptions): Promise<void> {
  const [, typed = "", rest = ""] = /^\/(\S*)\s*(.*)$/s.exec(line)!;
  const word = typed.toLowerCase().replace(/^repos.*/, "repos");
  const names = Object.keys(SLASH_COMMANDS).filter((name) => name.startsWith(word));
  const name = names.includes(word) ? word : names.length === 1 ? names[0] : word === "" ? "help" : undefined;
  if (!name)
    throw new ClewError(
      "bad-usage",
      `There is no command /${typed}.`,
      names.length > 0 ? `Choose from: /${names.join(", /")}.` : "/help lists them.",
    );

  const { takes = "[]", run } = SLASH_COMMANDS[name]!;
  const given = rest.replace(/^"([^"]*)"$/, "$1");
  if (given === "" && !takes.startsWith("["))
    throw new ClewError("bad-usage", `/${name} needs more.`, `Write /${name} ${takes}.`);
  await run(chat, given, call);
}

async function lookUp(chat: Chat, name: string, call: CallOptions): Promise<void> {
  const conversation = await unlessNotFound(chat.clew.conversations.show(name));
  if (conversation) return chat.show(conversation, (screen) => conversationShow.render(conversation, screen, {}));

  const profile = await chat.clew.graph.entity(name, { ...chat.scope, ...call, limit: PAGE_SIZE });
  const shown = await unlessNotFound(chat.clew.show(name, chat.scope));

  // A register's row is a document too, but the profile of its entity says more.
  if (shown && !(shown.document.kind === "record" && profile.entity))
    chat.show(shown, (screen) => renderDocument(shown, screen));
  else chat.show(profile, (screen) => renderEntityProfile(profile, screen, { name }));
}

function unlessNotFound<Found>(found: Promise<Found>): Promise<Found | undefined> {
  return found.catch((error: unknown) => {
    if (error instanceof ClewError && error.code === "not-found") return undefined;
    throw error;
  });
}

async function listSources(chat: Chat, what: string, type?: string): Promise<void> {
  const sources = (await chat.clew.status(chat.scope)).sources.filter(
    (source) => source.type === (type ?? source.type),
  );
  chat.show({ sources }, (screen) =>
    sources.length > 0 ? sourceLines(sources, screen) : [`There are no ${what}. \`clew add\` adds some.`],
  );
}

function createListCommand(kind: string[]): SlashCommand["run"] {
  const page = async (chat: Chat, words: string, offset = 0): Promise<void> => {
    const list = await chat.clew.list(words, { ...chat.scope, kind, offset, limit: PAGE_SIZE });
    chat.more = list.nextOffset === undefined ? undefined : () => page(chat, words, list.nextOffset);
    chat.show(list, (screen) => renderDocumentList(list, screen));
  };
  return (chat, words) => page(chat, words);
}

async function listSymbols(chat: Chat, offset = 0): Promise<void> {
  if (!(await chat.clew.ontology.show()).entities.includes("Symbol"))
    throw new ClewError("bad-usage", "The ontology in force has no symbols to list.", "Write /symbols NAME.");

  const found = await chat.clew.graph.select({ type: "Symbol", offset, limit: PAGE_SIZE }, chat.scope);
  chat.more = found.nextOffset === undefined ? undefined : () => listSymbols(chat, found.nextOffset);
  chat.show(found, (screen) => [
    ...renderSelection(found, screen),
    ...(chat.more ? [screen.dim("/more gives the next.")] : []),
  ]);
}
