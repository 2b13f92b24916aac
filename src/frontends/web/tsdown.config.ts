import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { defineConfig } from "tsdown";

const here = dirname(fileURLToPath(import.meta.url));
const modules = join(dirname(createRequire(import.meta.url).resolve("pdfjs-dist/package.json")), "..");

/** The files that PDF.js fetches by name: the decoders for scans, and the two standard fonts that systems lack. */
const PDF_DATA = [
  "wasm/jbig2.wasm",
  "wasm/openjpeg.wasm",
  "wasm/qcms_bg.wasm",
  "standard_fonts/FoxitDingbats.pfb",
  "standard_fonts/FoxitSymbol.pfb",
];

const LICENCES = [
  ...["preact", "d3-force", "d3-dispatch", "d3-quadtree", "d3-timer", "pdfjs-dist"].map((name) => `${name}/LICENSE`),
  ...["JBIG2", "OPENJPEG", "QCMS", "PDFJS_JBIG2", "PDFJS_OPENJPEG", "PDFJS_QCMS"].map(
    (name) => `pdfjs-dist/wasm/LICENSE_${name}`,
  ),
  "pdfjs-dist/standard_fonts/LICENSE_FOXIT",
];

/**
 * Joins the style sheets that lie beside the components. Their order does not matter, as the shared ones are in a
 * layer.
 */
function styles(): string {
  const names = readdirSync(here, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".css"));
  return names
    .sort()
    .map((name) => readFileSync(join(here, name), "utf8"))
    .join("\n");
}

function assets(): Record<string, string | Uint8Array> {
  const ofPdf = (path: string) => readFileSync(join(modules, "pdfjs-dist", path));
  // Chinese, Japanese and Korean fonts name these maps, and do not embed them.
  const characterMaps = readdirSync(join(modules, "pdfjs-dist/cmaps")).map((name) => `cmaps/${name}`);
  return {
    "index.html": readFileSync(join(here, "index.html")),
    "icon.svg": readFileSync(join(here, "icon.svg")),
    "app.css": styles(),
    "pdf-worker.js": ofPdf("legacy/build/pdf.worker.min.mjs"),
    "licences.txt": LICENCES.map((path) => `${path}\n\n${readFileSync(join(modules, path))}`).join("\n\n"),
    ...Object.fromEntries(PDF_DATA.map((path) => [basename(path), ofPdf(path)])),
    ...Object.fromEntries(characterMaps.map((path) => [path, ofPdf(path)])),
  };
}

export default defineConfig({
  cwd: here,
  entry: { app: "main.tsx" },
  outDir: "../../../dist/web",
  platform: "browser",
  target: "es2023",
  minify: true,
  dts: false,
  deps: { alwaysBundle: () => true, onlyBundle: false },
  plugins: [
    {
      name: "assets",
      generateBundle() {
        for (const [fileName, source] of Object.entries(assets())) this.emitFile({ type: "asset", fileName, source });
      },
    },
  ],
});
