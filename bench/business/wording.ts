export const NAMES = {
  companies: [
    "Alder Freight Ltd",
    "Brightwell Instruments",
    "Cairn & Sons",
    "Dunmore Supplies",
    "Eskdale Marine GmbH",
    "Fallowfield Energy",
    "Granta Paper Co",
    "Holloway Foods",
    "Ironbridge Cables",
    "Juniper Labs",
    "Kittiwake Air",
    "Bank of Lorne",
  ],
  /** Two of them have one name. */
  people: [
    "Dana Reed",
    "Tomás Ferreira",
    "Mei Tanaka",
    "Sam Okoro",
    "Will Hartley",
    "Ingrid van der Berg",
    "Priya Nair",
    "Sam Okoro",
  ],
  months: ["January", "March", "May", "June", "September", "November"],
  countries: ["Ireland", "Norway", "Portugal", "Scotland"],
};

export const STATING = {
  signed: [
    "{from} signed {to} on {day}.",
    "On {day}, {from} finally signed the framework contract {to}.",
    "{to} was signed by {from} after a short call.",
    "{from}, a customer since the spring, has signed {to}.",
    "We are glad that {from} entered into {to} last week.",
  ],
  manages: [
    "{from} manages {to}.",
    "{to} is managed by {from} since {day}.",
    "{from} is now responsible for contract {to}.",
  ],
  worksFor: ["{from} works for {to}.", "{from} joined {to} on {day}.", "{to} hired {from} in the autumn."],
  supplies: ["{from} supplies {to}.", "{from} is a regular supplier of {to}."],
  subsidiaryOf: ["{from} is a subsidiary of {to}.", "{to} acquired {from} on {day}."],
  billedBy: [
    "{to} was issued under {from} on {day}.",
    "Invoice {to} was raised against contract {from}.",
    "We issued {to} under {from} this morning.",
  ],
  settledBy: [
    "{to} settled {from} on {day}.",
    "{from} was paid in full by {to}.",
    "The transfer {to} cleared invoice {from}.",
  ],
  approved: ["{from} approved {to} on {day}.", "{to} was approved by {from}."],
};

/** Negated, conditional and questioning sentences, and names that merely share one. */
export const NOT_STATING: Record<keyof typeof STATING, string[]> = {
  signed: [
    "{from} has not signed {to}.",
    "If {from} signed {to}, nobody told us.",
    "Has {from} signed {to}?",
    "{from} asked for a copy of {to}.",
    "A rival of {from} signed {to}.",
    "{from} never signed {to}.",
    "{from} signed an amendment to {to}.",
  ],
  manages: [
    "{from} has never managed {to}.",
    "Who says that {from} manages {to}?",
    "{from} once read {to} on a train.",
  ],
  worksFor: [
    "{from} had lunch at {to}.",
    "It is rumoured that {from} joined {to}.",
    "The sister of {from} works for {to}.",
  ],
  supplies: ["Neither {from} nor its partners supplied {to}.", "{from} and {to} share a car park."],
  subsidiaryOf: ["{from} would be a subsidiary of {to} by now.", "{from} is a rival of a subsidiary of {to}."],
  billedBy: [
    "{to} wasn't issued under {from}.",
    "Check whether {to} was issued under {from}.",
    "{to} is filed next to {from}.",
  ],
  settledBy: [
    "{from} was not settled by {to}.",
    "Unless {to} settled {from}, we must write to them.",
    "Was {from} paid by {to}?",
  ],
  approved: ["{from} will have approved {to} by Friday.", "{from} forwarded {to} to the auditors."],
};
