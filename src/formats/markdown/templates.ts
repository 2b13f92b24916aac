import { countWhile } from "../../core/algorithms/sorted.ts";
import type { Span } from "../../core/model/document.ts";
import type { SourceDocument } from "../../core/model/source.ts";
import type { Block } from "../../core/model/structure.ts";
import { unassertedSpans } from "../../core/text/hidden.ts";
import { gapAt } from "./clew-marks.ts";

/** `templates/`, `_Templates/` or `99 - Templates/`, anywhere below the source's root. */
const TEMPLATE_FOLDER = /(?:^|\/)[^\p{L}/]{0,12}templates?\//iu;
const TEMPLATE_PROPERTY = /^[ \t]{0,80}(?:- )?(?:template::|:template:) +\S/im;

/** Marks a note's templates: the whole note if its path says so, or else each outline block that has `template::`. */
export function withTemplates(note: SourceDocument): SourceDocument {
  const { key, text, noteName = "", blocks = [] } = note;
  if (TEMPLATE_FOLDER.test(key)) return asTemplate(note);

  // A page that marks some of its blocks as templates is not one itself, whatever its name.
  const templates = TEMPLATE_PROPERTY.test(text) ? templateBlocks(text, blocks) : [];
  if (templates.length === 0) {
    const isNamedOne = /template/i.test(noteName) && unassertedSpans(text).some(({ kind }) => kind === "placeholder");
    return isNamedOne ? asTemplate(note) : note;
  }

  const isOutside = ({ start }: Span) =>
    start >= (templates[countWhile(templates, (template) => template.start <= start) - 1]?.end ?? 0);
  const starts = new Set(templates.map(({ start }) => start));
  const ends = new Set(templates.map(({ end }) => end));

  return {
    ...note,
    templates,
    blocks: blocks.flatMap((block) => [
      ...(starts.has(block.start) ? [gapAt(block.start)] : []),
      block,
      ...(ends.has(block.end) ? [gapAt(block.end)] : []),
    ]),
    links: note.links?.filter(isOutside),
    tasks: note.tasks?.filter(isOutside),
    properties: note.properties?.filter(isOutside),
  };
}

/** Marks a whole note as a template. The note can be searched and shown, but gives no links, tasks or properties. */
export function asTemplate(note: SourceDocument): SourceDocument {
  return { ...note, templates: [{ start: 0, end: note.text.length }], links: [], tasks: [], properties: [] };
}

/** The spans of the blocks that have the template property, each with its children. */
function templateBlocks(text: string, blocks: readonly Block[]): Span[] {
  const templates: Span[] = [];
  let openLevel: number | undefined;

  for (const { kind, start, end } of blocks) {
    const written = text.slice(start, end);
    const level = levelOf(written);

    if (openLevel !== undefined && level > openLevel) {
      templates.at(-1)!.end = end;
    } else {
      const isTemplate = kind !== "code" && /^\s*[-*]+\s/.test(written) && TEMPLATE_PROPERTY.test(written);
      const isFrontMatter = written.startsWith("---");
      openLevel = isTemplate && !isFrontMatter ? level : undefined;
      if (openLevel !== undefined) templates.push({ start, end });
    }
  }
  return templates;
}

/** How deep a block lies: by its stars in Org, and by its indent in Markdown. */
function levelOf(block: string): number {
  return /^(?:\*+(?= )|[ \t]*)/.exec(block)![0].replaceAll("\t", "    ").length;
}
