import { posix } from "node:path";
import { DEFAULT_BUDGET } from "../../../core/answer/budget.ts";
import { ClewError } from "../../../core/model/errors.ts";
import { search } from "../../../core/search/search.ts";
import type { SourceRecord } from "../../../core/store/source-record.ts";
import { maskCode } from "../../../core/text/secrets.ts";
import { tokenCount } from "../../../core/text/token-count.ts";
import type { WriteContext } from "../context.ts";
import type { DraftCommits, GitTree } from "./drafts.ts";
import { whyOffLimits } from "./edits.ts";

const MAX_FILES = 8;
const MAX_PASSAGES = 40;
const MAX_QUERY_LENGTH = 1000;

export interface RelevantFile {
  path: string;
  /** The file's text, as it is committed. */
  text: string;
  /** What the LLM is sent, with secrets masked: the whole text, or the matching passages of a long file. */
  sent: { text: string } | { excerpts: string[] };
}

/**
 * Chooses files for the LLM, within its budget: first the user's, then those that the request names, then a search's.
 */
export async function findRelevantFiles(
  { text: request, files: chosen }: { text: string; files: readonly string[] },
  { source, drafts, tree }: { source: SourceRecord; drafts: DraftCommits; tree: GitTree },
  context: WriteContext,
): Promise<RelevantFile[]> {
  const { results } = await search(
    {
      text: request.slice(0, MAX_QUERY_LENGTH),
      view: { sources: [source.uri] },
      mode: "hybrid",
      count: MAX_PASSAGES,
      rerank: false,
      explain: false,
    },
    context,
  );
  const words = new Set(request.split(/[\s"'`(),;:]+/).map((word) => word.replace(/^\.\/|[.?!]+$/g, "")));
  const named = [
    ...[...words].filter((word) => tree.has(word)),
    ...[...tree.keys()].filter((path) => path.includes(".") && words.has(posix.basename(path))),
  ];

  const files: RelevantFile[] = [];
  let room = context.budget ?? DEFAULT_BUDGET;

  for (const path of new Set([...chosen, ...named, ...results.map(({ document }) => document.key)])) {
    const isChosen = chosen.includes(path);
    if (files.length >= MAX_FILES && !isChosen) break;

    const limit = whyOffLimits(path);
    const text = limit ? undefined : await drafts.textOf(path, tree);
    const passages = results.filter(({ document }) => document.key === path).map(({ quote }) => quote);
    const sent = text === undefined ? undefined : fitToBudget(room, maskCode(text), passages);

    if (sent) {
      files.push({ path, text: text!, sent });
      room -= tokenCount(JSON.stringify(sent));
    } else if (isChosen) {
      const cause = limit ?? (text === undefined ? "is not a text file of the branch" : "is too long for llm.budget");
      throw new ClewError(
        "bad-usage",
        `${path} ${cause}.`,
        "Give --file the path, from the repository's root, of a file that has been pushed.",
      );
    }
  }
  return files;
}

/** The index may be of a working tree with uncommitted edits, so a passage is used only if the commit has it too. */
function fitToBudget(room: number, text: string, passages: readonly string[]): RelevantFile["sent"] | undefined {
  if (tokenCount(text) <= room) return { text };

  const excerpts: string[] = [];
  for (const passage of passages.filter((each) => text.includes(each)))
    if (tokenCount([...excerpts, passage].join("\n")) <= room / 2) excerpts.push(passage);
  return excerpts.length > 0
    ? { excerpts: excerpts.sort((left, right) => text.indexOf(left) - text.indexOf(right)) }
    : undefined;
}
