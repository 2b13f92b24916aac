const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}-]{3,}/gu) ?? [];

/**
 * A checker as a user might bring one: a claim follows if its evidence has all of its words, in any order. It keeps what
 * it was asked in `asked`, and lets a test of the stage's plumbing run with no model.
 */
export function wordChecker(model = "words") {
  const asked = [];
  const scoreOf = ({ evidence, claim }) => (wordsOf(claim).every((word) => wordsOf(evidence).includes(word)) ? 6 : -1);
  return {
    model,
    asked,
    async check(pairs) {
      asked.push(...pairs);
      return pairs.map(scoreOf);
    },
  };
}

/** An ontology whose relations have descriptions and no phrases, so that only a checker finds them. */
export const OUTAGES = `name: outages
entities:
  Incident: { identifiers: { number: 'INC-\\d+' }, identity: [number] }
  System: {}
  Person: { personLike: true, identity: [email, name] }
  Vendor: {}
relations:
  affected: { from: Incident, to: System, description: The incident disrupted the system. }
  resolved: { from: Person, to: Incident, description: The person fixed the incident. }
  worksFor: { from: Person, to: Vendor, description: The person is employed by the vendor., lasting: true }
`;
