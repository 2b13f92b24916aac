import type { Clew } from "../../clew.ts";
import type { CallOptions } from "../../domain/progress.ts";
import type { Failure } from "../../domain/source.ts";
import type { Caller } from "../caller.ts";

export class Memos {
  constructor(_clew: Clew, _caller: Caller) {}

  /** Answers the commands in those of some sources, by address, that are Memos servers with writing on. */
  async answerCommands(_sources: readonly string[], _call: CallOptions): Promise<Failure[]> {
    return [];
  }
}
