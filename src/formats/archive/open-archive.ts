import { type Unzipped, unzipSync } from "fflate";
import { MAX_CONTAINER_BYTES } from "../limits.ts";
import { BadFile } from "../problems.ts";

/**
 * Unpacks the wanted entries of a ZIP file. Their stated sizes are added up first, so an archive past the limit is
 * refused before anything is unpacked.
 */
export function openArchive(
  bytes: Uint8Array,
  isWanted: (name: string) => boolean,
  limit: number = MAX_CONTAINER_BYTES,
): Unzipped {
  let unpacked = 0;
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (isWanted(name)) unpacked += originalSize;
      return false;
    },
  });
  if (unpacked > limit)
    throw new BadFile("too-large", `It unpacks to over the limit of ${limit / 1e6} MB. Split it into smaller files.`);

  return unzipSync(bytes, { filter: ({ name }) => isWanted(name) });
}
