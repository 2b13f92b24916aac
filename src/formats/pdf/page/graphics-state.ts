import { type Box, IDENTITY, type Matrix } from "./geometry.ts";
import { BLACK } from "./painting.ts";
import type { TextStyle } from "./text-cursor.ts";

export interface GraphicsState extends TextStyle {
  transform: Matrix;
  clip: Box;
  /** Whether a mask or a blend mode changes what is painted. */
  isBlended: boolean;
  isClippedToFigure: boolean;
  fill?: string;
  stroke?: string;
  fillOpacity: number;
  strokeOpacity: number;
  groupOpacity: number;
  lineWidth: number;
  renderMode: number;
}

export const startState = (clip: Box): GraphicsState => ({
  transform: IDENTITY,
  clip,
  isBlended: false,
  isClippedToFigure: false,
  fill: BLACK,
  stroke: BLACK,
  fillOpacity: 1,
  strokeOpacity: 1,
  groupOpacity: 1,
  lineWidth: 1,
  renderMode: 0,
  fontSize: 0,
  charSpacing: 0,
  wordSpacing: 0,
  horizontalScale: 1,
  leading: 0,
  rise: 0,
});

export const isOpaque = (state: GraphicsState, opacity: number): boolean =>
  opacity * state.groupOpacity > 0.95 && !state.isBlended && !state.isClippedToFigure;

/** Render modes 0 to 3 fill a glyph, outline it, do both and do neither. Modes 4 to 7 also clip to it. */
export function inkOf(state: GraphicsState): { colour?: string; opacity: number } {
  const { fill, stroke, fillOpacity, strokeOpacity, renderMode, groupOpacity } = state;
  const mode = renderMode % 4;
  const colour = [fill, stroke, fill === stroke ? fill : undefined][mode];
  const opacity = [fillOpacity, strokeOpacity, Math.max(fillOpacity, strokeOpacity)][mode] ?? Number(renderMode === 7);
  return { colour: state.isBlended ? undefined : colour, opacity: opacity * groupOpacity };
}
