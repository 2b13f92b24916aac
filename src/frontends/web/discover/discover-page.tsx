import type { JSX } from "preact";
import { Empty } from "../parts/empty.tsx";
import { Tabs } from "../parts/tabs.tsx";
import { useTitle } from "../parts/use-title.ts";
import { Pending } from "../parts/waiting.tsx";
import { counted } from "../parts/wording.ts";
import { Fact } from "../quotes/fact.tsx";
import { linkToDocument } from "../quotes/place.ts";
import { Quote } from "../quotes/quote.tsx";
import type { Output } from "../server/types.ts";
import { useCall } from "../server/use-load.ts";
import { ScopeFilter } from "../shell/scope-filter.tsx";
import { linkTo, linkToEntity, parameter } from "../state/route.ts";
import { currentScope } from "../state/scope.ts";

type Discovery = Output<"discover themes">;
type Hypothesis = Discovery["hypotheses"][number];

const KINDS = {
  themes: "Themes",
  communities: "Communities",
  central: "Central",
  bridges: "Bridges",
  indirect: "Indirect links",
  missing: "Missing links",
  similar: "Alike",
  gaps: "Gaps",
  summary: "By type",
} as const;

/** A group of this size or smaller offers no link to the groups within it. */
const SMALL_GROUP = 10;

export function DiscoverPage(): JSX.Element {
  const kind = Object.hasOwn(KINDS, parameter("show")) ? (parameter("show") as keyof typeof KINDS) : "themes";
  const within = ((kind === "themes" || kind === "communities") && parameter("within")) || undefined;
  const discovery = useCall(`discover ${kind}`, { ...currentScope(), within });
  useTitle("Discover");

  const tabs = Object.entries(KINDS).map(([show, label]) => ({
    label,
    link: linkTo("discover", { show }),
    isCurrent: show === kind,
  }));
  return (
    <>
      <h1>Discover</h1>
      <p class="aside">
        Hypotheses from your documents and their graph. The quotes are facts; what is made of them is not.
      </p>
      <ScopeFilter />
      <section>
        <Tabs label="Kinds of discovery" tabs={tabs} />
        {within && (
          <p class="aside">
            Within group {within}.{" "}
            <a href={linkTo("discover", { show: kind, within: within.replace(/\.?\d+$/, "") })}>Go up</a>
          </p>
        )}
        {discovery.result ? <Hypotheses kind={kind} discovery={discovery.result} /> : <Pending load={discovery} />}
      </section>
    </>
  );
}

function Hypotheses({ kind, discovery }: { kind: keyof typeof KINDS; discovery: Discovery }): JSX.Element {
  const { hypotheses, nodes, examined, groups } = discovery;
  if (hypotheses.length === 0)
    return (
      <Empty
        title={examined.edges > 0 || examined.passages ? "Nothing of this kind was found" : "There are no facts here"}
      >
        <p>Discovery works from the facts in links, tags, tasks and registers.</p>
      </Empty>
    );

  const isWhole = groups?.count === 1;
  return (
    <>
      {isWhole && <p class="aside">This group does not divide any further.</p>}
      <ol class="hypotheses">
        {hypotheses.map((hypothesis, place) => (
          <li key={`${place} ${hypothesis.text}`}>
            <h2>{hypothesis.text}</h2>
            <p class="about">
              {hypothesis.entities.map((id) => (
                <a href={linkToEntity(id)}>{nodes.find((node) => node.id === id)!.name}</a>
              ))}
              {hypothesis.documents?.map((document) => (
                <a href={linkToDocument(document.id)}>{document.title || document.key}</a>
              ))}
              {hypothesis.group && !isWhole && hypothesis.group.size > SMALL_GROUP && (
                <a href={linkTo("discover", { show: kind, within: hypothesis.group.id })}>{KINDS[kind]} within it →</a>
              )}
            </p>
            <Grounds hypothesis={hypothesis} discovery={discovery} isOpen={place === 0} />
          </li>
        ))}
      </ol>
      <p class="aside">
        From {examined.documents ? counted(examined.documents, "document") : counted(examined.edges, "fact")}.
      </p>
    </>
  );
}

interface GroundsProps {
  hypothesis: Hypothesis;
  discovery: Discovery;
  isOpen: boolean;
}

/** Shows a theme's quotes, or the facts behind any other hypothesis. */
function Grounds({ hypothesis: { citations, edges, group }, discovery, isOpen }: GroundsProps): JSX.Element {
  if (citations?.length === 0)
    return <p class="aside">Its {counted(group!.size, "document")} have no prose that shows it.</p>;

  return (
    <details open={isOpen}>
      <summary>It rests on {citations ? counted(group!.size, "document") : counted(edges.length, "fact")}</summary>
      {citations?.map((citation) => (
        <Quote citation={citation} form="bare" />
      ))}
      {edges.map((id) => (
        <Fact edge={discovery.edges.find((edge) => edge.id === id)!} graph={discovery} />
      ))}
    </details>
  );
}
