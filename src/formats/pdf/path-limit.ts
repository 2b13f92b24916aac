/** A piece of a page's operator list. */
export interface Operators {
  fnArray: number[];
  argsArray: unknown[];
}

export type OperatorCodes = Record<"constructPath" | "clip" | "eoClip" | "shadingFill", number>;

const MAX_PATHS = 20_000;

/**
 * Keeps a page such as a map or a scatter plot from filling the memory. Past the limit, each stretch of its paths is
 * replaced with one shading, which stands for paint of unknown colours.
 */
export class PathLimit {
  readonly #codes: OperatorCodes;
  #paths = 0;
  #last: number | undefined;

  constructor(codes: OperatorCodes) {
    this.#codes = codes;
  }

  /** A copy of the page's next operators, within the limit. */
  apply({ fnArray, argsArray }: Operators): Operators {
    const { constructPath, clip, eoClip, shadingFill } = this.#codes;
    const kept: Operators = { fnArray: [], argsArray: [] };

    for (const [index, code] of fnArray.entries()) {
      const isClip = this.#last === clip || this.#last === eoClip;
      const isExcess = code === constructPath && !isClip && ++this.#paths > MAX_PATHS;
      this.#last = code;
      if (isExcess && kept.fnArray.at(-1) === shadingFill) continue;

      kept.fnArray.push(isExcess ? shadingFill : code);
      kept.argsArray.push(isExcess ? null : argsArray[index]);
    }
    return kept;
  }
}
