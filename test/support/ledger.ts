import { CLOSED_BUSINESS } from "../../bench/business/generate.ts";
import { storeWith } from "./graphs.ts";

export const LEDGER = {
  "companies.csv":
    "name,country,parent\nAcme Freight Ltd,Norway,\nGlobex,Ireland,Acme Freight Ltd\nInitech,Norway,Globex\n",
  "people.csv":
    "name,email,employer\nDana Reed,dana@example.org,Acme Freight Ltd\nSam Okoro,sam1@example.org,Globex\nSam Okoro,sam2@example.org,Initech\n",
  "invoices.csv": `number,amount,issued,state,contract
INV-1,1000,2025-03-05,paid,CT-7
INV-2,6000,2025-03-20,overdue,CT-7
INV-3,9000,2025-04-02,overdue,CT-8
INV-4,250.5,2024-03-11,open,CT-8
INV-5,7000,2025-07-08,paid,CT-8
`,
  "contracts.md":
    "Acme Freight Ltd signed CT-7 on 2 May 2024. Globex signed CT-8. Initech has not signed CT-8.\n\nDana Reed manages CT-7.\n",
  "payments.md": "PAY-1 settled INV-1. Dana Reed approved INV-1. Dana Reed will have approved INV-2 by Friday.\n",
};

const REGISTERS = { "companies.csv": "Company", "people.csv": "Person", "invoices.csv": "Invoice" };

/** A small business whose every answer can be checked by eye. */
export const ledger = (files = {}, options = {}) => storeWith("business", { ...LEDGER, ...files }, REGISTERS, options);

export const closedLedger = (options = {}) => storeWith(CLOSED_BUSINESS, LEDGER, REGISTERS, options);

export const namesIn = ({ rows }) => rows.map((row) => row.entity.name);
export const quotesOf = ({ claims }) => claims.flatMap(({ citations }) => citations.map(({ quote }) => quote));
