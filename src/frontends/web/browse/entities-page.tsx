import type { JSX } from "preact";
import { Empty } from "../parts/empty.tsx";
import { QueryField } from "../parts/query-field.tsx";
import { Tabs } from "../parts/tabs.tsx";
import { useTitle } from "../parts/use-title.ts";
import { Pending } from "../parts/waiting.tsx";
import { counted } from "../parts/wording.ts";
import { call } from "../server/client.ts";
import type { Output } from "../server/types.ts";
import { useCall, useLoad } from "../server/use-load.ts";
import { ScopeFilter } from "../shell/scope-filter.tsx";
import { go, linkTo, linkToEntity, parameter } from "../state/route.ts";
import { currentScope } from "../state/scope.ts";
import { MemberTable } from "../tables/member-table.tsx";

const ROWS_PER_REQUEST = 1000;

export function EntitiesPage(): JSX.Element {
  const graph = useCall("graph status", currentScope());
  useTitle("Entities");

  return (
    <>
      <h1>Entities</h1>
      <QueryField
        label="Go to a name or an identifier"
        action="Go"
        size="small"
        onSubmit={(name) => go(linkToEntity(name))}
      />
      <ScopeFilter />
      {graph.result ? <Overview graph={graph.result} /> : <Pending load={graph} />}
    </>
  );
}

function Overview({ graph: { types, bestConnected } }: { graph: Output<"graph status"> }): JSX.Element {
  if (types.length === 0)
    return (
      <Empty title="There are no entities here">
        <p>Clew finds them in the links, tasks, registers and sentences of the documents that it is given.</p>
        <a class="button" href={linkTo("sources")}>
          Add documents
        </a>
      </Empty>
    );

  const chosen = parameter("type") || (bestConnected.length > 0 ? "" : types[0]!.type);
  const tabs = [...(bestConnected.length > 0 ? [{ type: "", count: undefined }] : []), ...types].map(
    ({ type, count }) => ({
      label: type || "Best connected",
      count,
      link: linkTo("entities", { type }),
      isCurrent: type === chosen,
    }),
  );

  return (
    <section>
      <Tabs label="Types" tabs={tabs} />
      {chosen ? (
        <OfType key={chosen} type={chosen} />
      ) : (
        <ul class="listing" aria-label="Best connected">
          {bestConnected.map(({ id, name, type, edges }) => (
            <li key={id}>
              <a href={linkToEntity(id)}>
                <span class="name">{name}</span>
                <small>
                  {type} · {counted(edges, "fact")}
                </small>
              </a>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

function OfType({ type }: { type: string }): JSX.Element {
  const select = (offset: number, signal?: AbortSignal) =>
    call("graph select", { type, offset, limit: ROWS_PER_REQUEST, ...currentScope() }, { signal });
  const selection = useLoad([type, currentScope()], (signal) => select(0, signal));
  if (!selection.result) return <Pending load={selection} />;

  const { rows, count, notes = [] } = selection.result;
  const readFrom = async (offset: number, signal?: AbortSignal) => (await select(offset, signal)).rows;
  return (
    <>
      {notes.map((note) => (
        <p key={note}>{note}</p>
      ))}
      <MemberTable name={type} first={rows} count={count} readFrom={readFrom} />
    </>
  );
}
