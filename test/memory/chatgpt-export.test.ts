import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, it } from "vitest";
import { folderOf, open } from "../support/fixtures.ts";

const conversation = (title) => {
  const message = { author: { role: "user" }, content: { parts: [`Tell me about ${title}.`] }, create_time: 1.7e9 };
  return Buffer.from(JSON.stringify([{ id: title, title, mapping: { a: { message } }, current_node: "a" }]));
};

const fileOf = (bytes) => join(folderOf({ "export.zip": Buffer.from(bytes) }), "export.zip");

/** Changes the size that an archive's index states for an entry. */
function stating(size, name, zip) {
  const bytes = Buffer.from(zip);
  bytes.writeUInt32LE(size, bytes.lastIndexOf(name) - 22);
  return bytes;
}

const INNER = "User Online Activity/Conversations_a1-chatgpt-0001.zip";

it.each([0, 6])(
  "reads every conversation file of an inner archive at level %i, and unpacks no picture",
  async (level) => {
    // The picture's stated size is wrong, so unpacking it would fail.
    const files = { "conversations-000.json": conversation("Varnish"), "conversations-001.json": conversation("Oars") };
    const inner = stating(4e9, "file-1.png", zipSync({ ...files, "file-1.png": new Uint8Array(5000) }));
    const outer = zipSync({
      [INNER]: [inner, { level }],
      [INNER.replace("0001", "0002")]: [zipSync({ "conversations-002.json": conversation("Rope") }), { level }],
      "User Online Activity/Files_a1-files-0001.zip": Buffer.from("Never opened."),
    });

    const clew = await open({ embedder: false });
    expect(await clew.conversations.import(fileOf(outer))).toMatchObject({ documents: 3, failures: [] });
    expect((await clew.show("Oars")).text).toBe("Me: Tell me about Oars.");
  },
);

it.each([
  ["conversations.json", 3e8, /conversations.json, which is over the limit of 250 MB/],
  [INNER, 4e9, /archives that unpack to over the limit/],
  ["conversations.json", 10, /is damaged/],
])("refuses an export in which %s states %i bytes", async (name, size, message) => {
  const clew = await open({ embedder: false });
  const zip = stating(size, name, zipSync({ [name]: conversation("Oars") }));
  await expect(clew.conversations.import(fileOf(zip))).rejects.toThrow(message);
});
