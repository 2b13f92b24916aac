import { citer } from "../../store/citation.ts";
import { Key } from "../../store/index/keys.ts";
import { readStructured } from "../../store/repositories/find-documents.ts";
import type { ViewTransaction } from "../../store/view-transaction.ts";
import { analyzerFor } from "../../text/analyzer.ts";
import { plainText } from "../../text/markup.ts";
import type { Finding } from "../answer.ts";
import type { QuestionState } from "../question-state.ts";
import { type ClauseRequest, findClause, readClauseRequest } from "../structure/find-clause.ts";
import { headingsOf } from "../structure/match.ts";
import { noteOf } from "../structure/note.ts";
import { MAX_LIST_CHARACTERS } from "../structure/quote-list.ts";

const MAX_DOCUMENTS_READ = 50;

/** If more documents than this have the clause, the question does not say which is meant. */
const MAX_DOCUMENTS_QUOTED = 3;

/** Quotes the clause that a question names by its number. */
export async function fromClause({ request, context, wantsPassages }: QuestionState): Promise<Finding | undefined> {
  const clause = wantsPassages ? readClauseRequest(request.text) : undefined;
  return clause && context.store.view(request.view, (transaction) => quoteClause(clause, transaction));
}

async function quoteClause(request: ClauseRequest, transaction: ViewTransaction): Promise<Finding | undefined> {
  const analyzer = await analyzerFor(transaction.state.language);
  const naming = analyzer.terms(request.rest);
  const ids = await documentsWith([...analyzer.terms(request.number), ...naming], transaction);

  const found = (await readStructured(transaction, ids)).flatMap((stored) => {
    const note = noteOf(stored);
    const lines = findClause(request, note.lines, stored.text);
    const [first] = lines;
    if (!first) return [];

    const kept = lines.filter((line) => line === first || line.end - first.start <= MAX_LIST_CHARACTERS);
    const headings = headingsOf(first).filter((heading) => heading !== stored.document.title);
    const citation = {
      ...citer(stored)({ start: first.start, end: kept.at(-1)!.end }),
      ...(headings.length > 0 && { headings }),
    };

    const names = new Set(analyzer.terms([...note.names, ...headings].join(" ")));
    const isNamed = naming.every((term) => names.has(term));
    const saysSomething = /\p{L}{2}/u.test(plainText(citation.quote));
    return isNamed && saysSomething ? [{ citation, isCut: kept.length < lines.length }] : [];
  });
  if (found.length === 0 || found.length > MAX_DOCUMENTS_QUOTED) return undefined;

  const passages = found.map(({ citation }) => citation);
  return {
    status: "answered",
    shape: "unit",
    claims: passages.map((citation) => ({ text: plainText(citation.quote), citations: [citation] })),
    passages,
    notes: [
      ...(found.length > 1 ? ["Several documents have a clause with that number. `--from` chooses one."] : []),
      ...(found.some(({ isCut }) => isCut) ? ["The clause goes on. `clew show` prints the whole document."] : []),
    ],
  };
}

/** The documents that have a passage with all these terms, or none if there are too many to read. */
async function documentsWith(terms: readonly string[], transaction: ViewTransaction): Promise<string[]> {
  const [first, ...others] = [...(await transaction.postings(terms.map(Key.term))).values()].map(
    ({ units }) => new Set(units),
  );
  const units = transaction.catalog.onePerDocument(
    [...(first ?? [])].filter((unit) => others.every((each) => each.has(unit))),
  );
  if (units.length > MAX_DOCUMENTS_READ) return [];
  return (await transaction.units(units)).flatMap(({ document, isTemplate, quality }) =>
    isTemplate || quality === "code" ? [] : document.id,
  );
}
