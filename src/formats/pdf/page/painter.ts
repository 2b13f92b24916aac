// Follows a page's operator list as a renderer would, and notes where each glyph and shape lands. The methods of
// `Painter` are named after the operators of PDF.js, and an operator with no method does not bear on the text.
import { type Box, boxOf, contains, grow, IDENTITY, intersect, isSameBox, type Matrix, multiply } from "./geometry.ts";
import { type GraphicsState, inkOf, isOpaque, startState } from "./graphics-state.ts";
import type { Glyph, Painting, Shape } from "./painting.ts";
import { straightPartsOf } from "./paths.ts";
import { type Font, type FontGlyph, TextCursor } from "./text-cursor.ts";

export interface PageResources {
  view: Box;
  /** Each operator's name, by its code. */
  operators: ReadonlyMap<number, string>;
  fonts: ReadonlyMap<string, Font>;
  isLayerShown(layer: unknown): boolean;
}

const UNIT_SQUARE = [0, 0, 1, 1];
/** In points. */
const MIN_PICTURE_SIDE = 8;

export class Painter {
  readonly page: Painting = { glyphs: [], shapes: [], hasLostText: false };
  /** What each annotation paints, by its id. */
  readonly annotations = new Map<string, Painting>();
  readonly #resources: PageResources;
  readonly #cursor = new TextCursor();
  readonly #saved: GraphicsState[] = [];
  /** For each open stretch of marked content, whether it is in a hidden layer. */
  readonly #hidden: boolean[] = [];
  #state: GraphicsState;
  #painting = this.page;
  #order = 0;
  #isClipping = false;
  #follows: Glyph["follows"] = "start";
  #isTransformUnused = false;

  constructor(resources: PageResources) {
    this.#resources = resources;
    this.#state = startState(resources.view);
  }

  paint({ fnArray, argsArray }: { fnArray: number[]; argsArray: (unknown[] | null)[] }): void {
    const methods = this as unknown as Record<string, ((...args: unknown[]) => void) | undefined>;
    for (const [index, code] of fnArray.entries()) {
      const name = this.#resources.operators.get(code) ?? "";
      if (name.includes("Image")) this.#addPicture();
      else methods[name]?.(...(argsArray[index] ?? []));
    }
    this.#addOmittedPicture();
  }

  save(): void {
    this.#saved.push({ ...this.#state });
  }

  restore(): void {
    this.#addOmittedPicture();
    this.#state = this.#saved.pop() ?? this.#state;
  }

  transform(...matrix: number[]): void {
    this.#addOmittedPicture();
    this.#state.transform = multiply(this.#state.transform, matrix);
    this.#isTransformUnused = true;
  }

  paintFormXObjectBegin(matrix: ArrayLike<number> | null, bounds: ArrayLike<number> | null): void {
    this.save();
    this.#isTransformUnused = false;
    this.#state.transform = multiply(this.#state.transform, matrix ?? IDENTITY);
    if (bounds) this.#state.clip = intersect(this.#state.clip, boxOf(bounds, this.#state.transform));
  }

  paintFormXObjectEnd = this.restore;

  beginGroup({ smask, bbox, matrix }: { smask?: unknown; bbox?: number[]; matrix?: number[] }): void {
    this.save();
    const state = this.#state;
    if (bbox) state.clip = intersect(state.clip, boxOf(bbox, multiply(state.transform, matrix ?? IDENTITY)));
    state.groupOpacity *= state.fillOpacity;
    state.fillOpacity = 1;
    state.isBlended ||= Boolean(smask);
  }

  endGroup = this.restore;

  beginAnnotation(id: string, _rect: unknown, transform: Matrix, matrix: Matrix): void {
    this.#addOmittedPicture();
    this.#hidden.length = 0;
    this.#state = { ...startState(this.#resources.view), transform: multiply(transform, matrix) };
    this.#painting = { glyphs: [], shapes: [], hasLostText: false };
    this.annotations.set(id, this.#painting);
  }

  beginMarkedContentProps(tag: unknown, layer?: unknown): void {
    this.#hidden.push(this.#hidden.at(-1) || (tag === "OC" && !this.#resources.isLayerShown(layer)));
  }

  beginMarkedContent = () => this.beginMarkedContentProps(undefined);
  endMarkedContent = () => this.#hidden.pop();

  setGState(settings: [key: string, value: never][]): void {
    for (const [key, value] of settings) {
      if (key === "ca") this.#state.fillOpacity = value;
      else if (key === "CA") this.#state.strokeOpacity = value;
      else if (key === "LW") this.#state.lineWidth = value;
      else if (key === "Font") this.setFont(value[0], value[1]);
      else if (key === "SMask" || key === "BM") this.#state.isBlended ||= Boolean(value) && value !== "source-over";
    }
  }

  setFillRGBColor = (fill?: string) => this.#set({ fill });
  setStrokeRGBColor = (stroke?: string) => this.#set({ stroke });
  setFillColorN = () => this.#set({ fill: undefined });
  setStrokeColorN = () => this.#set({ stroke: undefined });
  setFillTransparent = this.setFillColorN;
  setLineWidth = (lineWidth: number) => this.#set({ lineWidth });
  setFont = (name: string, fontSize: number) => this.#set({ font: this.#resources.fonts.get(name), fontSize });
  setCharSpacing = (charSpacing: number) => this.#set({ charSpacing });
  setWordSpacing = (wordSpacing: number) => this.#set({ wordSpacing });
  setHScale = (percent: number) => this.#set({ horizontalScale: percent / 100 });
  setLeading = (leading: number) => this.#set({ leading });
  setTextRise = (rise: number) => this.#set({ rise });
  setTextRenderingMode = (renderMode: number) => this.#set({ renderMode });

  beginText = () => {
    if (this.#follows === "glyph") this.#follows = "start";
    this.#cursor.moveTo(IDENTITY);
  };
  setTextMatrix = (matrix: ArrayLike<number>) => this.#cursor.moveTo(matrix);
  moveText = (x: number, y: number) => this.#cursor.moveBy(x, y);
  nextLine = () => this.#cursor.moveBy(0, -this.#state.leading);

  setLeadingMoveText(x: number, y: number): void {
    this.#state.leading = -y;
    this.#cursor.moveBy(x, y);
  }

  showText(glyphs: (FontGlyph | number)[]): void {
    const { font, transform, clip } = this.#state;
    const { colour, opacity } = inkOf(this.#state);
    const [order, isHidden] = [this.#order, this.#hidden.at(-1)];
    this.#isTransformUnused = false;
    this.#painting.hasLostText ||= !font && !isHidden;
    if (!font) return;

    this.#cursor.show(glyphs, this.#state, transform, ({ unicode: text, originalCharCode: code }, place) => {
      const { x, y, middleX, middleY, angle, width, size } = place;
      const follows = this.#follows;
      this.#follows = /^\s/.test(text) ? "space" : "glyph";
      if (text === " " || isHidden || !contains(clip, middleX, middleY)) return;
      this.#painting.glyphs.push({
        x,
        y,
        middleX,
        middleY,
        angle,
        width,
        size,
        text,
        code,
        font,
        colour,
        opacity,
        order,
        follows,
      });
    });
  }

  clip = () => (this.#isClipping = true);
  eoClip = this.clip;

  shadingFill(): void {
    const last = this.#painting.shapes.at(-1);
    const isRepeat = last?.kind === "figure" && isSameBox(last, this.#state.clip);
    if (isRepeat) this.#isTransformUnused = false;
    else this.#add("figure", this.#state.clip);
  }

  constructPath(operator: number, [path]: [ArrayLike<number> | null], corners: ArrayLike<number> | null): void {
    const [state, isClipping] = [this.#state, this.#isClipping];
    this.#isClipping = this.#isTransformUnused = false;
    if (!path || !corners) return;

    const name = this.#resources.operators.get(operator)!;
    const bounds = boxOf(corners, state.transform);
    const { lines, rectangles, isRectangles } = straightPartsOf(path, state.transform);

    if (/fill/i.test(name) && state.fillOpacity > 0) {
      const colour = isOpaque(state, state.fillOpacity) ? state.fill : undefined;
      if (!isRectangles) this.#add("figure", bounds);
      for (const box of rectangles) this.#add("fill", box, isRectangles ? colour : undefined);
    }
    if (/stroke/i.test(name) && state.strokeOpacity > 0) {
      const half = (state.lineWidth * Math.hypot(state.transform[0], state.transform[1])) / 2;
      const colour = isOpaque(state, state.strokeOpacity) ? state.stroke : undefined;
      if (half > MIN_PICTURE_SIDE / 2 && !isRectangles) this.#add("figure", grow(bounds, half));
      for (const line of lines)
        this.#add("line", line.width > line.height ? grow(line, 0, half) : grow(line, half, 0), colour);
    }
    if (isClipping) {
      state.clip = intersect(state.clip, bounds);
      state.isClippedToFigure ||= !isRectangles || rectangles.length > 1;
    }
  }

  #set(change: Partial<GraphicsState>): void {
    Object.assign(this.#state, change);
  }

  #addPicture(): void {
    this.#add("picture", boxOf(UNIT_SQUARE, this.#state.transform));
  }

  /** A picture that was left out undecoded leaves a trace: the transform that placed it, with nothing painted after. */
  #addOmittedPicture(): void {
    if (!this.#isTransformUnused) return;
    const { width, height } = boxOf(UNIT_SQUARE, this.#state.transform);
    if (Math.min(width, height) >= MIN_PICTURE_SIDE) this.#addPicture();
    this.#isTransformUnused = false;
  }

  #add(kind: Shape["kind"], box: Box, colour?: string): void {
    const { x, y, width, height } = intersect(box, this.#state.clip);
    this.#isTransformUnused = false;
    if (width >= 0 && height >= 0 && !this.#hidden.at(-1))
      this.#painting.shapes.push({ x, y, width, height, kind, colour, order: this.#order++ });
  }
}
