import type { Format } from "./file-formats.ts";

/** A book and an OpenDocument file open with their media type, and a ZIP's first entries have their names in its head. */
const SIGNATURES: [RegExp, Format][] = [
  [/^%PDF-/, "pdf"],
  [/^PK.{28}mimetype.{0,64}application\/epub\+zip/s, "epub"],
  [/^PK.{28}mimetype.{0,64}opendocument\.text/s, "odt"],
  [/^PK.{28}mimetype.{0,64}opendocument\.presentation/s, "odp"],
  [/^PK.*ppt\/(?:presentation|slide|_rels)/s, "powerPoint"],
  [/^\{\s*"cells": ?\[\s*\{.*"cell_type"/s, "notebook"],
];

/** The format that a file's first bytes declare, given as Latin-1. */
export const formatSignedBy = (head: string): Format | undefined =>
  SIGNATURES.find(([signature]) => signature.test(head))?.[1];
