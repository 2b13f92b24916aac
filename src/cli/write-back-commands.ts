import type { CommandSpec } from "./command-spec.ts";

export const WRITE_BACK_COMMANDS: CommandSpec[] = [];
