import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { useTitle } from "../parts/use-title.ts";
import { Pending } from "../parts/waiting.tsx";
import { counted, formatNumber } from "../parts/wording.ts";
import { call, listUploads } from "../server/client.ts";
import type { Status } from "../server/types.ts";
import { storeChanged, useLoad, useRevision } from "../server/use-load.ts";
import { useViewer } from "../shell/viewer.ts";
import { AddForm } from "./add-form.tsx";
import { DropZone } from "./drop-zone.tsx";
import { Failures } from "./failures.tsx";
import { JobList } from "./job-list.tsx";
import { startJob } from "./jobs.ts";
import { SourceList } from "./source-list.tsx";
import { UploadList } from "./upload-list.tsx";

export function SourcesPage(): JSX.Element {
  const { me, status: load } = useViewer();
  const status = load.result;
  const hasSources = status !== undefined && status.sources.length > 0;
  const uploads = useLoad("uploads", (signal) => listUploads({ signal }), useRevision());
  useTitle("Sources");

  // Another process may have written to the store since the app was opened.
  useEffect(() => {
    if (status) storeChanged();
  }, []);

  return (
    <div class="sources">
      <header class="titled">
        <h1>Sources</h1>
        {me.isOwner && hasSources && (
          <button
            type="button"
            class="button"
            onClick={() => startJob("Sync all", (options) => call("sync", {}, options))}
          >
            Sync all
          </button>
        )}
      </header>
      {!status && <Pending load={load} />}
      {status &&
        (hasSources ? (
          <Figures status={status} />
        ) : (
          <p class="lead">Notes, papers, code, sites and mail: Clew works out what it is given.</p>
        ))}
      <div class="pair">
        {me.isOwner && <AddForm />}
        <DropZone list={uploads.result} />
      </div>
      <JobList />
      {status && status.failures.length > 0 && (
        <section aria-label="Could not be read">
          <h2 class="eyebrow ruled">Could not be read · {formatNumber(status.failures.length)}</h2>
          <Failures failures={status.failures} />
        </section>
      )}
      {status?.partlyRead && (
        <section aria-label="Read in part">
          <h2 class="eyebrow ruled">Read in part · {formatNumber(status.partlyRead.length)}</h2>
          <Failures failures={status.partlyRead} />
        </section>
      )}
      {hasSources && <SourceList sources={status.sources} />}
      <UploadList load={uploads} />
    </div>
  );
}

function Figures({ status }: { status: Status }): JSX.Element {
  const { documents, units, entities, edges, embedder, embedded, wordsOnly, pendingMedia, unjudged = 0 } = status;
  const figures = { Documents: documents, Passages: units, Entities: entities, Facts: edges };
  const unembedded = embedder ? units - embedded - wordsOnly : 0;

  return (
    <>
      <dl class="fields figures">
        {Object.entries(figures).map(([name, figure]) => (
          <div>
            <dt>{name}</dt>
            <dd>{formatNumber(figure)}</dd>
          </div>
        ))}
      </dl>
      {unembedded > 0 && (
        <p class="aside">{counted(unembedded, "passage")} can be found by words alone until the next sync.</p>
      )}
      {unjudged > 0 && (
        <p class="aside">The prose of {counted(unjudged, "document")} is judged for facts at the next sync.</p>
      )}
      {pendingMedia > 0 && (
        <p class="aside">{counted(pendingMedia, "picture has", "pictures have")} not been read yet.</p>
      )}
    </>
  );
}
