type Listener = (event: { data: unknown }) => void;

interface Message {
  chunk?: { fnArray?: unknown[]; argsArray?: unknown[] };
}

/**
 * Joins the two halves of PDF.js within one thread. Its own port for that clones every glyph of every operator list,
 * which takes a quarter of the time to read a paper. This one hands the operators over as they are.
 */
export class DirectPort {
  readonly #listeners = new Set<Listener>();

  postMessage(message: Message, transfer?: ArrayBuffer[] | null): void {
    // The sender empties and reuses the two arrays of a list's chunk.
    const { fnArray, argsArray } = message.chunk ?? {};
    const data =
      fnArray && argsArray
        ? { ...message, chunk: { ...message.chunk, fnArray: [...fnArray], argsArray: [...argsArray] } }
        : structuredClone(message, { transfer: transfer ?? [] });

    void Promise.resolve().then(() => {
      for (const listener of this.#listeners) listener({ data });
    });
  }

  addEventListener(_type: string, listener: Listener, options?: { signal?: AbortSignal }): void {
    this.#listeners.add(listener);
    options?.signal?.addEventListener("abort", () => this.#listeners.delete(listener));
  }
}
