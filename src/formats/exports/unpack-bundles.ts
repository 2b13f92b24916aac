import { openArchive } from "../archive/open-archive.ts";
import { bundleInfoOf } from "./export-names.ts";

export interface PackedBundle {
  /** The path of the note's text in the archive. */
  path: string;
  text: Uint8Array;
  info: string | undefined;
  assets: [path: string, bytes: Uint8Array][];
}

const BUNDLE_FOLDER = /^.*?\.textbundle\//i;

/** The TextBundles in a ZIP file. A `.textpack` may also have one bundle's files at its top, without the folder. */
export function unpackBundles(bytes: Uint8Array): PackedBundle[] {
  const files = openArchive(bytes, (name) => !name.endsWith("/") && !/(?:^|\/)(?:\.|__MACOSX\/)/.test(name));
  const folderOf = (path: string) => BUNDLE_FOLDER.exec(path)?.[0] ?? "";
  const bundles = new Map<string, PackedBundle>();

  for (const [path, text] of Object.entries(files)) {
    const folder = folderOf(path);
    if (!bundleInfoOf(folder ? path : `.textbundle/${path}`)) continue;

    const info = files[`${folder}info.json`];
    bundles.set(folder, { path, text, info: info && Buffer.from(info).toString(), assets: [] });
  }

  for (const [path, held] of Object.entries(files))
    if (path.startsWith(`${folderOf(path)}assets/`)) bundles.get(folderOf(path))?.assets.push([path, held]);
  return [...bundles.values()];
}
