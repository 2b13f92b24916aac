import { statSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { ClewError } from "../../core/model/errors.ts";
import type { CallOptions } from "../../core/model/progress.ts";
import type { Item, Listed, Read, ReadOptions, Source, SourceSetting } from "../../core/model/source.ts";
import { FetchFailure } from "../../core/runtime/http/failure.ts";
import { decodeHtml, decodePercent } from "../../core/text/decode.ts";
import { contentHash } from "../../core/text/hash.ts";
import { anchorOf } from "../../core/text/names/addresses.ts";
import { formatOf, isWholeFormat, readContent, type WholeFormat } from "../../formats/file-formats.ts";
import { parseHtml } from "../../formats/html/parse.ts";
import { pageOf } from "../../formats/html/read-html.ts";
import { problem, problemFrom } from "../../formats/problems.ts";
import { Crawl, type CrawledPage, type CrawlLimits } from "./crawl.ts";
import type { Fetched } from "./http-cache.ts";
import { addressOfPage, isSameSite, pageUrl } from "./page-urls.ts";
import { ON_ANOTHER_SITE, SiteFetcher } from "./site-fetcher.ts";

const DEFAULT_DEPTH = 100;
const DEFAULT_MAX_PAGES = 1000;

/** After this long, a crawl that was stopped starts afresh. */
const RESUMABLE_FOR_MS = 86_400_000;

const FORMATS: [type: RegExp, format: WholeFormat][] = [
  [/html|^$/, "html"],
  [/pdf$/, "pdf"],
  [/markdown$/, "markdown"],
  [/^text\/(?:plain|x-rst)$/, "text"],
  [/wordprocessingml|rtf$/, "word"],
  [/presentationml/, "powerPoint"],
  [/opendocument\.presentation$/, "odp"],
  [/opendocument\.text$/, "odt"],
  [/epub\+zip$/, "epub"],
  [/ipynb/, "notebook"],
  [/^image\//, "image"],
];

/** One page of the web, or the pages of a site. What is fetched is kept in the source's folder, and read from there. */
export class SiteSource implements Source {
  readonly version = "web.1";
  readonly #start: URL;
  readonly #folder: string;
  readonly #limits: CrawlLimits;
  readonly #fetcher: SiteFetcher;
  #pages = new Map<string, CrawledPage>();

  constructor(uri: string, { folder, options }: SourceSetting) {
    const { recursive, depth = recursive ? DEFAULT_DEPTH : 0, maxPages = DEFAULT_MAX_PAGES } = options;
    this.#start = new URL(uri);
    this.#folder = folder;
    this.#limits = { depth, maxPages };
    this.#fetcher = new SiteFetcher(this.#start, join(folder, "pages"), (type) =>
      FORMATS.some(([pattern]) => pattern.test(type)),
    );
  }

  async *list(call: CallOptions): AsyncIterable<Listed> {
    const marker = join(this.#folder, "unfinished");
    const stoppedAt = statSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const resumesFrom = Date.now() - stoppedAt < RESUMABLE_FOR_MS ? Math.floor(stoppedAt) : undefined;
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    if (resumesFrom === undefined) await writeFile(marker, "");

    const crawl = new Crawl(this.#fetcher, { ...this.#limits, resumesFrom }, call);
    try {
      await crawl.run(this.#start);
    } catch (error) {
      if (!(error instanceof FetchFailure)) throw error;
      await rm(marker, { force: true });
      const fix = fixFor(error);
      if (["gone", "refused", "unreachable"].includes(error.code))
        throw new ClewError("source-missing", `It ${error.message}.`, fix);
      const kept = (await this.#fetcher.cache.kept(this.#start.href)) ? " What it said before is kept." : "";
      return yield {
        ...problem(this.#start.href, error.code, `It ${error.message}.${kept} ${fix}`),
        passing: true,
        key: "",
      };
    }

    if (!crawl.others.some((other) => "failure" in other && other.failure.code === "unfinished"))
      await rm(marker, { force: true });
    if (!crawl.isPartial) await this.#fetcher.cache.prune();
    this.#pages = crawl.pages;

    for (const [key, { fetched, addresses }] of crawl.pages) {
      const modifiedAt = Date.parse(fetched.lastModified ?? "") || fetched.checkedAt;
      yield {
        key,
        uri: fetched.url,
        stamp: contentHash(fetched.hash, fetched.url, [...addresses].sort()).slice(0, 24),
        modifiedAt,
        size: fetched.size,
      };
    }
    yield* crawl.others;
  }

  async *read({ key, uri }: Item, options: ReadOptions): AsyncIterable<Read> {
    const { fetched, addresses } = this.#pages.get(key)!;
    const [bytes, format] = [await this.#fetcher.cache.body(fetched), formatOfReply(fetched)];

    if (format === "html") yield await this.#readPage(key, bytes, fetched, [...addresses]);
    else if (!format) yield { skipped: "not a format that is read", uri };
    else {
      for await (const found of readContent(format, { key: decodePercent(key), uri, bytes }, options))
        yield "text" in found
          ? { ...found, addresses: [...addresses], links: undefined, noteName: undefined, tasks: undefined }
          : found;
    }
  }

  async #readPage(key: string, bytes: Buffer, { url, charset }: Fetched, addresses: string[]): Promise<Read> {
    const targetOf = (href: string) => {
      const target = pageUrl(href, url);
      const anchor = anchorOf(decodePercent(href.split("#")[1] ?? ""));
      return target && isSameSite(target, this.#start)
        ? { address: addressOfPage(target), ...(anchor && { anchor }) }
        : undefined;
    };

    try {
      const page = pageOf(
        parseHtml((await decodeHtml(bytes, charset)) ?? ""),
        decodePercent(posix.basename(key)),
        targetOf,
      );
      if (page) return { ...page, key, uri: url, kind: "web", addresses };
      return this.#limits.depth > 0
        ? { skipped: "a page with no text of its own", uri: url }
        : problem(
            url,
            "empty",
            "It has no text until its scripts run, and Clew runs none. Save it from a browser, and add the file.",
          );
    } catch (error) {
      return problemFrom(error, url);
    }
  }
}

/** The format of a response. If the server calls it plain text or raw bytes, its extension decides. */
function formatOfReply({ type, url }: Fetched): WholeFormat | undefined {
  const named = /^text\/plain$|octet-stream/.test(type) ? formatOf(new URL(url).pathname) : undefined;
  return isWholeFormat(named) ? named : FORMATS.find(([pattern]) => pattern.test(type))?.[1];
}

function fixFor({ code, reason, message }: FetchFailure): string {
  if (code === "too-large") return "Download it, split it into smaller files, and add those.";
  if (code === "redirect-loop") return "Add the address at which a browser ends up.";
  if (reason === ON_ANOTHER_SITE) return "Add that address if you want it.";
  if (/sparql|n-quads|n-triples|turtle|rdf\+xml/.test(message))
    return "If it is a SPARQL endpoint, add it with --type sparql. If it is a file of RDF, download it and add that.";
  return message.includes("text/calendar")
    ? "If it is a list of tasks, add it with --type caldav."
    : "Check the address, or try again later.";
}
