import type { Span } from "../../core/model/document.ts";
import type { SourceDocument } from "../../core/model/source.ts";
import type { StatedFact } from "../../core/model/structure.ts";
import { addressOf } from "../../core/text/names/addresses.ts";
import { escapeHiding } from "../../formats/content/escape-marks.ts";
import { labelOf } from "../../formats/fields.ts";
import { TextBuilder } from "../../formats/text-builder.ts";
import type { GitHubIssue, GitHubRepository } from "./github-client.ts";
import type { Commit } from "./history.ts";

// The documents that a repository has besides its files: its overview, commits and issues.

export interface Repository {
  name: string;
  uri: string;
  access: "owned" | "read-only";
}

export interface Branch {
  name: string;
  /** The day and the subject line of the branch's latest commit. */
  day: string;
  subject: string;
}

/** A document without its URI, which comes from its item. */
export type RepositoryDocument = Omit<SourceDocument, "uri">;

const MAX_LISTED = 40;
const MAX_NAMES_PER_COMMIT = 200;
const NAMES_PER_LINE = 4;
const MAX_MESSAGE_LENGTH = 20_000;

const listed = (names: readonly string[]): string =>
  [...names.slice(0, MAX_LISTED), ...(names.length > MAX_LISTED ? [`and ${names.length - MAX_LISTED} more`] : [])].join(
    ", ",
  );

function keptIn({ name, uri }: Repository, span: Span, source = 0): StatedFact {
  return { ...span, source, relation: "keptIn", target: { type: "Repository", name, identifiers: { url: uri } } };
}

function entityOf({ name, uri }: Repository) {
  return { type: "Repository", name, aliases: name.split("/").slice(1), identifiers: { url: uri } };
}

export function overviewOf(
  repository: Repository,
  current: string | undefined,
  branches: readonly Branch[],
): RepositoryDocument {
  const { name, access } = repository;
  const builder = new TextBuilder();
  const { all } = builder.fields({ repository: name, access, branch: current });
  const spans = branches.map((branch) =>
    builder.add(`- branch ${branch.name}, last changed ${branch.day}: ${branch.subject}`, { kind: "item", depth: 0 }),
  );

  return {
    key: "repository",
    kind: "repository",
    title: name,
    ...builder,
    line: 0,
    entities: [
      { ...entityOf(repository), attributes: { access }, ...all },
      ...branches.map((branch, index) => ({
        type: "Branch",
        name: branch.name,
        attributes: { updated: branch.day },
        ...spans[index]!,
      })),
    ],
    facts: spans.map((span, index) => keptIn(repository, span, index + 1)),
    verbatim: [{ start: 0, end: builder.text.length }],
  };
}

export function listingOf(
  repository: Repository,
  { description, stargazers_count: stars, language, topics = [] }: GitHubRepository,
): RepositoryDocument {
  const builder = new TextBuilder();
  const { all } = builder.fields({ repository: repository.name, description, stars, language, topics: listed(topics) });
  const attributes = { ...(typeof stars === "number" && { stars }), ...(language && { language }) };

  const entities = [{ ...entityOf(repository), attributes, ...all }];
  return {
    key: "github",
    kind: "repository",
    title: `${repository.name} on GitHub`,
    ...builder,
    line: 0,
    entities,
    verbatim: [all],
  };
}

/** A commit as a document. The code that answers questions about commit history parses these fields by their names. */
export function commitOf(repository: Repository, commit: Commit): RepositoryDocument {
  const { hash, author, email, date, message } = commit;
  const [short, day] = [hash.slice(0, 10), date.slice(0, 10)];
  const title = labelOf(message.trim().split("\n")[0]) ?? short;

  const builder = new TextBuilder();
  const subject = builder.add(title);
  const spans = builder.fields({
    commit: short,
    date: day,
    author: email ? `${author} <${email}>` : author,
    repository: `${repository.name}${repository.access === "owned" ? "" : " (read-only)"}`,
  });
  builder.paragraphs(escapeHiding(message.trim().replace(/^.*/, "").slice(0, MAX_MESSAGE_LENGTH)));
  const listStart = builder.text.length;

  // Each line repeats its label, since a long list is split into several units.
  const facts: StatedFact[] = [];
  for (const field of ["added", "defines", "removed", "drops", "changed"] as const) {
    for (let from = 0; from < Math.min(MAX_NAMES_PER_COMMIT, commit[field].length); from += NAMES_PER_LINE) {
      const names = commit[field].slice(from, from + NAMES_PER_LINE);
      const { all } = builder.fields({ [field]: names.join(", ") });
      for (const path of field === "added" || field === "changed" ? names : [])
        facts.push({
          ...all,
          source: 0,
          relation: "changed",
          when: day,
          target: { type: "File", address: addressOf(`/${path}`) },
        });
    }
  }

  return {
    key: `commit/${short}`,
    kind: "commit",
    title,
    ...builder,
    line: 0,
    date: Date.parse(date) || undefined,
    day,
    identifiers: [hash, short, hash.slice(0, 7)],
    entities: [
      {
        type: "Commit",
        name: title,
        aliases: [short, hash.slice(0, 7)],
        identifiers: { hash },
        attributes: { committed: day },
        start: subject.start,
        end: spans.date!.end,
      },
    ],
    facts: [
      ...(spans.author
        ? [
            {
              ...spans.author,
              source: 0,
              relation: "committedBy",
              when: day,
              target: { type: "Person", name: labelOf(author), identifiers: { email } },
            },
          ]
        : []),
      keptIn(repository, spans.repository!),
      ...facts,
    ],
    verbatim: [spans.all, { start: listStart, end: builder.text.length }],
  };
}

export function issueOf(repository: Repository, issue: GitHubIssue): RepositoryDocument {
  const { number, state, body, user } = issue;
  const title = labelOf(issue.title) ?? `#${number}`;
  const labels = (issue.labels ?? []).flatMap((label) => labelOf(typeof label === "string" ? label : label.name) ?? []);
  const [opened, closed] = [issue.created_at, issue.closed_at].map((time) => time?.slice(0, 10));

  const builder = new TextBuilder();
  const spans = builder.fields({
    issue: `#${number} ${title}`,
    state,
    opened,
    closed,
    author: user?.login,
    labels: listed(labels),
    repository: repository.name,
  });
  builder.paragraphs(body ?? "");

  return {
    key: `issues/${number}`,
    kind: "issue",
    title,
    ...builder,
    line: 0,
    date: Date.parse(issue.created_at ?? "") || undefined,
    day: issue.created_at?.slice(0, 10),
    identifiers: [`#${number}`, `${repository.name}#${number}`],
    entities: [
      {
        type: "Issue",
        name: title,
        identifiers: { url: `${repository.uri}/issues/${number}` },
        attributes: { number, state, ...(opened && { reported: opened }) },
        ...spans.all,
      },
    ],
    facts: [
      ...(spans.author
        ? [
            {
              ...spans.author,
              source: 0,
              relation: "reportedBy",
              when: opened,
              target: { type: "Person", name: user!.login, identifiers: { login: user!.login } },
            },
          ]
        : []),
      ...labels.map((name) => ({
        ...spans.labels!,
        source: 0,
        relation: "filedUnder",
        target: { type: "Topic", name },
      })),
      keptIn(repository, spans.repository!),
    ],
    verbatim: [spans.all],
  };
}
