import { webHandler } from "../mcp/web-handler.ts";
import type { App } from "./context.ts";
import { jsonBodyOf, withinLimits } from "./limits.ts";
import { explainTo } from "./reply.ts";

export function addMcp(app: App): void {
  const handle = webHandler();

  app.post("/mcp", async (exchange) => {
    const { visitor, options } = exchange.var;
    const response = await handle(exchange.req.raw, await jsonBodyOf(exchange), {
      version: options.version,
      allowsWrites: visitor.name === null && options.allowsMcpWrites === true,
      clew: async () => visitor.clew,
      within: (isTimed, _, work) => withinLimits(exchange, { isTimed }, work),
      explain: (error) => explainTo(exchange, error).error,
    });
    return exchange.newResponse(response.body, response);
  });
}
