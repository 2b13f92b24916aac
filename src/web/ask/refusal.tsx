import type { JSX } from "preact";
import { NoDocuments } from "../parts/empty.tsx";
import { Quote } from "../quotes/quote.tsx";
import { linkTo, linkWith } from "../state/route.ts";
import { isScoped, NO_SCOPE } from "../state/scope.ts";
import type { Answered } from "./answer-view.tsx";
import { Remarks } from "./remarks.tsx";

export function Refusal({ answer, input }: Answered): JSX.Element {
  const { passages, notes, telemetry } = answer;
  if (telemetry.unitsInScope === 0) return <NoDocuments />;

  return (
    <>
      <header class="verdict">
        <h2>
          <span class="eyebrow">No answer</span> <span class="headline long">These documents do not settle it.</span>
        </h2>
        <p>
          {passages.length + notes.length === 0 && "None of them holds the question’s words. "}
          Try the words that a document would use, or{" "}
          {isScoped() ? (
            <a href={linkWith(NO_SCOPE)}>ask all the documents</a>
          ) : (
            <a href={linkTo("search", { q: input.question })}>search the passages</a>
          )}
          .
        </p>
      </header>
      <Remarks answer={answer} />
      {passages.length > 0 && (
        <section>
          <h3 class="eyebrow ruled">These came nearest</h3>
          <ul class="passages" aria-label="Nearest misses">
            {passages.map((citation) => (
              <li>
                <Quote citation={citation} form="brief" emphasis={{ terms: telemetry.terms }} />
              </li>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}
