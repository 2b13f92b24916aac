import { rmSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { describe, expect, it, vi } from "vitest";
import { MemoryIndex } from "../../examples/memory-index.mjs";
import { folderOf, keysOf, newStore, open } from "../support/fixtures.ts";
import { writeFiles } from "../support/places.ts";
import { serve } from "../support/servers.ts";
import { wordEmbedder } from "../support/word-embedder.mjs";

const NOTES = { "boat.md": "The mainsail is torn.", "soup.md": "Lentil soup needs cumin." };
const nearest = async (clew, query) => keysOf(await clew.search(query, { mode: "vector" }));

describe("a vector index of one's own", () => {
  it("is filled from the store, follows it, and is asked within the view", async () => {
    const [store, folder, vectorIndex] = [newStore(), folderOf(NOTES), new MemoryIndex()];
    await (await open({ store })).add(folder);

    const search = vi.spyOn(vectorIndex, "search");
    const clew = await open({ store, vectorIndex });
    await clew.add(folderOf({ "secret.md": "The mainsail cost a fortune." }), { readers: "alice" });
    expect(vectorIndex.entries.size).toBe(3);
    expect(await nearest(clew.as("bob"), "mainsail")).toEqual(["boat.md", "soup.md"]);
    expect(search).toHaveBeenCalledOnce();

    rmSync(join(folder, "boat.md"));
    writeFiles(folder, { "soup.md": "Pea soup needs mint." });
    await clew.sync();
    expect(vectorIndex.entries.size).toBe(2);
    expect(await nearest(clew, "mint")).toEqual(["soup.md", "secret.md"]);
  });

  it("cannot leak by ignoring the filter, nor lose results by failing", async () => {
    const vectorIndex = new MemoryIndex();
    const clew = await open({ vectorIndex });
    await clew.add(folderOf(NOTES));
    await clew.add(folderOf({ "secret.md": "The mainsail." }), { readers: "alice" });

    vectorIndex.search = async () => [...vectorIndex.entries.keys(), "nonsense"];
    expect(await nearest(clew.as("bob"), "mainsail")).toEqual(["boat.md", "soup.md"]);

    vectorIndex.search = () => Promise.reject(new Error("It is down."));
    expect((await nearest(clew, "lentil"))[0]).toBe("soup.md");
    expect(clew.notices.at(-1).message).toContain("It is down.");
  });
});

describe("an embedder on a server", () => {
  async function embedding(fault = () => undefined) {
    const { url, requests } = await serve(async (request, response) => {
      const { input } = await json(request);
      const [status, message] = fault(input, requests.length) ?? [200];
      const vectors = await wordEmbedder().embed(input, { role: "passage" });
      const data = vectors.map((vector, index) => ({ index, embedding: [...vector] })).reverse();
      response
        .writeHead(status, { "retry-after": "0" })
        .end(JSON.stringify(message ? { error: { message } } : { data }));
    });
    return { requests, clew: await open({ embedder: { url: `${url}/v1`, model: "words", key: "k3y" } }) };
  }

  it("outlasts a rate limit, and halves a batch that is too large", async () => {
    const { clew, requests } = await embedding((input, count) => {
      if (count === 1) return [429, "Slow down."];
      return input.length > 1 ? [400, "The input is too large."] : undefined;
    });
    await clew.add(folderOf(NOTES));
    expect(await nearest(clew, NOTES["soup.md"])).toEqual(["soup.md", "boat.md"]);
    expect(requests[0]).toMatchObject({ path: "/v1/embeddings", headers: { authorization: "Bearer k3y" } });
  });

  it("leaves a search to the words while the server is down", async () => {
    let isDown = false;
    const { clew } = await embedding(() => (isDown ? [503, "Loading."] : undefined));
    await clew.add(folderOf(NOTES));
    isDown = true;
    const found = await clew.search("cumin");
    expect([keysOf(found)[0], found.telemetry.usedVectors]).toEqual(["soup.md", false]);
    expect(clew.notices.at(-1).message).toContain("503");
  });
});
