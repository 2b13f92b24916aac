import type { CommandSpec } from "./command-spec.ts";

export const TASK_COMMANDS: CommandSpec[] = [];
