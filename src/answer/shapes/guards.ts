import { type Citation, isOfCells } from "../../domain/document.ts";
import { holdsName, nameKey } from "../../domain/graph/referent.ts";
import { identifierPattern, isAmongOwnKind, type Ontology } from "../../domain/ontology/ontology.ts";
import { rootOf } from "../../text/inflections.ts";
import { isAsserted } from "../../text/stance.ts";
import { wordsOf } from "../../text/words.ts";
import type { Finding } from "../answer.ts";
import type { Routing } from "../plan/route.ts";

/** What looks like an identifier in any ontology: a ticket, an order, a standard. */
const CODE = String.raw`[A-Z]{2,10}-\d+`;

const textOf = ({ document, headings = [], quote }: Citation) => [document.title, ...headings, quote].join("\n");

export function identifiersIn(text: string, { entities }: Ontology): string[] {
  const alone = (inner: string) => `(?<![A-Za-z0-9])${inner}(?![A-Za-z0-9])`;
  const declared = [...entities.values()].flatMap((type) =>
    Object.values(type.identifiers).filter((source) => source !== null),
  );
  const patterns = [
    identifierPattern(CODE, alone),
    ...declared.map((source) => identifierPattern(source, alone, "gi")),
  ];
  return [...new Set(patterns.flatMap((pattern) => text.match(pattern) ?? []))].filter(
    (found) => nameKey(found) !== "",
  );
}

/** Those of some identifiers that none of the passages holds. CT-7 is not CT-71, however alike their passages read. */
export function missingFrom(passages: readonly Citation[], identifiers: readonly string[]): string[] {
  return identifiers.filter((identifier) => !passages.some((passage) => holdsName(textOf(passage), identifier)));
}

/**
 * Whether an answer from passages may stand for a question that is partly about the graph. The danger is a passage on
 * the right contract that says something else of it, or one invoice's amount given for a count of them.
 */
export function mayStand(finding: Finding, question: string, routing: Routing, ontology: Ontology): boolean {
  const cited = (finding.claims ?? []).flatMap((claim) => claim.citations);
  const around = (finding.passages ?? []).filter((passage) =>
    cited.some(
      ({ document, start }) => document.id === passage.document.id && start >= passage.start && start < passage.end,
    ),
  );
  const identifiers = identifiersIn(question, ontology);
  if (missingFrom([...cited, ...around], identifiers).length > 0) return false;

  const said = new Set(cited.flatMap((citation) => wordsOf(textOf(citation)).map((word) => rootOf(word.text))));
  const isSaid = (words: string) => wordsOf(words).some((word) => said.has(rootOf(word.text)));
  const { plan, wanted, notUnderstood } = routing;

  // The graph had no such fact. A passage may put it in words that no phrase matches, but it must assert it.
  if (plan?.of && !routing.isOfNotes) {
    const [only, ...others] = plan.of.where;
    const isOneStep = !only || ("via" in only && only.via.length === 1 && only.to.named !== undefined && !only.not);

    // A reader mixes up who supplies whom.
    const hasDirection =
      only && "via" in only && only.via.some(({ relation }) => isAmongOwnKind(ontology.relations.get(relation)!));
    const isOneFact = plan.shape === "path" && !hasDirection && !plan.to && isOneStep && others.length === 0;
    return (
      isOneFact &&
      Boolean(finding.answer) &&
      cited.every((citation) => isAsserted(citation.quote) && !isOfCells(citation))
    );
  }

  const isOfMembers = cited.some(
    (citation) => identifiersIn(citation.quote, ontology).length > 0 || isOfCells(citation),
  );
  if (wanted && isOfMembers) return false;
  return !cited.every(isOfCells) || (Boolean(finding.answer) && notUnderstood.every(isSaid));
}
