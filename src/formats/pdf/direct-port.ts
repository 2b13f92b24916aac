import { type OperatorCodes, type Operators, PathLimit } from "./path-limit.ts";

type Listener = (event: { data: unknown }) => void;

interface Message {
  /** Each page's operator list is sent in chunks, as one stream. */
  streamId: number;
  chunk?: Operators;
}

/**
 * Joins the two halves of PDF.js within one thread. Its own port for that clones every glyph of every operator list,
 * which is slow. This one copies only the arrays that hold the operators, since the sender reuses those.
 */
export class DirectPort {
  readonly #listeners = new Set<Listener>();
  readonly #limits = new Map<number, PathLimit>();
  readonly #codes: OperatorCodes;

  constructor(codes: OperatorCodes) {
    this.#codes = codes;
  }

  postMessage(message: Message, transfer?: ArrayBuffer[] | null): void {
    const { streamId, chunk } = message;
    const data = chunk?.fnArray
      ? { ...message, chunk: { ...chunk, ...this.#limitOf(streamId).apply(chunk) } }
      : structuredClone(message, { transfer: transfer ?? [] });

    void Promise.resolve().then(() => {
      for (const listener of this.#listeners) listener({ data });
    });
  }

  addEventListener(_type: string, listener: Listener, options?: { signal?: AbortSignal }): void {
    this.#listeners.add(listener);
    options?.signal?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  #limitOf(stream: number): PathLimit {
    if (!this.#limits.has(stream)) this.#limits.set(stream, new PathLimit(this.#codes));
    return this.#limits.get(stream)!;
  }
}
