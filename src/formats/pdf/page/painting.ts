import type { Box } from "./geometry.ts";
import type { Font, FontGlyph, Place } from "./text-cursor.ts";

export interface Glyph extends Place {
  text: string;
  /** The glyph's code in its font. */
  code: FontGlyph["originalCharCode"];
  font: Font;
  /** As `#rrggbb`. It is undefined if the glyph is not of one plain colour. */
  colour?: string;
  /** From 0, for a glyph that leaves no mark, to 1. */
  opacity: number;
  /** How many shapes were painted before it. */
  order: number;
  /** What was painted just before it: another glyph, a space, or the start of a text object. */
  follows: "glyph" | "space" | "start";
  isStruck?: boolean;
}

/** Anything painted that is not text. */
export interface Shape extends Box {
  /** A `fill` is exactly its box. A `figure` is any other path, and lies somewhere inside its box. */
  kind: "line" | "fill" | "figure" | "picture";
  /** As `#rrggbb`. It is undefined unless the shape is of one plain, opaque colour. */
  colour?: string;
  order: number;
}

/** What a page or an annotation paints, in the order of painting. */
export interface Painting {
  glyphs: Glyph[];
  shapes: Shape[];
  /** Whether some text is in a font that could not be loaded. */
  hasLostText: boolean;
}

export const BLACK = "#000000";
export const WHITE = "#ffffff";

/** The largest difference between two colours in red, green or blue, from 0 to 1. */
export function contrastOf(one: string, other: string): number {
  const left = Number.parseInt(one.slice(1), 16);
  const right = Number.parseInt(other.slice(1), 16);
  let most = 0;
  for (let shift = 0; shift < 24; shift += 8)
    most = Math.max(most, Math.abs(((left >> shift) & 255) - ((right >> shift) & 255)));
  return most / 255;
}
