import { createHash } from "node:crypto";

/** Numbers from 0 to 1, the same for the same seed. */
export function seeded(seed: number): () => number {
  let count = 0;
  return () => createHash("sha256").update(`${seed} ${count++}`).digest().readUInt32LE() / 2 ** 32;
}
