import type { Business } from "../../src/frontends/cli/demo/load-business.ts";
import { NAMES, NOT_STATING, STATING } from "./wording.ts";

type Relation = keyof typeof STATING;

/** A made-up business, with the graph that its files state. */
interface GeneratedBusiness extends Business {
  /** Source, relation and target. A person is given by email address, and all else by name. */
  edges: { ends: [string, Relation, string]; isRestricted: boolean }[];
}

interface Party {
  /** Sentences name a party by `written`, and edges by `key`. */
  written: string;
  key: string;
}

/** The business ontology, for documents that state every fact in one of its phrases. Zeros and negations are then exact. */
export const CLOSED_BUSINESS = `name: closed
extends: business
complete: [Contract, Payment, signed, billedBy, settledBy, worksFor, manages, approved, rejected, supplies, subsidiaryOf]`;

const COMPANIES = 12;
const LINE_WIDTH = 48;

/** The same seed gives the same business. Each document states one hop, among sentences that state nothing. */
export function generateBusiness(seed = 1): GeneratedBusiness {
  let state = seed;
  const below = (limit: number) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const any = <Each>(list: readonly Each[]) => list[below(list.length)]!;
  const party = (written: string, key = written): Party => ({ written, key });

  const companies = NAMES.companies.slice(0, COMPANIES).map((name) => party(name));
  const emails = NAMES.people.map(
    (name, index) =>
      `${name
        .toLowerCase()
        .normalize("NFD")
        .replace(/[^a-z ]/g, "")
        .replaceAll(" ", ".")}${index}@example.org`,
  );
  const isShared = (name: string) => NAMES.people.indexOf(name) !== NAMES.people.lastIndexOf(name);
  const people = NAMES.people.map((name, index) =>
    party(isShared(name) ? `${name} (${emails[index]})` : name, emails[index]),
  );
  const contracts = Array.from({ length: COMPANIES * 2 }, (_, index) => party(`CT-${101 + index}`));
  const invoices = Array.from({ length: COMPANIES * 4 }, (_, index) => party(`INV-${2001 + index}`));
  const payments = invoices.slice(0, COMPANIES * 3).map((_, index) => party(`PAY-${501 + index}`));

  const business: GeneratedBusiness = {
    files: {},
    registers: {
      "registers/companies.csv": "Company",
      "registers/people.csv": "Person",
      "finance/invoices.csv": "Invoice",
    },
    edges: [],
    showcase: { company: companies[0]!.key, payment: payments[0]!.key },
  };

  const fill = (template: string, from: string, to: string) => {
    const emphasised = (name: string) => any([name, name, name, `**${name}**`, `*${name}*`]);
    return template
      .replace("{from}", emphasised(from))
      .replace("{to}", emphasised(to))
      .replace("{day}", `${1 + below(28)} ${any(NAMES.months)} ${2023 + below(3)}`);
  };

  const write = (folder: string, from: Party, relation: Relation, to: Party, others: readonly Party[]) => {
    const other = any(others.filter((each) => each !== from && each !== to));
    const sentences = [
      fill(any(STATING[relation]), from.written, to.written),
      fill(any(NOT_STATING[relation]), from.written, other.written),
    ];
    const text = (below(2) === 0 ? sentences : sentences.reverse()).join(" ");
    const wrapped =
      below(3) === 0 ? text.replace(new RegExp(`(.{1,${LINE_WIDTH}})(?: |$)`, "g"), "$1\n").trimEnd() : text;

    business.files[`${folder}/${String(business.edges.length + 1).padStart(3, "0")}.md`] = `${wrapped}\n`;
    business.edges.push({ ends: [from.key, relation, to.key], isRestricted: folder.startsWith("finance") });
  };

  for (const [index, contract] of contracts.entries()) {
    write("office/contracts", companies[index % COMPANIES]!, "signed", contract, contracts);
    write("office/contracts", any(people), "manages", contract, contracts);
  }
  for (const person of people) write("office/people", person, "worksFor", any(companies), companies);
  for (const [index, company] of companies.slice(1, 7).entries())
    write("office/market", company, index % 2 ? "supplies" : "subsidiaryOf", companies[index + 6]!, companies);
  for (const [index, invoice] of invoices.entries())
    write("office/billing", contracts[index % contracts.length]!, "billedBy", invoice, invoices);
  for (const [index, payment] of payments.entries())
    write("finance/payments", invoices[index]!, "settledBy", payment, payments);
  for (const invoice of invoices.slice(0, COMPANIES))
    write("finance/approvals", any(people), "approved", invoice, invoices);

  const shared = NAMES.people.find(isShared)!;
  business.files["office/people/visitors.md"] =
    `${shared} works for ${companies[3]!.written}. The front desk did not note which ${shared} it was.\n`;

  const table = (header: string, rows: readonly unknown[][]) =>
    `${[header, ...rows.map((row) => row.join(","))].join("\n")}\n`;
  business.files["registers/companies.csv"] = table(
    "name,taxId,country",
    companies.map(({ key }, index) => [key, `${10 + index}-${1_000_000 + below(8_999_999)}`, any(NAMES.countries)]),
  );
  business.files["registers/people.csv"] = table(
    "name,email",
    NAMES.people.map((name, index) => [name, emails[index]]),
  );
  business.files["finance/invoices.csv"] = table(
    "number,amount,issued,state",
    invoices.map(({ key }, index) => [
      key,
      250 * (1 + below(40)),
      `2025-0${1 + below(6)}-${10 + below(18)}`,
      index < payments.length ? "paid" : any(["open", "overdue"]),
    ]),
  );
  return business;
}
