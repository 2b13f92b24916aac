import { namingOfCell } from "./cells.ts";
import {
  asksForCount,
  Fit,
  impliedRoots,
  isCompanion,
  isIdle,
  isImplied,
  isOfKindAsked,
  isReversed,
  type Label,
  lacksTheMeasure,
  type Naming,
  namingOf,
} from "./labels.ts";
import { type AskedWord, isFiller, isPossessive, type StructureQuestion } from "./question.ts";
import { isDate } from "./values.ts";

/** A table's column labels, and its cells without markup. */
export interface Grid {
  columns: Label[];
  rows: string[][];
}

/** A column, with the question's words that name it or name a cell of it. */
export interface NamedColumn extends Naming {
  column: number;
}

/** How a question reads against one row. */
export interface RowReading {
  row: number;
  /** The cells that identify the row. */
  keys: NamedColumn[];
  /** The columns that may be asked for. Empty if the question asks for the whole row. */
  targets: NamedColumn[];
  /** The words that the table's title and headings must account for. */
  rest: AskedWord[];
}

/**
 * Finds each row that the question names, and the columns that it asks for. `inScope` is the question's words that the
 * table's title and headings contain.
 */
export function readRows(grid: Grid, question: StructureQuestion, inScope: readonly AskedWord[]): RowReading[] {
  const keysByRow = grid.rows.map((cells) =>
    cells.flatMap((cell, column) => {
      const naming = namingOfCell(cell, grid.columns[column]!, question);
      return naming ? [{ ...naming, column }] : [];
    }),
  );

  // In "the deposit for Alder and Birch", each row accounts for the other's name.
  const isOfSeveral = question.words.some(({ folded }) => folded === "and");
  const rowNames = isOfSeveral ? keysByRow.flat().filter(({ column }) => column === 0) : [];

  return keysByRow.flatMap((keys, row) => {
    const others = keys.some(({ column }) => column === 0) ? rowNames.flatMap(({ words }) => words) : [];
    const reading = keys.length > 0 ? readRow(grid, row, keys, others, question) : undefined;
    return reading?.rest.every((word) => inScope.includes(word)) ? [reading] : [];
  });
}

function readRow(
  { columns, rows }: Grid,
  row: number,
  found: readonly NamedColumn[],
  others: readonly AskedWord[],
  question: StructureQuestion,
): RowReading | undefined {
  const cells = rows[row]!;
  const unused = (some: readonly Naming[]) =>
    question.substance.filter((word) => !others.includes(word) && !some.some(({ words }) => words.includes(word)));

  // A bare figure identifies a row only if its column is named too: 100 may be one row's price and another's deposit.
  const free = unused(found);
  const isNamed = ({ column }: NamedColumn) => namingOf(columns[column]!, free) !== undefined;
  const isBareFigure = (key: NamedColumn) =>
    key.column > 0 && !/\p{L}/u.test(cells[key.column]!) && !isDate(cells[key.column]!) && !isNamed(key);
  const keys = distinctKeys(
    found.filter((key) => !isBareFigure(key)),
    isNamed,
  );
  if (keys.length === 0) return undefined;

  const left = unused(keys);
  const named = columns.flatMap((label, column) => {
    const naming = namingOf(label, left, question.wants === "number" ? impliedRoots(question) : []);
    return naming ? [{ ...naming, column }] : [];
  });
  const isKey = ({ column }: NamedColumn) => keys.some((key) => key.column === column);
  const ofKeys = named.filter(isKey);

  const asked = named.filter((each) => !isKey(each) && !ofKeys.some((key) => outdoes(key, each) || isAlike(key, each)));
  const implied = impliedColumns(columns, cells, question).filter((each) => !isKey(each));
  const isReverse = /^wh(?:at|o)/.test(question.opening) && ofKeys.length > 0 && keys.every(({ column }) => column > 0);

  // The first column names the rows. In "the cabin built in 1973" it is the target only if nothing else is asked.
  const beyondFirst = asked.filter(({ column }) => column > 0);
  const rowName = isReverse ? [{ column: 0, fit: Fit.implied, words: [] }] : [];
  const choices = beyondFirst.length > 0 ? [beyondFirst] : [implied, asked, rowName];
  const usable =
    choices.map((some) => some.filter((each) => answers(each, columns, cells, keys, question))).find(hasAny) ?? [];
  const targets = usable.filter((each) => !usable.some((other) => outdoes(other, each)));

  const asksWhatIsNotThere = targets.length === 0 && (beyondFirst.length > 0 || isReverse || question.wants);
  if (asksWhatIsNotThere || keys.some((key) => key.column > 0 && asksOf(key, ofKeys, question))) return undefined;

  // "When did Hazel get built?" names its column. "When did Hazel get a stove?" and "When did Hazel come?" do not.
  const accompanies = (word: AskedWord, target: NamedColumn) =>
    isCompanion(word, target, columns[target.column]!, cells[target.column]!) ||
    ((target.words.length > 0 || question.wants === "number") && isIdle(word, cells[target.column]!));
  const rest = unused([...keys, ...ofKeys, ...targets, ...asked.filter(({ column }) => column === 0)]).filter(
    (word) => !targets.some((each) => accompanies(word, each)),
  );
  return { row, keys, targets, rest };
}

const hasAny = (some: readonly unknown[]): boolean => some.length > 0;

/**
 * If one word matches two cells of a row, the key is the longer match, then the cell whose column is named, then the
 * first.
 */
function distinctKeys(keys: readonly NamedColumn[], isNamed: (key: NamedColumn) => boolean): NamedColumn[] {
  const rankOf = (key: NamedColumn) => key.words.length * 2 + Number(isNamed(key));
  const longestFirst = keys.toSorted((left, right) => rankOf(right) - rankOf(left));
  return keys.filter((key) => longestFirst.find(({ words }) => words.some((word) => key.words.includes(word))) === key);
}

/** Whether one naming has all the words of another, and either more words or a better fit. */
function outdoes(one: Naming, other: Naming): boolean {
  const hasAll = other.words.every((word) => one.words.includes(word));
  return hasAll && (one.words.length > other.words.length || one.fit > other.fit);
}

const isAlike = (one: Naming, other: Naming): boolean =>
  one.fit === other.fit && other.words.every((word) => one.words.includes(word));

/**
 * The columns that the question's opening implies by their labels. Failing that, "who" implies a label ending in "by",
 * and "when" a cell with a date.
 */
function impliedColumns(
  columns: readonly Label[],
  cells: readonly string[],
  question: StructureQuestion,
): NamedColumn[] {
  const those = (test: (label: Label, column: number) => boolean) =>
    columns.flatMap((label, column) => (test(label, column) ? [{ column, fit: Fit.implied, words: [] }] : []));

  const byName = those((label) => isImplied(label, question));
  if (byName.length > 0) return byName;
  if (question.opening === "who") return those(({ tokens }) => tokens.at(-1)?.folded === "by");
  if (question.opening !== "when") return [];
  return those(({ tokens }, column) => isDate(cells[column]!) && !/^\d+$/.test(cells[column]!) && tokens.length > 0);
}

function answers(
  target: NamedColumn,
  columns: readonly Label[],
  cells: readonly string[],
  keys: readonly NamedColumn[],
  question: StructureQuestion,
): boolean {
  const [label, value] = [columns[target.column]!, cells[target.column] ?? ""];
  const subject = keys.find(({ column }) => column === 0)?.words ?? [];
  if (label.tokens.length === 0) return !question.wants;

  // "How much is unpaid?" asks for a sum, and "how many rooms have two beds?" for a count.
  const isOfMany = target.column === 0 || (target.fit === Fit.implied && subject.length === 0 && keys[0]!.column > 1);
  if ((question.wants === "number" && isOfMany) || asksForCount(label, target, question)) return false;
  if (lacksTheMeasure(label, value, question)) return false;
  return !isReversed(label, target, subject, question) && (value === "" || isOfKindAsked(label, value, question));
}

/**
 * Whether the question asks for the key's own value in that column. "Ann's manager", "the manager of Ann" and "who
 * manages Ann" are not about the rows whose manager is Ann.
 */
function asksOf(key: NamedColumn, ofKeys: readonly NamedColumn[], { words, wants }: StructureQuestion): boolean {
  const naming = ofKeys.find(({ column }) => column === key.column);
  if (!naming || /\d/.test(key.words[0]!.folded)) return false;

  const [first, last] = [key.words[0]!, key.words.at(-1)!];
  const before = words[first.index - 1]?.folded ?? "";
  const isNamedAt = (index: number) => naming.words.some((word) => word.index === index);
  if (isPossessive(last)) return isNamedAt(last.index + 1);
  if (/^(?:of|for)$/.test(before)) return isNamedAt(first.index - 2);

  // "Who does Ann report to?" ends in the column's own preposition.
  const isOfHerOwn = /^(?:does|did)$/.test(before) && isFiller(words.at(-1)!);
  return wants === "person" && (isNamedAt(first.index - 1) || isOfHerOwn);
}
