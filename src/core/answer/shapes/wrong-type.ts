/** Checks the type of a passage's direct answer against the type that the question asks for. */
import { EntityResolver } from "../../graph/identity/entity-resolver.ts";
import { nameKey } from "../../model/graph/referent.ts";
import type { Finding } from "../answer.ts";
import type { QuestionState } from "../question-state.ts";

/** Refuses a direct answer that the graph knows only as another type, such as a firm where a person is wanted. */
export async function refuseWrongType(finding: Finding, state: QuestionState): Promise<Finding> {
  const { routing, ontology } = await state.routed();
  const { shape, of, to, show, isYesOrNo } = routing.plan ?? routing.fruitlessPlan ?? {};
  const wanted = shape === "path" && !to && !show && !isYesOrNo && !of?.named ? of?.type : undefined;
  const { answer } = finding;
  if (!answer || wanted === undefined || routing.isOfNotes) return finding;

  const [called = []] = await state.context.store.view(state.request.view, async (transaction) =>
    (await EntityResolver.of(transaction)).for("question").findByNames([nameKey(answer)]),
  );

  // A note may bear the name of anything.
  const types = called.map(({ type }) => type).filter((type) => !ontology.entities.get(type)?.madeFrom);
  return types.length === 0 || types.includes(wanted)
    ? finding
    : { ...finding, status: "refused", answer: null, claims: [], notes: [] };
}
