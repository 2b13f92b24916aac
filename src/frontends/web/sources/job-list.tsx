import type { JSX } from "preact";
import { Message } from "../parts/message.tsx";
import { ProblemNotice } from "../parts/problem-notice.tsx";
import { progressLabel } from "../parts/progress-label.ts";
import { counted, formatNumber } from "../parts/wording.ts";
import type { SyncReport } from "../server/types.ts";
import { useObserved } from "../state/observable.ts";
import { Failures } from "./failures.tsx";
import { dismissJob, isUnfinished, type Job, jobs } from "./jobs.ts";

export function JobList(): JSX.Element {
  return (
    <ul class="jobs" aria-label="Activity">
      {useObserved(jobs).map((job) => (
        <li key={job.id} class={job.report?.failures.length ? "failed" : job.state}>
          <div>
            <b>{job.title}</b>
            <p class="aside" role="status">
              {outcomeOf(job)}
            </p>
            {job.state === "running" && <Meter job={job} />}
            {job.notices.map(({ message }) => (
              <p key={message} class="notice" role="status">
                <Message text={message} />
              </p>
            ))}
            <ProblemNotice problem={job.problem} />
            <Consent job={job} />
            {job.report && <Failures failures={[...job.report.failures, ...(job.report.partlyRead ?? [])]} />}
          </div>
          <button type="button" class="button" onClick={() => (isUnfinished(job) ? job.cancel() : dismissJob(job))}>
            {isUnfinished(job) ? "Cancel" : "Dismiss"}
          </button>
        </li>
      ))}
    </ul>
  );
}

function Consent({ job }: { job: Job }): JSX.Element | null {
  const { consent, problem } = job;
  if (!consent || problem?.code !== "unconfirmed") return null;

  const agree = () => {
    dismissJob(job);
    consent.give();
  };
  return (
    <button type="button" class="button primary" aria-label={`${consent.verb} ${consent.subject}`} onClick={agree}>
      {consent.verb}
    </button>
  );
}

function Meter({ job: { title, progress } }: { job: Job }): JSX.Element {
  return (
    <>
      <p class="aside">{progress ? progressLabel(progress) : "Starting…"}</p>
      {progress?.total ? (
        <progress key="known" aria-label={title} max={progress.total} value={progress.done} />
      ) : (
        <progress aria-label={title} />
      )}
    </>
  );
}

function outcomeOf({ state, report, whenCancelled }: Job): string {
  if (state === "waiting") return "Waiting its turn";
  if (state === "cancelled") return whenCancelled ?? "Cancelled. What was read by then is kept.";
  return report ? summaryOf(report) : "";
}

function summaryOf(report: SyncReport): string {
  const changes = [
    ...(["added", "updated", "removed"] as const).map(
      (kind) => report[kind] > 0 && `${formatNumber(report[kind])} ${kind}`,
    ),
    report.embedded > 0 && `${counted(report.embedded, "passage")} embedded`,
    report.failures.length > 0 && counted(report.failures.length, "problem"),
  ].filter(Boolean);
  const skipped = report.skipped.map(({ reason, count }) => `${count} ${reason}`).join(", ");

  return `${changes.length > 0 ? `Done: ${changes.join(", ")}.` : "Nothing changed."}${skipped && ` Skipped: ${skipped}.`}`;
}
