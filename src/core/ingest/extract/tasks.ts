import { nameKey, type Referent } from "../../model/graph/referent.ts";
import type { RelationType } from "../../model/ontology/ontology.ts";
import type { Task } from "../../model/structure.ts";
import { isFunctionWord } from "../../text/english/prose-words.ts";
import { contentHash } from "../../text/hash.ts";
import { plainText } from "../../text/markup.ts";
import { addressOf } from "../../text/names/addresses.ts";
import type { DocumentExtraction } from "./document-extraction.ts";
import type { NoteSubjects } from "./notes.ts";
import type { ProseExtractor } from "./prose.ts";
import { allowedAttributes } from "./records.ts";
import { applyTag } from "./tags.ts";

const TAG = /(?<=^|[\s(])(?:#|@(?![\w.-]{1,60}\/))\p{L}(?:[\p{L}\p{M}\p{N}_/.-]{0,60}[\p{L}\p{M}\p{N}])?/gu;
const CLOSING_TAGS = /(?: #[^\s#@]{1,100}| @[^\s#@/]{1,100}){1,20}$/;
/** A Latin name needs no space beside a word of another script: `Dockerイメージ`. */
const WORD = /[\p{sc=Latin}\d][\p{sc=Latin}\d\p{M}]*(?:\+\+|#(?!\w))?|(?:(?!\p{sc=Latin})[\p{L}\p{M}])+/gu;
const MAX_WORDS_IN_A_SOUGHT_NAME = 3;
const MAX_WORDS = 60;

/** Extracts each checkbox of a note as an entity, with what its tags, its words and its note say about it. */
export function extractTasks(
  extraction: DocumentExtraction,
  { file, record }: NoteSubjects,
  prose: ProseExtractor,
): void {
  const type = [...extraction.ontology.entities.values()].find((each) => each.madeFrom === "tasks");
  const counts = new Map<string, number>();

  for (const task of type ? (extraction.document.structure.tasks ?? []) : []) {
    const said = prose.relationsIn(type!, task.words);
    const words = withoutWord(extraction.textOf({ start: task.words.start, end: said.start }), task.globalFilter);
    const name = plainText(words.replace(/[\s(,;:–—-]+$/, "").replace(CLOSING_TAGS, "")).replace(/[[\]]/g, "");
    if (nameKey(name) === "") continue;

    counts.set(name, (counts.get(name) ?? 0) + 1);
    const addresses = task.id === undefined ? undefined : [addressOfTask(task.id)];
    const referent = extraction.referents.declared(type!, { name }, `${counts.get(name)} ${name}`, addresses);
    const attributes = allowedAttributes(type!, task.attributes);
    extraction.findings.mentions.push({ start: task.start, end: task.end, referent, attributes });

    for (const [tag] of extraction.assertedTextOf(task).matchAll(TAG))
      if (tag !== task.globalFilter) Object.assign(attributes, applyTag(extraction, tag, referent, task));
    readDependencies(extraction, task, referent);
    said.state(referent, task);
    for (const relation of extraction.ruledBy("names", referent)) readNames(extraction, relation, referent, name, task);

    for (const { name, to } of extraction.ruledBy("within", referent)) {
      const written = task.project ?? projectOf(extraction);
      if (record && to.includes(record.types[0]!)) extraction.state(referent, name, record, task, "rule");
      if (written)
        extraction.state(referent, name, extraction.referents.linked(to, addressOf(written), written), task, "rule");
    }
    for (const relation of file ? extraction.ruledBy("describes", file) : [])
      if (relation.to.includes(type!.name)) extraction.state(file!, relation.name, referent, task, "rule");
  }
}

/** A task's address. The id is hashed because ids are case-sensitive and link addresses are not. */
const addressOfTask = (id: string): string => `/task/${contentHash(id)}`;

function withoutWord(text: string, word: string | undefined): string {
  return word ? ` ${text} `.replaceAll(` ${word} `, " ").trim() : text;
}

function readDependencies(extraction: DocumentExtraction, task: Task, referent: Referent): void {
  const [type, relation] = [referent.types[0]!, extraction.ontology.relations.get("dependsOn")];
  if (!relation?.from.includes(type) || !relation.to.includes(type)) return;

  for (const id of task.dependsOn ?? [])
    extraction.state(
      referent,
      relation.name,
      extraction.referents.at([type], { address: addressOfTask(id) }),
      task,
      "link",
    );
}

/** The project that a note's `project` property names. */
function projectOf({ document }: DocumentExtraction): string | undefined {
  const [value] = document.structure.properties?.find(({ name }) => /^project$/i.test(name))?.values ?? [];
  return typeof value === "string" ? value.replace(/^\[\[|(?:[|#].*)?\]\]$/g, "") : undefined;
}

/**
 * Relates an entity to the names in its own text. No grammar is used, so this works in any language. A name that the
 * ontology does not list counts only for callers who can read a document that introduces it.
 */
export function readNames(
  extraction: DocumentExtraction,
  relation: RelationType,
  subject: Referent,
  text: string,
  evidence: { start: number; end: number },
): void {
  const { known, referents } = extraction;
  const words = [...text.replace(/\bhttps?:\S+/g, "").matchAll(WORD)].slice(0, MAX_WORDS);
  const run = (first: number, count: number) =>
    words
      .slice(first, first + count)
      .map((word) => word[0])
      .join(" ");

  for (let index = 0; index < words.length; index++) {
    const counts = Array.from(
      { length: Math.min(MAX_WORDS_IN_A_SOUGHT_NAME, words.length - index) },
      (_, less) => less + 1,
    ).reverse();
    const count = counts.find((each) => known.find(run(index, each), relation.to));
    const [word, next] = [words[index]![0], words[index + 1]?.[0].toLowerCase() ?? ""];

    // "Go shopping" and "React to the review" open with verbs.
    const isVerb =
      index === 0 && count === 1 && !known.find(word.toLowerCase()) && (word.length < 3 || isFunctionWord(next));

    if (count && !isVerb) {
      extraction.state(
        subject,
        relation.name,
        referents.named(relation.to, run(index, count), { mayBeNew: false }),
        evidence,
        "rule",
      );
      index += count - 1;
    } else if (!isVerb && word.length > 1 && !known.isMiscased(word) && !isFunctionWord(word.toLowerCase())) {
      const readings = counts
        .filter((each) => !isFunctionWord(words[index + each - 1]![0].toLowerCase()))
        .map((each) => nameKey(run(index, each)));
      extraction.state(subject, relation.name, referents.sought(relation.to, readings), evidence, "rule");
    }
  }
}
