import type { JSX } from "preact";
import { describeCount, headlineOf } from "../../../core/display/exactness.ts";
import { counted } from "../parts/wording.ts";
import type { Answer } from "../server/types.ts";

const MAX_HEADLINE_LENGTH = 48;

/** The heading of an answer: the direct answer if there is one, or else the kind of answer that follows. */
export function AnswerHeading({ answer }: { answer: Answer }): JSX.Element {
  const { label, headline, detail } = wordsOf(answer);
  return (
    <header class="answer-heading">
      <h2>
        <span class="eyebrow">{label}</span>{" "}
        {headline && (
          <span class={headline.length > MAX_HEADLINE_LENGTH ? "headline long" : "headline"} dir="auto">
            {headline}
          </span>
        )}
      </h2>
      {detail && <p>{detail}</p>}
    </header>
  );
}

function wordsOf(answer: Answer): { label: string; headline?: string; detail?: string } {
  const { shape, plan, claims, paths = [] } = answer;
  const [label, direct] = ["Answer", headlineOf(answer)];

  // The diagram already names each step of a path between two entities, so the heading only counts them.
  if (plan.to && paths[0]) return { label, headline: `Connected in ${counted(paths[0].edges.length, "step")}` };

  if (shape === "count" || shape === "set") {
    const sentence = claims[0]?.text ?? `${describeCount(answer)}.`;
    const isSaid = direct === null || (direct === describeCount(answer) && !plan.measure);
    return isSaid ? { label, headline: sentence.replace(/\.$/, "") } : { label, headline: direct, detail: sentence };
  }

  if (direct !== null) return { label, headline: direct };
  if (answer.label === "discovery") return { label: "Discovery" };
  if (shape === "synthesis") return { label: "Summary", headline: plan.of?.named?.[0]?.name };
  return { label: "What the documents say" };
}
