import { GlobalWorkerOptions, getDocument, type PDFPageProxy, VerbosityLevel } from "pdfjs-dist/legacy/build/pdf.mjs";
import { locate } from "./locate.ts";

/** Above this, some browsers give a blank canvas. */
const MAX_PIXELS = 16_000_000;

/** How far a highlight extends below and above the baseline, as fractions of the font's height. */
const [DESCENT, ASCENT] = [0.26, 0.9];

/** A rectangle, in fractions of the page's width and height. */
export type Box = Record<"left" | "top" | "width" | "height", number>;

export interface Pdf {
  draw(page: number, width: number, signal: AbortSignal): Promise<HTMLCanvasElement>;
  find(page: number, quote: string, before: string): Promise<Box[]>;
}

/** Opens a PDF, which keeps its worker until the signal is aborted. */
export async function openPdf(data: ArrayBuffer, signal: AbortSignal): Promise<Pdf> {
  const folder = new URL(".", import.meta.url).href;
  GlobalWorkerOptions.workerSrc = `${folder}pdf-worker.js`;

  signal.throwIfAborted();
  const task = getDocument({
    data,
    wasmUrl: folder,
    standardFontDataUrl: folder,
    cMapUrl: `${folder}cmaps/`,
    isEvalSupported: false,
    verbosity: VerbosityLevel.ERRORS,
  });
  signal.addEventListener("abort", () => task.destroy());
  const pdf = await task.promise;

  return {
    draw: async (page, width, signal) => draw(await pdf.getPage(page), width, signal),
    find: async (page, quote, before) => find(await pdf.getPage(page), quote, before),
  };
}

async function draw(page: PDFPageProxy, width: number, signal: AbortSignal): Promise<HTMLCanvasElement> {
  const natural = page.getViewport({ scale: 1 });
  const scale = Math.min(width / natural.width, Math.sqrt(MAX_PIXELS / (natural.width * natural.height)));
  const viewport = page.getViewport({ scale });
  const canvas = Object.assign(document.createElement("canvas"), { width: viewport.width, height: viewport.height });

  const task = page.render({ canvas, viewport });
  signal.addEventListener("abort", () => task.cancel());
  await task.promise;
  return canvas;
}

/**
 * Finds the boxes that cover a quote. PDF.js gives only a run's full width, so parts are measured in a similar font.
 */
async function find(page: PDFPageProxy, quote: string, before: string): Promise<Box[]> {
  const { items, styles } = await page.getTextContent();
  const runs = items.filter((item) => "str" in item);
  const viewport = page.getViewport({ scale: 1 });
  const ruler = document.createElement("canvas").getContext("2d")!;

  const texts = runs.map(({ str }) => str);
  return locate(texts, quote, before).map(({ run, start, end }) => {
    const { str, width, transform, fontName } = runs[run]!;
    const [alongX = 1, alongY = 0, upX = 0, upY = 1, x = 0, y = 0]: number[] = transform;
    ruler.font = `100px ${styles[fontName]?.fontFamily ?? "serif"}`;

    const corners = [start, end].flatMap((place) => {
      const share = ruler.measureText(str.slice(0, place)).width / ruler.measureText(str).width;
      const along = (share * width) / Math.hypot(alongX, alongY);
      return [-DESCENT, ASCENT].map((up) =>
        viewport.convertToViewportPoint(x + along * alongX + up * upX, y + along * alongY + up * upY),
      );
    });

    const across = corners.map(([left]) => left / viewport.width);
    const down = corners.map(([, top]) => top / viewport.height);
    const [left, top] = [Math.min(...across), Math.min(...down)];
    return { left, top, width: Math.max(...across) - left, height: Math.max(...down) - top };
  });
}
