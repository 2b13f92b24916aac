// Reads JSON Canvas 1.0 (https://jsoncanvas.org), the format of Obsidian's canvases.
import { BadFile } from "../problems.ts";
import type { Board, Card } from "./board.ts";
import { type Entry, entriesIn, numberIn, stringIn } from "./json-entries.ts";

/** Each card is compared with each group, since only its place says which group it is in. */
const MAX_GROUPS = 1000;

type Box = Card & { right: number; bottom: number; area: number; isGroup: boolean };

export function boardOfCanvas({ nodes, edges }: Entry): Board {
  const boxes = entriesIn(nodes).map(boxOf);
  const groups = boxes.filter(({ isGroup }) => isGroup).sort((left, right) => left.area - right.area);
  if (groups.length > MAX_GROUPS)
    throw new BadFile("too-large", "It has over the limit of 1,000 groups. Split it into smaller canvases.");

  // Repeated ids are dropped and a parent is larger than its group, so no group can come to hold itself.
  const placeOf = new Map(groups.map((group, place) => [group.id, place]));
  const unique = groups.filter((group, place) => placeOf.get(group.id) === place);
  const placed = (box: Box): Card => ({ ...box, group: unique.find((group) => holds(group, box))?.id });

  return {
    cards: boxes.filter(({ isGroup }) => !isGroup).map(placed),
    groups: unique.map(placed),
    arrows: entriesIn(edges).map((edge) => ({
      from: stringIn(edge.fromNode),
      to: stringIn(edge.toNode),
      label: stringIn(edge.label),
      hasHeadAtStart: edge.fromEnd === "arrow",
      hasHeadAtEnd: edge.toEnd !== "none",
    })),
  };
}

function boxOf(node: Entry): Box {
  const [x, y, width, height] = [numberIn(node.x), numberIn(node.y), numberIn(node.width), numberIn(node.height)];
  const size = { right: x + width, bottom: y + height, area: width * height };
  return { id: stringIn(node.id), x, y, ...size, text: textOf(node), isGroup: node.type === "group" };
}

/** A file's card is a link to it, by its path from the vault. */
function textOf({ text, label, url, file, subpath }: Entry): string {
  if (typeof file === "string" && file !== "") return `[[${file.replace(/\.md$/, "")}${stringIn(subpath)}]]`;
  return stringIn(text ?? label ?? url);
}

function holds(group: Box, box: Box): boolean {
  const isInside = group.x <= box.x && group.y <= box.y && box.right <= group.right && box.bottom <= group.bottom;
  return isInside && (!box.isGroup || group.area > box.area);
}
