import type { JSX } from "preact";
import type { Citation } from "../server/types.ts";
import { type Brief, briefOf, withoutPreamble } from "./brief.ts";
import { type Emphasis, emphasisOf } from "./emphasis.ts";
import { isOpen, linkToSpan, locationOf, titleOf } from "./place.ts";
import { markupOf, styledAs, typeset, wrapsOf } from "./typeset.tsx";

/** A citation does not say what kind its document is. */
const CODE_FILE = /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|cs|[ch](?:pp)?|cc|php|sh|ps1|sql|css|toml|ya?ml)$/;

interface Props {
  citation: Citation;
  emphasis?: Emphasis;
  /** `full` is a card with its title. `brief` cuts a long quote short, and `bare` also drops the title. */
  form?: "full" | "brief" | "bare";
}

/** A quote that opens its source. */
export function Quote({ citation, emphasis = {}, form = "full" }: Props): JSX.Element {
  const { quote, document, headings = [] } = citation;
  const isCode = CODE_FILE.test(document.key);
  const { text, isCutBefore, isCutAfter }: Brief =
    form === "full" ? { text: quote } : briefOf(isCode ? quote : withoutPreamble(quote), emphasis.terms ?? []);

  const blankLines = form === "full" ? [] : styledAs("wrap", text.matchAll(/(?<=\n)\s*\n/g));
  const layout = isCode ? [] : [...markupOf(text), ...wrapsOf(text), ...blankLines];

  return (
    <a class={`quote ${form}`} href={linkToSpan(citation)} aria-current={isOpen(citation)} draggable={false}>
      {form !== "bare" && (
        <span class="quote-title">
          <b>{titleOf(document)}</b>
          {headings.slice(-2).map((heading) => ` › ${heading}`)}
        </span>
      )}
      <blockquote
        class={isCode ? "code" : undefined}
        dir="auto"
        data-cut-before={isCutBefore || undefined}
        data-cut-after={isCutAfter || undefined}
      >
        {typeset(text, [...emphasisOf(text, emphasis), ...layout])}
      </blockquote>
      <span class="location">{locationOf(citation)}</span>
    </a>
  );
}
