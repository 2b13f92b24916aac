import type { Span } from "../../model/document.ts";
import type { Referent } from "../../model/graph/referent.ts";
import type { Value } from "../../model/ontology/ontology.ts";
import { addressOf } from "../../text/names/addresses.ts";
import type { DocumentExtraction } from "./document-extraction.ts";

/**
 * Applies the first tag rule that fits both a tag, such as `#project/apollo` or `@dana`, and the tagged entity. Longer
 * patterns are tried first. Returns the attributes that the rule sets.
 */
export function applyTag(
  extraction: DocumentExtraction,
  tag: string,
  subject: Referent,
  evidence: Span,
): Record<string, Value> {
  const { ontology, referents } = extraction;
  const type = ontology.entities.get(subject.types[0]!)!;
  const rules = Object.entries(ontology.tags).sort(([left], [right]) => right.length - left.length);

  for (const [pattern, effect] of rules) {
    const stem = pattern.replace(/\*$/, "").toLowerCase();
    const isOpen = stem.length < pattern.length;
    if (isOpen ? !tag.toLowerCase().startsWith(stem) || tag.length === stem.length : tag.toLowerCase() !== stem)
      continue;

    if (typeof effect !== "string") {
      if (Object.keys(effect).every((field) => Object.hasOwn(type.attributes, field))) return effect;
      continue;
    }

    const { from, to } = ontology.relations.get(effect)!;
    const isInverse = !from.includes(type.name);
    if (isInverse && !to.includes(type.name)) continue;

    const [types, name] = [isInverse ? from : to, tag.slice(isOpen ? stem.length : 1)];
    const other = tag.startsWith("@") ? referents.linked(types, addressOf(name), name) : referents.tag(types, name);
    extraction.state(isInverse ? other : subject, effect, isInverse ? subject : other, evidence, "link");
    if (stem === "#" && !isInverse)
      readNesting(extraction, { subject, relation: effect, name, tagged: other }, evidence);
    break;
  }
  return {};
}

/**
 * Records that an entity tagged `#boat/hull` is also tagged `#boat`, and that the first tag is nested in the second.
 */
function readNesting(
  extraction: DocumentExtraction,
  tag: { subject: Referent; relation: string; name: string; tagged: Referent },
  evidence: Span,
): void {
  const name = tag.name.slice(0, Math.max(0, tag.name.lastIndexOf("/")));
  const [nesting] = name ? extraction.ruledBy("nesting", tag.tagged) : [];
  if (!nesting) return;

  const outer = extraction.referents.tag(tag.tagged.types, name);
  extraction.state(tag.subject, tag.relation, outer, evidence, "link");
  extraction.state(tag.tagged, nesting.name, outer, evidence, "link");
  readNesting(extraction, { ...tag, name, tagged: outer }, evidence);
}
