import { ClewError } from "../domain/errors.ts";
import { bodyOf } from "./bodies.ts";
import type { App, Exchange } from "./context.ts";
import { Refusal } from "./errors.ts";
import { reply } from "./reply.ts";

/** A file takes up at least this share of a quota, so that a person cannot have any number of small ones. */
const MOST_FILES = 5000;

/** Files in, and the originals of PDFs and images out. */
export function addFiles(app: App): void {
  app.get("/api/uploads", async (exchange) =>
    exchange.json({ uploads: await exchange.var.visitor.clew.uploads.list() }),
  );

  const inTurn = turns();
  app.put("/api/uploads/:name", async (exchange) => {
    const [{ name: person, clew }, name] = [exchange.var.visitor, exchange.req.param("name")];
    if (exchange.req.header("content-type")?.startsWith("multipart/"))
      throw new ClewError("bad-usage", "That is a form.", "Send the file's own bytes as the body, as `curl -T` does.");

    const index = await inTurn(person, async () =>
      clew.uploads.save(name, bodyOf(exchange, ...(await roomFor(name, exchange)))),
    );
    return reply(exchange, { isTimed: false }, index);
  });

  app.delete("/api/uploads/:name", (exchange) =>
    reply(exchange, { isTimed: false }, (call) =>
      exchange.var.visitor.clew.uploads.remove(exchange.req.param("name"), call),
    ),
  );

  app.get("/api/documents/:id/file", async (exchange) => {
    const { bytes, type } = await exchange.var.visitor.clew.original(exchange.req.param("id"));
    // An SVG may hold scripts, so nothing from here is ever shown as a page.
    return exchange.body(bytes as Uint8Array<ArrayBuffer>, 200, {
      "content-type": type,
      "content-disposition": "attachment",
    });
  });
}

/** How large a file may be, and the refusal of a larger one. The owner has no quota. */
async function roomFor(name: string, { var: { visitor, options } }: Exchange): Promise<[number, Refusal]> {
  const { uploadMegabytes, quotaMegabytes } = options;
  const others = (await visitor.clew.uploads.list()).filter((upload) => upload.name !== name);
  if (visitor.name !== null && others.length >= MOST_FILES)
    throw new Refusal(
      "too-large",
      `${name} would take your uploads over ${MOST_FILES.toLocaleString("en")} files.`,
      "Delete some.",
    );

  const left = others.reduce(
    (room, { bytes }) => room - Math.max(bytes, (quotaMegabytes * 1e6) / MOST_FILES),
    quotaMegabytes * 1e6,
  );

  return visitor.name === null || left >= uploadMegabytes * 1e6
    ? [
        uploadMegabytes * 1e6,
        new Refusal("too-large", `${name} is over the limit of ${uploadMegabytes} MB.`, "Split it."),
      ]
    : [left, new Refusal("too-large", `${name} would take your uploads over ${quotaMegabytes} MB.`, "Delete some.")];
}

/** One person's files are taken one at a time, so that several together cannot pass the quota. */
function turns(): <Result>(person: string | null, work: () => Promise<Result>) => Promise<Result> {
  const latest = new Map<string | null, Promise<unknown>>();
  return (person, work) => {
    const done = (latest.get(person) ?? Promise.resolve()).then(work, work);
    latest.set(person, done);
    return done;
  };
}
