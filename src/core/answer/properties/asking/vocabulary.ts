import { nameKey } from "../../../model/graph/referent.ts";
import type { Value } from "../../../model/ontology/ontology.ts";
import { countryNames } from "../../../text/countries.ts";
import { singularsOf } from "../../../text/english/inflections.ts";
import { CUES, type Cue, DETERMINERS } from "../../../text/english/question-cues.ts";
import { questionTokens } from "../../parse/tagging/tagger.ts";
import { type TypeDetails, ValueIndex } from "../../parse/tagging/value-index.ts";
import { ANY_NOTE, DATE, FOLDER, nounKey } from "../entries/entry.ts";
import type { Column } from "../graph/columns.ts";
import type { Kind } from "../graph/kinds.ts";
import type { PropertyGraph } from "../graph/property-graph.ts";
import { deriveOntology } from "./derive-ontology.ts";
import { PropertyLexicon, relationSenses } from "./property-lexicon.ts";

/** The part of the property graph that one question may be about, in the form that the parser takes. */
export interface PropertyVocabulary {
  kinds: Kind[];
  lexicon: PropertyLexicon;
  valueIndex: ValueIndex;
}

const MAX_RUN = 12;

/** A tag such as `#list` must not turn the "list" of a question into a condition. */
const ASKING_CUES: Cue[] = ["which", "count", "sum", "average", "per", "naming", "date", "summary"];

/** The date that "in 2026", "when" and "the oldest" mean for a kind that has several, likeliest first. */
const MAIN_DATES = [/^date$/, /^year$/, /^start/, /publi|release/, /creat/];

export function vocabularyFor(question: string, graph: PropertyGraph): PropertyVocabulary {
  const words = questionTokens(question).map(({ word }) => word);
  const runs = words.flatMap((_, at) =>
    words.slice(at, at + MAX_RUN).map((__, more) => words.slice(at, at + more + 1).join(" ")),
  );

  const nouns = new Set(
    runs
      .map((run) => run.split(" "))
      .flatMap(([first, ...rest]) => (DETERMINERS.has(first!) ? nounKey(rest.join(" ")) : [])),
  );

  const namesAnyNote = words.some((word) => ANY_NOTE.test(word) || word.endsWith("thing"));

  const kinds = kindsFor(runs, graph);
  const ontology = deriveOntology(graph, kinds, relationsFor(runs, graph));
  const valueIndex = ValueIndex.holding(ontology, [
    ...kinds.flatMap(samplesOf),
    ...valuesNamed(runs, nouns, graph, kinds),
  ]);
  for (const kind of kinds) {
    const field = mainDateOf(kind, valueIndex);
    if (field) valueIndex.mainDates.set(kind.name, field);
  }
  return { kinds, lexicon: new PropertyLexicon(ontology, graph, kinds, { nouns, namesAnyNote }), valueIndex };
}

/** A vault may have thousands of tags, so a tag or a folder is a type only if the question names it or links need it. */
function kindsFor(runs: readonly string[], graph: PropertyGraph): Kind[] {
  const firm = [...graph.kinds.values()].filter((kind) => !kind.isLoose);
  const linking = [...graph.relations.values()].flatMap(({ from }) => [...from]);
  const kinds = [
    ...firm,
    ...linking.filter(({ origins }) => !origins.includes("tag")),
    ...runs.flatMap((run) => graph.byName.get(nameKey(run)) ?? []).flatMap((entry) => graph.mainKindsOf(entry)),
    ...runs.flatMap((run) => graph.kinds.get(nounKey(run)) ?? []),
  ];
  return [...new Map(kinds.map((kind) => [kind.name, kind])).values()];
}

/** The parser tries every chain of relations, so it gets only those that the question names, or whose end it names. */
function relationsFor(runs: readonly string[], graph: PropertyGraph): string[] {
  const entries = runs.flatMap((run) => graph.byName.get(nameKey(run)) ?? []);
  const kinds = runs.flatMap((run) => graph.kinds.get(nounKey(run)) ?? []);

  return [...graph.relations].flatMap(([name, { from, to, targets }]) => {
    const isNearby =
      kinds.some((kind) => from.has(kind) || to.has(kind)) ||
      entries.some((entry) => targets.has(entry) || entry.fields.has(name));
    return isNearby || runs.some((run) => relationSenses(run, name).length > 0) ? name : [];
  });
}

/** The values that some run of the question's words may name, once for each kind that has them. */
function valuesNamed(
  runs: readonly string[],
  nouns: ReadonlySet<string>,
  graph: PropertyGraph,
  kinds: readonly Kind[],
): TypeDetails[] {
  // In "my books", the word is the kind itself, and not the category of something else.
  const isKind = (key: string) => graph.kinds.get(nounKey(key))?.isLoose === false && nouns.has(nounKey(key));
  const keys = runs
    .filter((run) => !CUES.get(run)?.some((cue) => ASKING_CUES.includes(cue)))
    .flatMap((run) => [...singularsOf(run), ...countryNames(run)].map(nameKey))
    .filter((key) => !isKind(key));
  const details = new Map<string, TypeDetails>();

  for (const { entry, field, value } of [...new Set(keys)].flatMap((key) => graph.values.get(key) ?? [])) {
    if (field === FOLDER && ANY_NOTE.test(value.toLowerCase())) continue;
    for (const kind of graph.kindsOf(entry))
      if (
        kinds.includes(kind) &&
        kind.column(field).kind === "text" &&
        (runs.includes(field) || !isFieldOf(kind, value))
      )
        details.set(`${kind.name}\n${field}\n${value}`, { type: kind.name, attributes: { [field]: value } });
  }
  return [...details.values()];
}

/** Beside a field `published`, the word means that field, and the status "Published" only if "status" is said too. */
const isFieldOf = ({ fields }: Kind, value: string): boolean => fields.has(value.toLowerCase());

const samples = new WeakMap<Kind, TypeDetails[]>();

/** Enough of a kind's values to show the parser which fields have any, and their months, years and currencies. */
function samplesOf(kind: Kind): TypeDetails[] {
  if (!samples.has(kind)) {
    const details = [...kind.fields].flatMap((field): TypeDetails[] => {
      const column = kind.column(field);
      const currencies = new Set(Array.from(column.cells.values(), ({ currency }) => currency));
      return [
        ...sampleValuesOf(column).map((value) => ({ type: kind.name, attributes: { [field]: value } })),
        ...[...currencies].flatMap((code) => (code ? { type: kind.name, currencies: { [field]: code } } : [])),
        ...(column.unit ? [{ type: kind.name, units: { [field]: column.unit } }] : []),
      ];
    });
    samples.set(kind, details);
  }
  return samples.get(kind)!;
}

function sampleValuesOf({ kind, cells }: Column): Value[] {
  if (kind === "text" || kind === "boolean") return [kind === "text" ? "" : true];

  const values = [...cells.values()].flatMap((cell) => cell.values);
  const mayBeYear = (value: Value) => /^[12]\d{3}$/.test(String(value));
  return [
    ...new Set(values.map((value) => (kind === "date" ? `${value}-01`.slice(0, 7) : mayBeYear(value) ? value : 0))),
  ];
}

function mainDateOf(kind: Kind, valueIndex: ValueIndex): string | undefined {
  const dates = [...kind.fields].filter((field) => valueIndex.kindOf(kind.name, field) === "date");
  const isCommon = (field: string) => kind.column(field).cells.size * 2 >= kind.entries.size;
  const ranked = MAIN_DATES.flatMap((pattern) => dates.filter((field) => pattern.test(field)));
  return ranked.find(isCommon) ?? ranked.find((field) => field === DATE);
}
