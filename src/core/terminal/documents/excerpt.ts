import type { Excerpt } from "../../operations/documents/excerpt.ts";
import { counted } from "../../text/counted.ts";
import { linkedLocation } from "../citation.ts";
import type { Screen } from "../screen.ts";
import { safe, wrap } from "../text.ts";

export function renderExcerpt({ quote, length, pages, ...place }: Excerpt, screen: Screen): string[] {
  const extent = `${pages ? `${counted(pages, place.document.dividedInto ?? "page")}; ` : ""}characters ${place.start} to ${place.end} of ${length}`;
  return [
    `${linkedLocation(place, screen)}  ${screen.dim(extent)}`,
    "",
    ...safe(quote)
      .trimEnd()
      .split("\n")
      .flatMap((line) => wrap(line, screen.width)),
  ];
}
