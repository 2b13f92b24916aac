import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { codeOf } from "../../core/model/errors.ts";
import type { Item, Listed, Read, ReadOptions, Source } from "../../core/model/source.ts";
import type { Format } from "../../formats/file-formats.ts";
import { MAILDIR_FLAGS, whyFlagsLeftOut, whyFolderLeftOut } from "../../formats/mail/mail-names.ts";
import { unreadable } from "../../formats/problems.ts";
import { FileSource } from "../files/file-source.ts";
import { itemOf } from "../files/walk.ts";

class MessageFiles extends FileSource {
  protected override formatOf(): Format {
    return "message";
  }
}

/** A Maildir with its folders. A message keeps its key when it is read, flagged or moved from `new` to `cur`. */
export class MaildirSource implements Source {
  readonly version = "maildir.1";
  readonly #path: string;
  readonly #files: FileSource;
  #folders: string[] = [];

  constructor(uri: string) {
    this.#path = fileURLToPath(uri);
    this.#files = new MessageFiles(uri);
  }

  identify(): Promise<string> {
    return this.#files.identify();
  }

  read(item: Item, options: ReadOptions): AsyncIterable<Read> {
    return this.#files.read(item, options);
  }

  async *list(): AsyncIterable<Listed> {
    this.#folders = [];
    yield* this.#mailbox(this.#path, "");
  }

  watchedFolders(): string[] {
    return this.#folders;
  }

  *#mailbox(folder: string, key: string): Iterable<Listed> {
    const uri = pathToFileURL(folder).href;
    const unwanted = whyFolderLeftOut(key);
    if (unwanted) return yield { skipped: unwanted, uri };

    try {
      this.#folders.push(folder);
      const names = readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
        entry.isDirectory() ? entry.name : [],
      );
      const messages = new Map<string, Listed>();

      // `new` first: a message that is moved meanwhile is then seen twice, where it would otherwise be missed.
      for (const part of ["new", "cur"].filter((name) => names.includes(name)))
        for (const [name, found] of this.#messages(join(folder, part), key)) messages.set(name, found);
      yield* [...messages].sort(([left], [right]) => (left < right ? -1 : 1)).map(([, found]) => found);

      for (const name of names.filter((each) => !/^(?:cur|new|tmp|\.notmuch|\.clew)$/.test(each)).sort())
        yield* this.#mailbox(join(folder, name), key ? `${key}/${name}` : name);
    } catch (error) {
      if (codeOf(error) === undefined) throw error;
      yield { ...unreadable(uri, error), key };
    }
  }

  *#messages(folder: string, mailbox: string): Iterable<[string, Listed]> {
    this.#folders.push(folder);
    for (const entry of readdirSync(folder, { withFileTypes: true }).filter(
      (each) => each.isFile() && !each.name.startsWith("."),
    )) {
      const [path, name] = [join(folder, entry.name), entry.name.replace(MAILDIR_FLAGS, "")];
      const [uri, state] = [pathToFileURL(path).href, statSync(path, { throwIfNoEntry: false })];

      const unwanted = whyFlagsLeftOut(entry.name);
      if (unwanted) yield [name, { skipped: unwanted, uri }];
      else if (state)
        yield [
          name,
          {
            ...itemOf(mailbox ? `${mailbox}/${name}` : name, uri, state),
            stamp: `${state.size}:${folder.slice(-3)}/${entry.name}`,
          },
        ];
    }
  }
}
