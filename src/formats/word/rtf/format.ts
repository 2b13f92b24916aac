import type { Run } from "../../content/content.ts";
import { headingLevelAt } from "./header-tables.ts";
import type { Control } from "./parse-rtf.ts";

/** The formatting in force. A group starts with a copy of its parent's, so its changes end with it. */
export interface Format {
  character: CharacterFormat;
  paragraph: ParagraphFormat;
  href?: string;
}

interface CharacterFormat {
  font?: number;
  isHidden?: boolean;
  isDeleted?: boolean;
  isStruck?: boolean;
  script?: Run["script"];
  /** How far the text is raised by hand, in half points. */
  shift?: number;
  /** Numbers in the colour table. */
  colour?: number;
  highlight?: number;
  shading?: number;
  /** A pattern behind the text, or an outline around it, with which text of any colour shows. */
  hasEffect?: boolean;
}

interface ParagraphFormat {
  style?: number;
  headingLevel?: number;
  list?: number;
  listDepth?: number;
  isInTable?: boolean;
  tableDepth?: number;
  shading?: number;
  hasPattern?: boolean;
}

const DEFAULT_SHIFT = 6;

const CHARACTER_WORDS = new Map<string, (value: number | undefined) => CharacterFormat>(
  Object.entries({
    f: (font) => ({ font }),
    v: (value) => ({ isHidden: value !== 0 }),
    deleted: (value) => ({ isDeleted: value !== 0 }),
    mvf: (value) => ({ isDeleted: value !== 0 }),
    strike: (value) => ({ isStruck: value !== 0 }),
    striked: (value) => ({ isStruck: value !== 0 }),
    super: (value) => ({ script: value === 0 ? undefined : "super" }),
    sub: (value) => ({ script: value === 0 ? undefined : "sub" }),
    nosupersub: () => ({ script: undefined }),
    up: (value = DEFAULT_SHIFT) => ({ shift: value }),
    dn: (value = DEFAULT_SHIFT) => ({ shift: -value }),
    cf: (colour) => ({ colour }),
    highlight: (highlight) => ({ highlight }),
    cb: (shading) => ({ shading }),
    chcbpat: (shading) => ({ shading }),
    chshdng: (value) => ({ hasEffect: value !== 0 }),
    outl: (value) => ({ hasEffect: value !== 0 }),
    shad: (value) => ({ hasEffect: value !== 0 }),
  } satisfies Record<string, (value: number | undefined) => CharacterFormat>),
);

const PARAGRAPH_WORDS = new Map<string, (value: number | undefined) => ParagraphFormat>(
  Object.entries({
    s: (style) => ({ style }),
    outlinelevel: (value = 0) => ({ headingLevel: headingLevelAt(value) }),
    ls: (list) => ({ list }),
    ilvl: (listDepth) => ({ listDepth }),
    intbl: () => ({ isInTable: true }),
    itap: (tableDepth) => ({ tableDepth }),
    cbpat: (shading) => ({ shading }),
    shading: (value) => ({ hasPattern: value !== 0 }),
  } satisfies Record<string, (value: number | undefined) => ParagraphFormat>),
);

/** Applies a control word, if it is one that formats text. */
export function applyFormat(format: Format, { name, value }: Control): void {
  const [ofCharacter, ofParagraph] = [CHARACTER_WORDS.get(name), PARAGRAPH_WORDS.get(name)];
  if (ofCharacter) format.character = { ...format.character, ...ofCharacter(value) };
  else if (ofParagraph) format.paragraph = { ...format.paragraph, ...ofParagraph(value) };
  else if (name === "plain") format.character = {};
  else if (name === "pard") format.paragraph = {};
}
