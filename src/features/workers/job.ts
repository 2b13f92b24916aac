/** A range of units, by their ids: those after `after`, up to and including `upTo`. */
export interface UnitRange {
  after: number;
  upTo: number;
}

/** What a worker does. Each task can be done twice, or by two workers at once, with no harm. */
export type Task =
  | { stage: "read"; source: string; uri: string; embeds: boolean; usesLlm: boolean }
  | { stage: "extract" }
  | ({ stage: "embed" | "entail" | "llm"; sources?: string[] } & UnitRange)
  | { stage: "index" };

export interface Job {
  id: string;
  task: Task;
  priority: number;
}

export const PRIORITY = { interactive: 10, reading: 5, bulk: 0, last: -5 };

/** How often a stage is tried again, and the seconds before the first time. Each wait is about twice the last. */
export const RETRIES: Record<Task["stage"], { retryLimit: number; retryDelay: number }> = {
  read: { retryLimit: 3, retryDelay: 5 },
  extract: { retryLimit: 3, retryDelay: 1 },
  embed: { retryLimit: 5, retryDelay: 1 },
  entail: { retryLimit: 4, retryDelay: 5 },
  llm: { retryLimit: 4, retryDelay: 30 },
  index: { retryLimit: 2, retryDelay: 60 },
};

export function describeTask(task: Task): string {
  if (task.stage === "read") return `read ${task.uri}`;
  return "after" in task ? `${task.stage} units ${task.after + 1} to ${task.upTo}` : task.stage;
}
