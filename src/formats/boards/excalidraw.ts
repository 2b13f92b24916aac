// Reads an Excalidraw scene. The words of a shape or an arrow are a text element that names it as its container.
import type { Board, Card } from "./board.ts";
import { type Entry, entriesIn, isEntry, numberIn, stringIn } from "./json-entries.ts";

export function boardOfScene(scene: Entry): Board {
  const elements = entriesIn(scene.elements).filter(({ isDeleted }) => !isDeleted);
  const ofType = (...types: string[]) => elements.filter(({ type }) => types.includes(stringIn(type)));

  const [arrows, texts] = [ofType("arrow"), ofType("text")];
  const frames = new Map(ofType("frame", "magicframe").map((frame) => [stringIn(frame.id), frame]));
  const arrowIds = new Set(arrows.map(({ id }) => id));
  const labels = new Map(texts.map((text) => [text.containerId, wordsOf(text)]));

  const cardOf = (element: Entry, text: string): Card => ({
    id: stringIn(element.containerId ?? element.id),
    x: numberIn(element.x),
    y: numberIn(element.y),
    text,
    group: frames.has(stringIn(element.frameId)) ? stringIn(element.frameId) : undefined,
  });
  const links = elements.filter(({ link }) => stringIn(link) !== "");

  return {
    cards: [
      ...texts
        .filter(({ containerId }) => !containerId || !arrowIds.has(containerId))
        .map((each) => cardOf(each, wordsOf(each))),
      ...links.map((each) => ({ ...cardOf(each, stringIn(each.link)), id: `link of ${stringIn(each.id)}` })),
    ],
    groups: [...frames].map(([id, frame]) => ({ ...cardOf(frame, stringIn(frame.name)), id, group: undefined })),
    arrows: arrows.map((arrow) => ({
      from: boundTo(arrow.startBinding),
      to: boundTo(arrow.endBinding),
      label: arrow.id ? labels.get(arrow.id) : undefined,
      hasHeadAtStart: Boolean(arrow.startArrowhead),
      hasHeadAtEnd: arrow.endArrowhead !== null,
    })),
  };
}

/** `text` has the line breaks that make the words fit their shape, and `originalText` has only the author's. */
const wordsOf = ({ originalText, text }: Entry): string => stringIn(originalText) || stringIn(text);

const boundTo = (binding: unknown): string => (isEntry(binding) ? stringIn(binding.elementId) : "");
