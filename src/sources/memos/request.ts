import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../../domain/errors.ts";
import { LARGEST_CONTAINER_BYTES } from "../limits.ts";
import { FetchFailure, USER_AGENT } from "../web/http-cache.ts";

export interface MemosRequest {
  token: string;
  timeoutSeconds: number;
  /** Makes it a POST. */
  body?: object;
  signal?: AbortSignal;
}

const PAUSES_MS = [100, 400];

/** A longer wait is left to a later sync. */
const LONGEST_WAIT_MS = 10_000;

/** The body of a reply, or a `FetchFailure`. A POST is never sent twice, since it may have arrived. */
export async function request(url: string, options: MemosRequest): Promise<Buffer> {
  for (const pauseMs of options.body ? [] : PAUSES_MS) {
    try {
      return await requestOnce(url, options);
    } catch (error) {
      if (!(error instanceof FetchFailure && mayPassSoon(error))) throw error;
      await sleep(error.retryAfterMs ?? pauseMs, undefined, { signal: options.signal });
    }
  }
  return requestOnce(url, options);
}

function mayPassSoon({ status, message, retryAfterMs = 0 }: FetchFailure): boolean {
  const isBusy = [429, 500, 502, 503, 504].includes(status ?? 0) && retryAfterMs <= LONGEST_WAIT_MS;
  return isBusy || /ECONNRESET|UND_ERR_SOCKET/.test(message);
}

async function requestOnce(url: string, { token, timeoutSeconds, body, signal }: MemosRequest): Promise<Buffer> {
  const ended = new AbortController();
  const tooSlow = new FetchFailure("unreachable", `took over the limit of ${timeoutSeconds} s`);
  const timer = setTimeout(() => ended.abort(tooSlow), timeoutSeconds * 1000);
  const stop = () => ended.abort();
  signal?.addEventListener("abort", stop);

  try {
    signal?.throwIfAborted();
    const response = await fetch(url, {
      method: body ? "POST" : "GET",
      headers: {
        "user-agent": USER_AGENT,
        authorization: `Bearer ${token}`,
        ...(body && { "content-type": "application/json" }),
      },
      body: body && JSON.stringify(body),
      // The token is for this address alone.
      redirect: "manual",
      signal: ended.signal,
    });
    if (response.ok) return await bodyOf(response);
    throw failureOf(response, url);
  } catch (error) {
    signal?.throwIfAborted();
    ended.signal.throwIfAborted();
    if (error instanceof FetchFailure) throw error;

    // Only the code is told: the message of a bad header would quote the token.
    const code = codeOf(error instanceof Error ? error.cause : undefined);
    throw new FetchFailure("unreachable", `cannot be reached${code ? ` (${code})` : ""}`);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
    ended.abort();
  }
}

function failureOf(response: Response, url: string): FetchFailure {
  const { status, headers } = response;
  const location = headers.get("location");
  return status < 400 && location && URL.canParse(location, url)
    ? new FetchFailure("refused", `redirects to ${new URL(location, url).origin}`, response)
    : new FetchFailure(status === 404 ? "gone" : "server-error", `answered ${status}`, response);
}

async function bodyOf(response: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > LARGEST_CONTAINER_BYTES)
      throw new FetchFailure("too-large", `sent over the limit of ${LARGEST_CONTAINER_BYTES / 1e6} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
