import type { Finding } from "../answer.ts";
import type { QuestionState } from "../question-state.ts";
import { describeDays, recentQuestion, within } from "../shapes/recent.ts";
import { summariseLatest } from "../shapes/synthesis.ts";

/** What was learnt within some days is a summary of the documents that are dated within them. */
export async function fromRecentNotes({ request, context, askInstead }: QuestionState): Promise<Finding | undefined> {
  const recent =
    (request.shape ?? "synthesis") === "synthesis" ? recentQuestion(request.text, request.today) : undefined;
  const hasCommits = () =>
    context.store.view(request.view, async ({ view }) => view.shelves.some(({ kind }) => kind === "commit"));
  if (!recent || (recent.verb === "changed" && (await hasCommits()))) return undefined;

  const view = within(request.view, recent.days);
  const finding = recent.subject
    ? await askInstead({ ...request, view, text: `Summarise ${recent.subject}`, shape: "synthesis" })
    : await context.store.view(view, summariseLatest);

  // A later note may tell what happened in 2019.
  if (finding.status === "refused" && recent.verb === "happened" && /\d{4}/.test(request.text)) return undefined;

  const dated = `dated ${describeDays(recent.days)}`;
  const notes =
    finding.status === "refused"
      ? [`No document ${dated} speaks of that.`]
      : [`This is from the documents ${dated}.`, ...(finding.notes ?? [])];
  return { ...finding, notes, telemetry: { ...finding.telemetry, unitsInScope: undefined } };
}
