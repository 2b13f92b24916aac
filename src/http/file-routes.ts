import type { App, Exchange } from "./context.ts";
import { Refusal } from "./errors.ts";
import { bodyOf } from "./limits.ts";
import { reply } from "./reply.ts";

/** Files in, and the originals of PDFs and images out. */
export function addFiles(app: App): void {
  app.get("/api/uploads", async (exchange) =>
    exchange.json({ uploads: await exchange.var.visitor.clew.uploads.list() }),
  );

  const inTurn = turns();
  app.put("/api/uploads/:name", async (exchange) => {
    const [{ name: person, clew }, name] = [exchange.var.visitor, exchange.req.param("name")];
    await inTurn(person, async () => clew.uploads.save(name, bodyOf(exchange, ...(await roomFor(name, exchange)))));
    return reply(exchange, { isTimed: false }, (call) => clew.uploads.index(call));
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
  const left = others.reduce((room, { bytes }) => room - bytes, quotaMegabytes * 1e6);

  return visitor.name === null || left >= uploadMegabytes * 1e6
    ? [
        uploadMegabytes * 1e6,
        new Refusal("too-large", `${name} is over the limit of ${uploadMegabytes} MB.`, "Split it."),
      ]
    : [left, new Refusal("too-large", `${name} would take your uploads over ${quotaMegabytes} MB.`, "Delete some.")];
}

/** One person's files are taken one at a time, so that several together cannot pass the quota. */
function turns(): (person: string | null, work: () => Promise<void>) => Promise<void> {
  const latest = new Map<string | null, Promise<void>>();
  return (person, work) => {
    const done = (latest.get(person) ?? Promise.resolve()).then(work, work);
    latest.set(person, done);
    return done;
  };
}
