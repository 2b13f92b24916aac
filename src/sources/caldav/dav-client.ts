import { setTimeout } from "node:timers/promises";
import { codeOf, messageOf } from "../../domain/errors.ts";
import { LONGEST_REQUEST_SECONDS, MOST_REDIRECTS, USER_AGENT } from "../web/http-cache.ts";
import type { CaldavSettings } from "./caldav-type.ts";
import { DavFailure, failureOf, isBusy } from "./dav-failure.ts";
import { type Multistatus, parseMultistatus, propXml, reasonIn, requestXml } from "./multistatus.ts";

interface Request {
  method: "GET" | "PUT" | "PROPFIND" | "REPORT";
  headers: Record<string, string>;
  body?: string;
}

interface Reply {
  url: URL;
  status: number;
  headers: Headers;
  body: string;
}

const LARGEST_REPLY = 100_000_000;
const ATTEMPTS = 3;
const FIRST_WAIT_MS = 200;

/** A longer wait is left to a later sync. */
const LONGEST_WAIT_MS = 10_000;

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

/** WebDAV requests to one origin, and to no other. Each throws a `DavFailure` unless it has a result. */
export class DavClient {
  readonly #server: URL;
  readonly #settings: CaldavSettings;
  readonly #signal: AbortSignal | undefined;

  constructor(address: string, settings: CaldavSettings, signal?: AbortSignal) {
    this.#server = new URL(address);
    this.#settings = settings;
    this.#signal = signal;
  }

  propfind(url: URL, depth: 0 | 1, properties: readonly string[]): Promise<Multistatus> {
    return this.#multistatus("PROPFIND", url, depth, requestXml("d:propfind", propXml(properties)));
  }

  report(url: URL, name: string, content: string): Promise<Multistatus> {
    return this.#multistatus("REPORT", url, 0, requestXml(name, content));
  }

  /** Nothing if it is gone. Apache alters the ETag of what it compresses, and `If-Match` would then never hold. */
  async get(url: URL): Promise<{ etag?: string; data: string } | undefined> {
    const { status, headers, body } = await this.#read(url, {
      method: "GET",
      headers: { accept: "text/calendar", "accept-encoding": "identity" },
    });
    if (status === 404 || status === 410) return undefined;
    if (status !== 200) throw failureOf(status, reasonIn(body));
    return { etag: headers.get("etag") ?? undefined, data: body };
  }

  /** Replaces the version that has this ETag, or without one makes a new object. False if the server has another. */
  async put(url: URL, data: string, etag?: string): Promise<boolean> {
    const condition: Request["headers"] = etag === undefined ? { "if-none-match": "*" } : { "if-match": etag };
    const headers = { "content-type": "text/calendar; charset=utf-8", ...condition };

    const { status, body } = await this.#follow(url, { method: "PUT", headers, body: data });
    if (status === 412 || (status === 404 && etag !== undefined)) return false;
    if ([200, 201, 204].includes(status)) return true;
    throw failureOf(status, reasonIn(body));
  }

  async #multistatus(method: Request["method"], url: URL, depth: number, body: string): Promise<Multistatus> {
    const headers = { depth: String(depth), "content-type": "application/xml; charset=utf-8" };
    const reply = await this.#read(url, { method, headers, body });
    if (reply.status !== 207) throw failureOf(reply.status, reasonIn(reply.body));
    return parseMultistatus(reply.body, reply.url);
  }

  /** A request that changes nothing is made again when the server is busy or drops the connection. */
  async #read(url: URL, request: Request): Promise<Reply> {
    for (let attempt = 1; ; attempt++) {
      let waitMs = FIRST_WAIT_MS * attempt;
      try {
        const reply = await this.#follow(url, request);
        waitMs = waitAskedIn(reply.headers) ?? waitMs;
        if (!isBusy(reply.status) || attempt === ATTEMPTS || waitMs > LONGEST_WAIT_MS) return reply;
      } catch (error) {
        if (!(error instanceof DavFailure && error.code === "unreachable") || attempt === ATTEMPTS) throw error;
      }
      await setTimeout(waitMs, undefined, { signal: this.#signal });
    }
  }

  async #follow(start: URL, request: Request): Promise<Reply> {
    for (let [url, count] = [start, 0]; count <= MOST_REDIRECTS; count++) {
      if (url.origin !== this.#server.origin || url.username || url.password)
        throw new DavFailure(
          "forbidden",
          `The server points to ${url.origin}${url.pathname}, where Clew does not follow with your password.`,
          "Add that address if you trust it.",
        );

      const reply = await this.#send(url, request);
      if (reply.status === 401) throw this.#unauthorized();

      const location = [301, 302, 307, 308].includes(reply.status) && reply.headers.get("location");
      if (!location || !URL.canParse(location, url.href)) return reply;

      // A write that is sent on to a login page would seem to have been taken.
      if (request.method === "PUT") return reply;
      url = new URL(location, url);
    }
    throw new DavFailure("server-error", "The server redirects in a loop.", "Check the address.");
  }

  async #send(url: URL, { method, headers, body }: Request): Promise<Reply> {
    const { user, password = "", timeoutSeconds = LONGEST_REQUEST_SECONDS } = this.#settings;
    const authorization = `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
    const late = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));

    try {
      const response = await fetch(url, {
        method,
        headers: { "user-agent": USER_AGENT, ...headers, ...(!this.#whyAnonymous() && { authorization }) },
        body,
        redirect: "manual",
        signal: AbortSignal.any([late, ...(this.#signal ? [this.#signal] : [])]),
      });
      return { url, status: response.status, headers: response.headers, body: await bodyOf(response) };
    } catch (error) {
      this.#signal?.throwIfAborted();
      if (error instanceof DavFailure) throw error;
      if (late.aborted)
        throw new DavFailure(
          "timed-out",
          `The server took over ${timeoutSeconds} s.`,
          "Try again later, or raise CLEW_CALDAV_TIMEOUT.",
        );

      const cause = error instanceof Error && error.cause ? error.cause : error;
      throw new DavFailure(
        "unreachable",
        `The server cannot be reached (${codeOf(cause) ?? messageOf(cause)}).`,
        "Check the address, or try again later.",
      );
    }
  }

  /** What the user has to do before this server gets their credentials. */
  #whyAnonymous(): string | undefined {
    const { user, origin: named } = this.#settings;
    const { origin, protocol, hostname } = this.#server;

    if (!user) return "Set CLEW_CALDAV_USER and CLEW_CALDAV_PASSWORD.";
    if (named) return named === origin ? undefined : `Yours goes only to CLEW_CALDAV_SERVER, which is ${named}.`;
    if (protocol === "https:" || LOOPBACK.test(hostname)) return undefined;
    return `Use https, or set CLEW_CALDAV_SERVER to ${origin} to send yours unencrypted.`;
  }

  #unauthorized(): DavFailure {
    const fix = this.#whyAnonymous();
    if (fix) return new DavFailure("unauthorized", "The server asks for a password.", fix);
    return new DavFailure(
      "unauthorized",
      "The server refused the name or the password.",
      "Check CLEW_CALDAV_USER and CLEW_CALDAV_PASSWORD. An app password may have expired.",
    );
  }
}

function waitAskedIn(headers: Headers): number | undefined {
  const written = headers.get("retry-after") ?? "";
  const waitMs = /^\d+$/.test(written) ? Number(written) * 1000 : Date.parse(written) - Date.now();
  return Number.isNaN(waitMs) ? undefined : Math.max(0, waitMs);
}

async function bodyOf(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > LARGEST_REPLY)
      throw new DavFailure(
        "too-large",
        `The server's reply is over the limit of ${LARGEST_REPLY / 1e6} MB.`,
        "Take large attachments out of the list.",
      );
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
