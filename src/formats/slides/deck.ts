// What PowerPoint's and OpenDocument's presentations have in common.
import { type Content, type Inline, type Note, type Part, plain } from "../content/content.ts";
import { hasWords, joinParts, wordsIn } from "../content/inlines.ts";

export interface Slide {
  title: Inline[];
  /** In reading order. */
  body: Part[];
  /** The footers and fixed dates that the slide shows. */
  footers: string[];
  speakerNotes: Inline[][];
  comments: Note[];
  hasPicture: boolean;
}

/** The titles that programs put in a file's properties by themselves. */
const DEFAULT_TITLE = /power ?point|^(?:presentation|slide|untitled)\b[\s\d]*$|PptxGenJS/i;

/** A deck's content. A hidden slide is `undefined`, and is still counted, so that later slides keep their numbers. */
export function deckOf(slides: readonly (Slide | undefined)[], properties: Omit<Content, "parts">): Content {
  const first = slides.find(Boolean);
  const seenFooters = new Set<string>();

  const parts = slides.flatMap((slide, index): Part[] => {
    const rest = slide ? [...bodyOf(slide), ...notesOf(slide, seenFooters)] : [];
    const end: Part[] = index < slides.length - 1 ? [{ kind: "break" }] : [];
    if (slide && hasWords(slide.title))
      return [{ kind: "heading", level: slide === first ? 1 : 2, inlines: slide.title }, ...rest, ...end];

    // With no heading of its own, a slide's text would be taken to stand under the title of the slide before it.
    const hasText = hasWords(joinParts(rest));
    const heading: Part[] = hasText ? [{ kind: "heading", level: 2, inlines: plain(`Slide ${index + 1}`) }] : [];
    return [...heading, ...rest, ...end];
  });

  // A title in the properties is often left over from a template, so the first slide's is preferred.
  const title = wordsIn(first?.title ?? []) || (DEFAULT_TITLE.test(properties.title ?? "") ? "" : properties.title);
  return { parts, title, date: properties.date };
}

function bodyOf({ title, body, hasPicture }: Slide): Part[] {
  return hasPicture && body.length === 0 && !hasWords(title) ? [{ kind: "unread", what: "a slide of pictures" }] : body;
}

/** A footer is given once, on the first slide that shows it. */
function notesOf({ footers, speakerNotes, comments }: Slide, seenFooters: Set<string>): Note[] {
  const fresh = footers.filter((footer) => footer !== "" && !seenFooters.has(footer) && seenFooters.add(footer));
  return [
    ...fresh.map((footer): Note => ({ kind: "note", label: "Footer", inlines: plain(footer) })),
    ...speakerNotes.filter(hasWords).map((inlines): Note => ({ kind: "note", label: "Speaker notes", inlines })),
    ...comments,
  ];
}
