import { createHash } from "node:crypto";
import type { Read } from "../../core/model/source.ts";
import { addressOf } from "../../core/text/names/addresses.ts";
import { childOf, childrenOf, type Element, parseXml, textIn } from "../archive/xml.ts";
import { type Part, plain } from "../content/content.ts";
import { labelOf } from "../fields.ts";
import type { FileContent, FormatOptions } from "../format.ts";
import { IMAGE_TYPES } from "../images/image-types.ts";
import { MAX_DOCUMENT_BYTES } from "../limits.ts";
import { withoutEmbeddedData } from "../markdown/embedded-data.ts";
import { problem, tooLarge } from "../problems.ts";
import { ATTACHMENT_LINK, NOTE_LINK, partsOfEnml } from "./enml.ts";
import { readExportedNote } from "./exported-note.ts";

const MAX_ATTACHMENTS = 100;

/** A nameless image that is smaller than this is an icon of a clipped page. */
const MIN_IMAGE_BYTES = 10_000;

const TYPES = { ...IMAGE_TYPES, pdf: "application/pdf", txt: "text/plain", html: "text/html" };

interface Attachment {
  name: string;
  hash: string;
  bytes: Buffer;
}

/** Reads one `<note>` of Evernote's export. It is a document, and so is each attachment of a format that Clew reads. */
export async function* readEvernoteNote({ key, uri, bytes }: FileContent, options: FormatOptions): AsyncIterable<Read> {
  const note = parseXml(bytes);
  const field = (...path: string[]) => textIn(childOf(note, ...path)).trim();

  const enml = withoutEmbeddedData(field("content"), "");
  if (enml.length > MAX_DOCUMENT_BYTES) return yield tooLarge(uri, enml.length, MAX_DOCUMENT_BYTES);

  const attachments = attachmentsOf(note);
  const created = isoTime(field("created"));
  const date = Date.parse(created) || undefined;
  const stored = new Set<string>();

  for (const { name, bytes: held } of attachments.slice(0, MAX_ATTACHMENTS)) {
    const inner = { key: `${key}/${name}`, uri: `${uri}${encodeURIComponent(`/${name}`)}`, bytes: held };
    for await (const found of options.readInner(inner)) {
      if ("text" in found) stored.add(name);
      yield "text" in found ? { ...found, line: 0, date: found.date ?? date } : found;
    }
  }
  if (attachments.length > MAX_ATTACHMENTS) yield tooManyAttachments(uri, attachments.length);

  const properties = {
    Created: created.slice(0, 10),
    Updated: isoTime(field("updated")).slice(0, 10),
    Tags: childrenOf(note, "tag").map(textIn).join(", "),
    Author: field("note-attributes", "author"),
    Source: field("note-attributes", "source-url"),
  };
  const names = new Map(attachments.map(({ hash, name }) => [hash, name]));

  yield* readExportedNote(
    { key, uri },
    {
      kind: "evernote",
      title: labelOf(field("title")) ?? "Untitled",
      properties: Object.entries(properties).map(([name, value]) => ({ name, value: plain(value) })),
      parts: [...partsOfEnml(enml, names), ...childrenOf(note, "task").map(taskOf)],
      targetOf(href) {
        if (href.startsWith(NOTE_LINK)) return { address: addressOf(href.slice(NOTE_LINK.length)) };
        const name = href.slice(ATTACHMENT_LINK.length);
        return href.startsWith(ATTACHMENT_LINK) && stored.has(name)
          ? { address: addressOf(`/${key}/${name}`) }
          : undefined;
      },
    },
  );
}

/** Rewrites `20240105T101500Z` with hyphens and colons. Any other text gives "". */
function isoTime(written: string): string {
  const compact = /^(\d{4})-?(\d\d)-?(\d\d)T(\d\d):?(\d\d):?(\d\d).*/s;
  return compact.test(written) ? written.replace(compact, "$1-$2-$3T$4:$5:$6Z") : "";
}

function taskOf(task: Element): Part {
  const field = (name: string) => textIn(childOf(task, name)).trim();
  const due = isoTime(field("dueDate")).slice(0, 10);
  const words = ` ${field("title")}${due && ` 📅 ${due}`}`;
  return { kind: "item", depth: 0, inlines: [{ isTicked: field("taskStatus") === "completed" }, ...plain(words)] };
}

function attachmentsOf(note: Element): Attachment[] {
  const taken = new Set<string>();

  return childrenOf(note, "resource").flatMap((resource, index) => {
    const bytes = Buffer.from(textIn(childOf(resource, "data")), "base64");
    const type = textIn(childOf(resource, "mime")).trim();
    const given = labelOf(
      textIn(childOf(resource, "resource-attributes", "file-name"))
        .split(/[\\/]/)
        .at(-1)
        ?.slice(-150),
    );
    if (bytes.length === 0 || (!given && type.startsWith("image/") && bytes.length < MIN_IMAGE_BYTES)) return [];

    const [extension = "bin"] = Object.entries(TYPES).find(([, each]) => each === type) ?? [];
    const wanted = given ?? `part ${index + 1}.${extension}`;
    const name = taken.has(wanted) ? `${index + 1} ${wanted}` : wanted;
    taken.add(name);
    return [{ name, bytes, hash: createHash("md5").update(bytes).digest("hex") }];
  });
}

const tooManyAttachments = (uri: string, count: number): Read =>
  problem(
    uri,
    "too-large",
    `It has ${count} attachments, and only the first ${MAX_ATTACHMENTS} are read. Save the others as files, and add those.`,
  );
