import type { JSX } from "preact";
import { Quote } from "../quotes/quote.tsx";
import { call } from "../server/client.ts";
import { GroupTable } from "../tables/group-table.tsx";
import { MemberTable } from "../tables/member-table.tsx";
import type { AnswerProps } from "./answer-props.ts";

/** Shows a set or a count: its groups, its members, and any figure that a document states itself. */
export function Members({ answer, input }: AnswerProps): JSX.Element {
  const { groups = [], rows = [], claims, telemetry } = answer;
  const stated = telemetry.llm?.kept ? [] : claims.slice(1).flatMap(({ citations }) => citations.slice(0, 1));

  return (
    <>
      {groups.length > 0 && <GroupTable answer={answer} />}
      {rows.length > 0 && <AnswerRows answer={answer} input={input} />}
      {stated.map((citation) => (
        <Quote citation={citation} />
      ))}
    </>
  );
}

export function AnswerRows({ answer: { rows = [], count = rows.length, plan }, input }: AnswerProps): JSX.Element {
  const readFrom = async (offset: number, signal?: AbortSignal) =>
    (await call("ask", { ...input, offset }, { signal })).rows ?? [];

  return <MemberTable name={plan.of?.type ?? "Member"} first={rows} count={count} readFrom={readFrom} />;
}
