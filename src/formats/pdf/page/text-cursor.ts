// Places glyphs as section 9.4 of the PDF specification does.
import { IDENTITY, type Matrix, multiply } from "./geometry.ts";

/** A font, as PDF.js exports it. */
export interface Font {
  loadedName: string;
  name?: string;
  fontMatrix?: number[];
  bbox?: number[];
  vertical?: boolean;
  isType3Font?: boolean;
}

/** A glyph, as PDF.js lists it. */
export interface FontGlyph {
  unicode: string;
  originalCharCode: number;
  width: number;
  isSpace: boolean;
  vmetric?: number[];
}

/** The text settings in the graphics state. */
export interface TextStyle {
  font?: Font;
  fontSize: number;
  charSpacing: number;
  wordSpacing: number;
  horizontalScale: number;
  leading: number;
  rise: number;
}

/** Where a glyph stands. */
export interface Place {
  /** The start of its baseline. */
  x: number;
  y: number;
  /** The middle of a small letter. */
  middleX: number;
  middleY: number;
  /** The direction of writing, in radians. */
  angle: number;
  width: number;
  size: number;
}

/** In ems above the baseline. */
const MIDDLE = 0.3;

export class TextCursor {
  #line = IDENTITY;
  /** How far the text has advanced since the start of the line. */
  #advance = 0;

  moveTo(matrix: ArrayLike<number>): void {
    this.#line = multiply(IDENTITY, matrix);
    this.#advance = 0;
  }

  moveBy(x: number, y: number): void {
    this.moveTo(multiply(this.#line, [1, 0, 0, 1, x, y]));
  }

  /** Calls `visit` with each glyph and its place. A number among the glyphs moves the cursor back. */
  show(
    glyphs: readonly (FontGlyph | number)[],
    style: TextStyle,
    transform: Matrix,
    visit: (glyph: FontGlyph, place: Place) => void,
  ): void {
    const { font, fontSize, charSpacing, wordSpacing, horizontalScale, rise } = style;
    const [a, b, c, d, e, f] = multiply(transform, this.#line);
    const isVertical = font?.vertical === true;
    const unit = (font?.fontMatrix?.[0] ?? 0.001) * fontSize;

    // Vertical writing is placed as a line that runs down the page, with its baseline on the left.
    const [alongX, alongY] = isVertical ? [-c, -d] : [a * horizontalScale, b * horizontalScale];
    const sign = Math.sign(fontSize);
    const angle = Math.atan2(alongY * sign, alongX * sign);
    const size = Math.hypot(c, d) * emOf(style) || 1;
    const [upX, upY] = [-Math.sin(angle) * MIDDLE * size, Math.cos(angle) * MIDDLE * size];
    const [startX, startY] = isVertical ? [e - upX, f - upY] : [e + c * rise, f + d * rise];
    const scale = Math.hypot(alongX, alongY);
    const forward = isVertical ? -1 : 1;

    for (const glyph of glyphs) {
      if (typeof glyph === "number") {
        this.#advance -= (forward * glyph * fontSize) / 1000;
        continue;
      }
      const width = (isVertical && glyph.vmetric ? -glyph.vmetric[0]! : glyph.width) * unit;
      const x = startX + alongX * this.#advance;
      const y = startY + alongY * this.#advance;
      const middleX = x + (alongX * width) / 2 + upX;
      const middleY = y + (alongY * width) / 2 + upY;
      visit(glyph, { x, y, middleX, middleY, angle, width: Math.abs(width) * scale, size });
      this.#advance += width + forward * (charSpacing + (glyph.isSpace ? wordSpacing : 0));
    }
  }
}

/** A bitmap font may be set at a nominal size, with glyphs many units high. Their height is then the type size. */
function emOf({ font, fontSize }: TextStyle): number {
  const size = Math.abs(fontSize);
  if (!font?.isType3Font || size > 1 || !font.bbox || !font.fontMatrix || font.fontMatrix[3] === 0.001) return size;
  return size * Math.abs((font.bbox[3]! - font.bbox[1]!) * font.fontMatrix[3]!) || size;
}
