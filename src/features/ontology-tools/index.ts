/**
 * The commands that lock, compare and draft ontologies. Start at `versions.ts` for the first two, and at `drafting.ts`
 * for the third. What an ontology is, and how it is parsed, lies in `core/model/ontology`.
 */
import type { Feature } from "../../core/runtime/feature.ts";
import {
  ontologyDiff,
  ontologyImport,
  ontologyKinds,
  ontologyLearn,
  ontologyLock,
  ontologyOutline,
  ontologyShow,
  ontologySuggest,
} from "./operations.ts";

export {
  ontologyDiff,
  ontologyImport,
  ontologyKinds,
  ontologyLearn,
  ontologyLock,
  ontologyOutline,
  ontologyShow,
  ontologySuggest,
};

export const ontologyTools = {
  heading: "Graph",
  nouns: { ontology: "Say which types and relations the graph has" },
  operations: [ontologyLock, ontologyShow, ontologyKinds, ontologyImport, ontologyDiff, ontologySuggest, ontologyLearn],
} satisfies Feature;
