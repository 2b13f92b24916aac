import type { MiddlewareHandler } from "hono";
import { ClewError } from "../domain/errors.ts";
import { jsonOf } from "../text/json.ts";
import { type Env, type Exchange, type ServerOptions, whenOver } from "./context.ts";
import { Refusal } from "./errors.ts";

const MINUTE_MS = 60_000;

/** A chat front end sends the whole conversation each time. */
export const LARGEST_BODY_BYTES = 2_000_000;

/** A token bucket for each caller, which holds a minute's requests, and a cap on those that are under way. */
export function limitRate({ requestsAMinute, requestsAtOnce }: ServerOptions): MiddlewareHandler<Env> {
  const buckets = new Map<string | null, { left: number; at: number; open: number }>();
  const refusal = (limit: string, seconds: number) =>
    new Refusal("too-many", `That is over the limit of ${limit}.`, `Try again in ${seconds} s.`, {
      "retry-after": String(seconds),
    });

  return (exchange, next) => {
    const [{ name }, now] = [exchange.var.visitor, performance.now()];
    const bucket = buckets.get(name) ?? { left: requestsAMinute, at: now, open: 0 };
    buckets.set(name, bucket);
    bucket.left = Math.min(requestsAMinute, bucket.left + ((now - bucket.at) * requestsAMinute) / MINUTE_MS);
    bucket.at = now;

    if (bucket.left < 1)
      throw refusal(`${requestsAMinute} requests a minute`, Math.ceil(((1 - bucket.left) * 60) / requestsAMinute));
    if (bucket.open >= requestsAtOnce) throw refusal(`${requestsAtOnce} requests at once`, 1);

    bucket.left--;
    bucket.open++;
    whenOver(exchange, () => bucket.open--);
    return next();
  };
}

/** A request's body as it comes. One that says that it is too long is refused before any of it is read. */
export function bodyOf({ req, env }: Exchange, mostBytes: number, refusal: Refusal): AsyncIterable<Buffer> {
  if (Number(req.header("content-length")) > mostBytes) throw refusal;

  return (async function* () {
    let bytes = 0;
    try {
      for await (const chunk of env.incoming.iterator({ destroyOnReturn: false })) {
        bytes += chunk.length;
        if (bytes > mostBytes) break;
        yield chunk;
      }
    } catch {
      throw hungUp();
    }
    if (bytes > mostBytes) throw refusal;
  })();
}

/** No body at all is an empty object. */
export async function jsonBodyOf(exchange: Exchange): Promise<unknown> {
  const limit = `The request is over the limit of ${LARGEST_BODY_BYTES / 1e6} MB.`;
  const chunks: Buffer[] = [];
  for await (const chunk of bodyOf(exchange, LARGEST_BODY_BYTES, new Refusal("too-large", limit, "Send less.")))
    chunks.push(chunk);

  const body = jsonOf(Buffer.concat(chunks).toString().trim() || "{}");
  if (body === undefined) throw new ClewError("bad-usage", "The request's body is not JSON.", "Send a JSON object.");
  return body;
}

/** Runs work until the client hangs up or, if it is timed, its time is over. The refusal does not wait for the work to stop. */
export function withinLimits<Result>(
  exchange: Exchange,
  { isTimed }: { isTimed: boolean },
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  const { timeoutSeconds } = exchange.var.options;
  const tooSlow = () =>
    new Refusal("too-slow", `That took over the limit of ${timeoutSeconds} s.`, "Narrow it, or try again later.");

  return new Promise<Result>((resolve, reject) => {
    stop.signal.addEventListener("abort", () => reject(stop.signal.reason));
    const timer = isTimed ? setTimeout(() => stop.abort(tooSlow()), timeoutSeconds * 1000) : undefined;
    whenOver(exchange, () => exchange.env.outgoing.writableFinished || stop.abort(hungUp()));

    work(stop.signal)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

const hungUp = () => new Refusal("hung-up", "The client hung up.", "Send the request again.");
