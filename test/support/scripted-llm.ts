import { createServer } from "node:http";
import { places } from "./fixtures.ts";

/** An OpenAI-compatible server on loopback. `handle` is given each request's body, its response, and how many there have been. */
export async function llmServer(handle) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()));
    requests.push({ ...body, at: Date.now(), authorization: request.headers.authorization });
    await handle(body, response, requests.length);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  places.later(() => {
    server.closeAllConnections();
    server.close();
  });
  return { requests, url: `http://127.0.0.1:${server.address().port}/v1` };
}

export const eventOf = (content) => `data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\n`;

/** Settings for an LLM that answers questions and extracts nothing. It streams, a few characters at a time, what `replyTo` gives. */
export async function streamingLlm(replyTo, settings = {}) {
  const { requests, url } = await llmServer(async (body, response) => {
    const reply = await replyTo(JSON.parse(body.messages[1].content), response, body);
    if (reply === undefined) return;
    for (const piece of (typeof reply === "string" ? reply : JSON.stringify(reply)).match(/.{1,7}/gs) ?? [""])
      response.write(eventOf(piece));
    response.end("data: [DONE]\n\n");
  });
  return { requests, llm: { url, model: "scripted", ...settings, models: { extract: false, ...settings.models } } };
}

export const claimOf = (text, ...quotes) => ({ quotes: quotes.map((quote) => ({ source: 1, quote })), text });
