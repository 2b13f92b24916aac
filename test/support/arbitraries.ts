import fc from "fast-check";

/** Few names and words, so that documents tie, share names and link to each other. */
export const NAMES = ["Ada Lovell", "Port Isaac", "Kestrel", "Harbour Trust", "Mill Lane", "Juniper"];
const WORDS = "boat sail lease paid signed owns river gauge invoice repair north kestrel juniper ledger".split(" ");

const piece = fc.oneof(
  { weight: 5, arbitrary: fc.constantFrom(...WORDS) },
  { weight: 2, arbitrary: fc.constantFrom(...NAMES) },
  { weight: 1, arbitrary: fc.constantFrom(...NAMES).map((name) => `[[${name}]]`) },
);

const sentence = fc.array(piece, { minLength: 2, maxLength: 7 }).map((pieces) => `The ${pieces.join(" ")}.`);

export const noteText = fc
  .array(fc.array(sentence, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 3 })
  .map((sections) =>
    sections.map((sentences, index) => `${index > 0 ? `## Part ${index}\n\n` : ""}${sentences.join(" ")}`).join("\n\n"),
  );

/** One word is misspelled, since a correction could give away a word that only a denied document holds. */
export const question = fc
  .array(fc.constantFrom(...WORDS, ...NAMES, "ledgar"), { minLength: 1, maxLength: 4 })
  .map((pieces) => `Who ${pieces.join(" ")}?`);

const firm = fc.constantFrom(
  "Paylane",
  "Paylane BV",
  "Paylane B.V.",
  "Paylane Inc",
  "Paylane Cards Ltd",
  "Morgan Vale",
);
const person = fc.constantFrom("Morgan Vale", "Mr Vale", "Morgan", "Ada Vale", "Paylane");
const contract = fc.constantFrom("CT-1", "CT-2", "CT-3");

/** A note for the business ontology, whose names are short for each other or may be of two types. */
export const dealText = fc
  .array(
    fc.oneof(
      fc.tuple(firm, fc.constant("signed"), contract),
      fc.tuple(person, fc.constant("manages"), contract),
      fc.tuple(person, fc.constant("works for"), firm),
    ),
    { minLength: 1, maxLength: 3 },
  )
  .map((sentences) => sentences.map((words) => `${words.join(" ")}.`).join("\n\n"));

export const seeded = (numRuns) => ({ seed: 20_250_611, numRuns, endOnFailure: true });

/** CLEW_FUZZ=100 tries a hundred times as many cases. */
export const TIMES = Number(process.env.CLEW_FUZZ ?? 1);

/** For the properties that build whole stores, on either database. */
export const STORE_RUNS = 20 * TIMES;

/** The time limit of such a property. It is only there to end a hang, so it allows for a slow machine. */
export const STORE_TIMEOUT_MS = STORE_RUNS * 60_000;
