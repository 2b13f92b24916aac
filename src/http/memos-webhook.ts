import type { Clew } from "../clew.ts";
import { ClewError, codeOf } from "../domain/errors.ts";
import { Repeater } from "../ingest/repeater.ts";
import { FRESH_SECONDS, verdictOn } from "../sources/memos/signature.ts";
import { bodyOf, LARGEST_BODY_BYTES } from "./bodies.ts";
import type { App, Exchange, ServerOptions } from "./context.ts";
import { Refusal } from "./errors.ts";

const PATH = "/webhooks/memos";
const HEADERS = ["webhook-id", "webhook-timestamp", "webhook-signature"];

/** Memos sends an event once, so a sync that fails is tried again after each of these. */
const RETRY_SECONDS = [2, 30, 300, 1800];

/** An event only asks for a sync, and its body is never used, so order and repeats do not matter. */
export function addMemosWebhook(app: App, owner: Clew): void {
  let log: ServerOptions["log"];
  let retry: NodeJS.Timeout | undefined;
  let tries = 0;

  const syncing: Repeater = new Repeater(async () => {
    clearTimeout(retry);
    try {
      const failures = await owner.memos.sync();
      for (const { uri, message } of failures)
        log(new ClewError("server-unavailable", `${uri} is not in step.`, message));
      if (failures.length === 0) return;
    } catch (error) {
      if (codeOf(error) === "store-closed") return;
      log(error);
    }
    const seconds = RETRY_SECONDS[tries++];
    if (seconds) retry = setTimeout(() => syncing.ask(), seconds * 1000).unref();
  });

  app.post(PATH, async (exchange) => {
    await requireGenuine(exchange, owner.memos.webhookSecret);
    log = exchange.var.options.log;
    tries = 0;
    syncing.ask();

    // Memos logs any other reply as a failure.
    return exchange.json({ code: 0 });
  });
}

async function requireGenuine(exchange: Exchange, secret: string | undefined): Promise<void> {
  const unsigned = new Refusal(
    "signed-out",
    "That event is not signed with this server's secret.",
    "Give the webhook a signing secret in Memos 0.30 or later, and start Clew with the same in CLEW_MEMOS_SECRET.",
  );
  const [id, timestamp, signatures] = HEADERS.map((name) => exchange.req.header(name));
  if (!secret || !id || !timestamp || !signatures) throw unsigned;

  const limit = `The event is over the limit of ${LARGEST_BODY_BYTES / 1e6} MB.`;
  const chunks: Buffer[] = [];
  for await (const chunk of bodyOf(exchange, LARGEST_BODY_BYTES, new Refusal("too-large", limit, "Run `clew sync`.")))
    chunks.push(chunk);

  const verdict = verdictOn({ id, timestamp, signatures, body: Buffer.concat(chunks) }, secret);
  if (verdict === "forged") throw unsigned;
  if (verdict === "stale")
    throw new Refusal(
      "signed-out",
      `That event's time is over ${FRESH_SECONDS / 60} minutes from now.`,
      "Check the clocks of both machines.",
    );
}

const json = (schema: object) => ({ "application/json": { schema } });

/** For the API description. */
export const WEBHOOK_PATHS = {
  [PATH]: {
    post: {
      operationId: "memosWebhook",
      tags: ["Server"],
      summary: "Sync Memos, on an event signed with CLEW_MEMOS_SECRET",
      security: [],
      parameters: HEADERS.map((name) => ({ name, in: "header", required: true, schema: { type: "string" } })),
      requestBody: { required: true, content: json({ type: "object" }) },
      responses: {
        200: {
          description: "A sync will follow.",
          content: json({ type: "object", properties: { code: { const: 0 } }, required: ["code"] }),
        },
        default: { $ref: "#/components/responses/Error" },
      },
    },
  },
};
