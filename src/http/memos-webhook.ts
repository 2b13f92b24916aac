import type { Clew } from "../clew.ts";
import type { App } from "./context.ts";

export function addMemosWebhook(_app: App, _owner: Clew): void {}

/** For the API description. */
export const WEBHOOK_PATHS = {};
