import type { Caller } from "./caller.ts";

export class Tasks {
  /** @internal */
  constructor(_caller: Caller) {}
}
