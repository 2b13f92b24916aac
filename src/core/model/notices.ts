/** Routes notices to the request that caused them, in a server where many requests share one connection. */
import { AsyncLocalStorage } from "node:async_hooks";
import type { Notice } from "./progress.ts";

type Listener = (notice: Notice) => void;

/** The codes of the notices that concern only the caller's own request. Any other notice may name the server's files or addresses. */
const FOR_ANY_CALLER = new Set([
  "caveat",
  "language",
  "no-extends",
  "not-embedded",
  "not-reranked",
  "not-scrubbed",
  "removed-earlier",
  "small-budget",
]);

const WITHHELD: Notice = {
  code: "server-notice",
  message: "The server could not do all of that in the usual way. Its owner can see why in its log.",
};

const listeners = new AsyncLocalStorage<Listener>();

/** Wraps a listener so that it is told each message only once. */
export function onceEach(listener: Listener): Listener {
  const told = new Set<string>();
  return (notice) => {
    if (told.has(notice.message)) return;
    told.add(notice.message);
    listener(notice);
  };
}

/** Gives a listener that tells `notify`, and also the request that is being served at the time of this call. */
export function alsoToRequest(notify: Listener): Listener {
  const request = listeners.getStore();
  return (notice) => {
    notify(notice);
    request?.(notice);
  };
}

/** Runs one request of a server, and gives `onNotice` each notice that this request causes, once. */
export async function withNotices<Result>(
  { isOwner, onNotice }: { isOwner: boolean; onNotice: Listener },
  work: () => Promise<Result>,
): Promise<Result> {
  const tell = onceEach(onNotice);
  let isOver = false;

  const listener: Listener = (notice) => {
    const { code, message } = isOwner || FOR_ANY_CALLER.has(notice.code) ? notice : WITHHELD;
    if (!isOver) tell({ code, message });
  };

  try {
    return await listeners.run(listener, work);
  } finally {
    isOver = true;
  }
}
