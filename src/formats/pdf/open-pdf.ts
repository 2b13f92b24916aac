import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { getDocumentProxy, getResolvedPDFJS } from "unpdf";
import { BadFile } from "../problems.ts";
import { DirectPort } from "./direct-port.ts";
import { captureWarnings } from "./warnings.ts";

export type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
export type PdfPage = Awaited<ReturnType<Pdf["getPage"]>>;

type PdfWorker = InstanceType<Awaited<ReturnType<typeof getResolvedPDFJS>>["PDFWorker"]>;

interface ParserHalf {
  WorkerMessageHandler: { initializeFromPort(port: DirectPort): void };
}

const WARNINGS = 1;

/** Gives PDF.js the predefined character maps that Chinese, Japanese and Korean fonts name and do not embed. */
class CharacterMaps {
  async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
    if (kind !== "cMapUrl") throw new Error(`${filename} is not needed to read text.`);

    // The build copies the maps from a development dependency to its own folder.
    const here = fileURLToPath(import.meta.url);
    const beside = here.endsWith(".ts") ? createRequire(here).resolve("pdfjs-dist/package.json") : here;
    return new Uint8Array(await readFile(join(dirname(beside), "cmaps", basename(filename))));
  }
}

/** Without a browser to load its fonts, PDF.js traces every glyph's outline, which is slow. Nothing is drawn here. */
class UnusedFontFace {
  readonly loaded = Promise.resolve();
  load(): void {}
}
const UNUSED_DOCUMENT = { fonts: new Set() };

/** Node 20 lacks this method. Without it, PDF.js silently ends a page's operator list at the first font. */
function transferToFixedLength(this: ArrayBuffer, length = this.byteLength): ArrayBuffer {
  const copy = new Uint8Array(length);
  copy.set(new Uint8Array(this, 0, Math.min(length, this.byteLength)));
  return copy.buffer;
}

/** The half of PDF.js that parses, which unpdf leaves in a global. */
async function startWorker(): Promise<PdfWorker> {
  const { PDFWorker, OPS } = await getResolvedPDFJS();
  const { pdfjsWorker } = globalThis as unknown as { pdfjsWorker: ParserHalf };
  const port = new DirectPort(OPS);
  pdfjsWorker.WorkerMessageHandler.initializeFromPort(port);
  return new PDFWorker({ port, verbosity: WARNINGS } as never);
}

/** Opens a PDF. PDF.js leaves a picture of more than `maxImageSize` pixels out of its page, and does not decode it. */
export async function openPdf(bytes: Uint8Array, maxImageSize = -1): Promise<Pdf> {
  // PDF.js falls back on its own inflater, which costs less than a web stream for each of a PDF's many small streams.
  Object.assign(globalThis, { FontFace: UnusedFontFace, DecompressionStream: undefined });
  if (!("transferToFixedLength" in ArrayBuffer.prototype))
    Object.defineProperty(ArrayBuffer.prototype, "transferToFixedLength", { value: transferToFixedLength });

  captureWarnings();
  const options = {
    worker: await startWorker(),
    verbosity: WARNINGS,
    isEvalSupported: false,
    isOffscreenCanvasSupported: false,
    maxImageSize,
    BinaryDataFactory: CharacterMaps,
    disableFontFace: false,
    ownerDocument: UNUSED_DOCUMENT as never,
  };
  return getDocumentProxy(new Uint8Array(bytes), options).catch((error: unknown) => {
    if ((error as Error).name !== "PasswordException") throw error;
    throw new BadFile("encrypted", "It is encrypted, and needs a password. Save a copy without one.");
  });
}
