// Decides whether a phrase shows the type of a name in its slot, so that an unknown name can make a new entity.
import { overlaps } from "../../model/document.ts";
import type { Ontology } from "../../model/ontology/ontology.ts";
import type { Match } from "./phrases/match.ts";
import type { Pattern } from "./phrases/patterns.ts";
import type { Filler } from "./phrases/slots.ts";
import { hasLegalForm } from "./prose-names.ts";

export const endsOf = ({ pattern, first, second }: Match): [from: Filler, to: Filler] =>
  pattern.isInverse ? [second, first] : [first, second];

/**
 * Two relations may share a phrase, and then only what is known of a name can tell them apart. A derived form is no
 * rival of a phrase that the ontology lists.
 */
export function showsType(match: Match, all: readonly Match[], filler: Filler, ontology: Ontology): boolean {
  const rivals = all.filter(
    (other) =>
      overlaps(other, match) &&
      other.first.start === match.first.start &&
      other.second.start === match.second.start &&
      (match.pattern.inflection || !other.pattern.inflection),
  );
  const typesIn = (each: Match) => each.pattern.relation[endsOf(each)[0].start === filler.start ? "from" : "to"];
  const isShared = new Set(rivals.map((rival) => String(typesIn(rival)))).size > 1;
  return !isShared && !needsKnownName(match.pattern, filler, typesIn(match), ontology);
}

/**
 * Whether a phrase is too common to show that a new name is of its slot's type: "Dana left London", "Dana was joined by
 * Tom". A legal form shows it by itself.
 */
function needsKnownName(
  { ending, inflection, relation }: Pattern,
  { nounPhrase }: Filler,
  types: readonly string[],
  { entities }: Ontology,
): boolean {
  const isCommon = ending || (relation.lasting && inflection?.form === "passive" && inflection.writtenIn === "past");
  return Boolean(isCommon) && !entities.get(types[0]!)!.personLike && !hasLegalForm(nounPhrase.name ?? "");
}
