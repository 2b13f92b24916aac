import { pageLabel } from "../../display/title.ts";
import type { DocumentRef } from "../../model/document.ts";
import type { ShownDocument } from "../../operations/documents/find-document.ts";
import type { Screen } from "../screen.ts";
import { safe, safeLine } from "../text.ts";

export function renderDocument({ document, text, profile }: ShownDocument, screen: Screen): string[] {
  const fields = Object.entries(profile?.fields ?? {}).flatMap(([name, field]) =>
    field ? `${name}: ${field.value}` : [],
  );
  const read = profile
    ? [
        "",
        screen.dim(
          safeLine(
            `By the LLM: ${[`${profile.class.name ?? "no class"} (${profile.class.band})`, ...fields].join(" · ")}`,
          ),
        ),
      ]
    : [];
  const { derived, media } = document;
  const remark = derived
    ? "A program made these words from a picture, so they may be wrong."
    : media?.pending && "Its picture has not been read yet.";
  const whose = document.sharedBy ? [screen.dim(`From ${safeLine(document.sharedBy)}:`), ""] : [];
  return [...whose, ...textLines(text, document, screen), ...read, ...(remark ? ["", screen.dim(remark)] : [])];
}

/** The text, with each slide, chapter or cell under the name by which it is cited. */
function textLines(text: string, document: DocumentRef, screen: Screen): string[] {
  if (!document.dividedInto) return [safe(text).trimEnd()];

  return text
    .split("\f")
    .flatMap((part, index) =>
      part.trim()
        ? ["", screen.dim(`[${pageLabel(document, index + 1)}]`), safe(part).replace(/^\n+/, "").trimEnd()]
        : [],
    )
    .slice(1);
}
