import { serveApp } from "./browser.ts";

const ONTOLOGY = `
name: firm
entities:
  Company: { identity: [name], attributes: { country: text } }
  Person: { personLike: true, identity: [email], identifiers: { email: '\\w+@example\\.org' } }
  Contract: { identity: [number], identifiers: { number: 'CT-\\d+' } }
  Invoice:
    identity: [number]
    identifiers: { number: 'INV-\\d+' }
    attributes: { amount: number, issued: date, state: text }
relations:
  signed: { from: Company, to: Contract, phrases: ["{from} signed {to}"], excludes: [cancelled] }
  cancelled: { from: Company, to: Contract, phrases: ["{from} cancelled {to}"] }
  billedBy: { from: Contract, to: Invoice, phrases: ["{to} was issued under {from}"] }
  worksFor: { from: Person, to: Company, phrases: ["{from} works for {to}"] }
`;

export const SIGNING = "On 2 May 2025, Alder Freight signed CT-1.";
export const BILLING = "INV-2 was issued under CT-1.";

const invoiceOf = (number) =>
  `INV-${number},${number * 10},2025-0${(number % 3) + 1}-15,${number % 2 ? "paid" : "overdue"}\n`;

/** A small business, with two people of one name, two companies that look alike, and two facts in conflict. */
export function serveFirm(invoices = 6) {
  const rows = Array.from({ length: invoices }, (_, place) => invoiceOf(place + 1));
  const files = {
    "firm.yaml": ONTOLOGY,
    "companies.csv": "name,country\nAlder Freight,Norway\nDunmore Supplies,Wales\nDunmore Supplies Ltd,Wales\n",
    "people.csv": "name,email\nSam Okoro,sam1@example.org\nSam Okoro,sam2@example.org\n",
    "invoices.csv": `number,amount,issued,state\n${rows.join("")}`,
    "office/signing.md": `The talks were long.\n\n${SIGNING}\n\nThen came lunch.`,
    "office/billing.md": BILLING,
    "office/staff.md": "Sam Okoro (sam1@example.org) works for Alder Freight.",
    "office/visitors.md": "Sam Okoro works for Dunmore Supplies.",
    "office/yes.md": "Dunmore Supplies signed CT-9.",
    "office/no.md": "Dunmore Supplies cancelled CT-9.",
  };

  return serveApp(files, async (clew) => {
    await clew.ontology.lock("firm.yaml");
    await clew.add("companies.csv", { records: "Company" });
    await clew.add("people.csv", { records: "Person" });
    await clew.add("invoices.csv", { records: "Invoice" });
    await clew.add("office");
  });
}
