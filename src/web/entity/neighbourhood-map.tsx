import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { counted, inWords, shortened } from "../parts/wording.ts";
import { isOpen, linkToSpan } from "../quotes/place.ts";
import type { Edge } from "../server/types.ts";
import { linkToEntity } from "../state/route.ts";
import { useWidth } from "../state/use-width.ts";
import { arrange, type Spot } from "./arrange.ts";
import { isExpanded, type Ring, toggle } from "./neighbourhood.ts";

const MARGIN = { x: 96, y: 46 };
const LABEL_LENGTH = 24;
const MOST_LABELLED_EDGES = 14;
const HUES = 6;
const BEND = 0.11;
const ARROW_GAP = 14;

/** It shrinks to fit until its words would be too small, and then it scrolls. */
const SMALLEST_SCALE = 0.75;

/** For the pointer. The list of facts does all the same for the keyboard and for screen readers. */
export function NeighbourhoodMap({ rings }: { rings: readonly Ring[] }): JSX.Element {
  const { spots, edges, leftOut } = useMemo(() => arrange(rings), [rings]);
  const [frame, room] = useWidth<HTMLDivElement>();
  const all = [...spots.values()];
  const types = [...new Set(all.map(({ type }) => type))];
  const hueOf = (type: string) => ({ "--hue": `var(--hue-${types.indexOf(type) % HUES})` });

  const [left, width] = extentOf(
    all.map(({ x }) => x),
    MARGIN.x,
  );
  const [top, height] = extentOf(
    all.map(({ y }) => y),
    MARGIN.y,
  );
  const scale = Math.max(SMALLEST_SCALE, Math.min(1, room / width));

  const latest = spots.get(rings.at(-1)!.centre) ?? all[0]!;
  useLayoutEffect(() => {
    frame.current!.scrollLeft = (latest.x - left) * scale - room / 2;
  }, [latest, room]);

  return (
    <figure class={edges.length > MOST_LABELLED_EDGES ? "map crowded" : "map"} aria-label="Neighbourhood">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must be able to reach it */}
      <div ref={frame} class="scroller" tabIndex={0}>
        <svg
          viewBox={`${left} ${top} ${width} ${height}`}
          width={width * scale}
          height={height * scale}
          aria-hidden="true"
        >
          <marker
            id="arrow"
            viewBox="0 0 8 8"
            refX="6"
            refY="4"
            markerWidth="9"
            markerHeight="9"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M1 1l6 3-6 3z" />
          </marker>
          {edges.map((edge) => {
            const parallel = edges.filter(({ source, target }) => source === edge.source && target === edge.target);
            return <Line key={edge.id} edge={edge} spots={spots} rank={parallel.indexOf(edge)} />;
          })}
          {all.map((spot, place) => (
            <g key={spot.id} style={hueOf(spot.type)} transform={`translate(${spot.x} ${spot.y})`}>
              <Dot spot={spot} isCentre={place === 0} />
            </g>
          ))}
        </svg>
      </div>
      <figcaption>
        {types.map((type) => (
          <span class="legend" style={hueOf(type)}>
            {inWords(type)}
          </span>
        ))}
        <span class="hint">
          {leftOut > 0 && `${counted(leftOut, "more is", "more are")} in the list. `}
          Click a dot to expand it, a name for its page, or a line for its source.
        </span>
      </figcaption>
    </figure>
  );
}

function extentOf(values: readonly number[], margin: number): [start: number, length: number] {
  const start = Math.min(...values) - margin;
  return [start, Math.max(...values) + margin - start];
}

function Dot({ spot: { id, name, y }, isCentre }: { spot: Spot; isCentre: boolean }): JSX.Element {
  const isAbove = y < -20;
  return (
    <>
      <title>{name}</title>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the list of facts has a button for each */}
      <g
        class={isCentre ? "dot centre" : isExpanded(id) ? "dot expanded" : "dot"}
        onClick={() => isCentre || toggle(id)}
      >
        <circle class="reach" r="17" />
        <circle r={isCentre ? 11 : 8} />
        {!isCentre && <path class="sign" d={isExpanded(id) ? "M-3.5 0h7" : "M-3.5 0h7M0-3.5v7"} />}
      </g>
      <a href={linkToEntity(id)} tabindex={-1}>
        <text class={isCentre ? "map-name centre" : "map-name"} y={isCentre ? 32 : isAbove ? -19 : 29}>
          {shortened(name, LABEL_LENGTH)}
        </text>
      </a>
    </>
  );
}

/** It bends to its own right, so that the edges between one pair lie apart. */
function Line({ edge, spots, rank }: { edge: Edge; spots: Map<string, Spot>; rank: number }): JSX.Element | null {
  const [from, to] = [spots.get(edge.source)!, spots.get(edge.target)!];
  if (from === to) return null;

  const bend = BEND * (1 + 2 * rank);
  const pull = { x: (from.x + to.x) / 2 - (to.y - from.y) * bend, y: (from.y + to.y) / 2 + (to.x - from.x) * bend };
  const short = ARROW_GAP / Math.hypot(to.x - pull.x, to.y - pull.y);
  const curve = `M${from.x} ${from.y}Q${pull.x} ${pull.y} ${to.x + (pull.x - to.x) * short} ${to.y + (pull.y - to.y) * short}`;
  const evidence = edge.evidence?.[0];

  return (
    <a
      class={evidence && isOpen(evidence) ? "line open" : "line"}
      href={evidence && linkToSpan(evidence)}
      tabindex={-1}
    >
      <title>{`${from.name} ${inWords(edge.type)} ${to.name}`}</title>
      <path class="reach" d={curve} />
      <path d={curve} marker-end="url(#arrow)" />
      <text x={(from.x + 2 * pull.x + to.x) / 4} y={(from.y + 2 * pull.y + to.y) / 4 + 4}>
        {inWords(edge.type)}
      </text>
    </a>
  );
}
