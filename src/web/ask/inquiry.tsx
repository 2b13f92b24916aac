import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ProblemNotice } from "../parts/problem-notice.tsx";
import { progressLabel } from "../parts/progress-label.ts";
import { QueryField } from "../parts/query-field.tsx";
import { Waiting } from "../parts/waiting.tsx";
import { call } from "../server/client.ts";
import type { Answer, Claim, Input, Progress } from "../server/types.ts";
import { useLoad } from "../server/use-load.ts";
import { go, linkTo } from "../state/route.ts";
import { AnswerView } from "./answer-view.tsx";
import { WrittenClaims } from "./written-claims.tsx";

/** One question, from when it is asked. Leaving it hangs up. */
export function Inquiry({ input }: { input: Input<"ask"> }): JSX.Element {
  const [progress, onProgress] = useState<Progress>();
  const [claims, setClaims] = useState<Claim[]>([]);

  const { result, problem, retry } = useLoad(input, (signal) => {
    setClaims([]);
    return call("ask", input, { signal, onProgress, onClaim: (claim) => setClaims((earlier) => [...earlier, claim]) });
  });

  const followUp = (q: string) => go(linkTo("ask", { q, after: [...(input.after ?? []), input.question] }));

  return (
    <>
      <p class="unseen" role="status">
        {result && announcementOf(result)}
      </p>
      {result && <AnswerView answer={result} input={input} />}
      {result?.status === "answered" && (
        <QueryField label="Ask a follow-up" action="Follow up" size="small" onSubmit={followUp} />
      )}
      <ProblemNotice problem={problem} retry={retry} />
      {!result && !problem && (
        <div class="answer">
          {claims.length > 0 && <WrittenClaims claims={claims} />}
          <Waiting label={progress ? progressLabel(progress) : "Following the thread…"} />
        </div>
      )}
    </>
  );
}

function announcementOf({ status, answer, claims }: Answer): string {
  if (status === "answered") return `Answered. ${answer ?? claims[0]?.text ?? ""}`;
  return status === "refused" ? "Not answered." : "A name is unclear.";
}
