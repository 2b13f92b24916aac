import type { Caller } from "./caller.ts";

export class WriteBack {
  /** @internal */
  constructor(_caller: Caller) {}
}
