/** The words that questions about trade and accounts use. Other ontologies borrow them, so they can be parsed alone. */
export const BUSINESS_QUESTIONS = String.raw`questions:
  borrows: []
  synonyms:
    company: [firm, business, organisation, organization, counterparty, outfit, client, customer, account]
    person: [staff, staff member, member of staff]
    employee: [staff, staff member, member of staff, worker, workforce, team]
    contract: [agreement, deal]
    invoice: [bill]
    payment: [transfer, remittance]
    supplier: [vendor, provider]
    party: [signatory, signee]
    tax id: [tax number, tax code, tax no, tax reference]
    issued:
      [raised, billed, billing, invoiced, dated, sent, sent out, send out, gone out, went out, go out, charged, cut,
       send, raise, charge]
    paid: [pay, settle, settled, cleared, collected, paid up, paid off]
    not paid: [outstanding, owed, owe, owing, unsettled, awaiting payment, waiting for payment, pending payment]
    overdue: [late, past due, in arrears, behind on]
    manages: [in charge of, look after, looks after, looking after]
    approved: [sign-off, signoff, okayed, ok'd, passed]
    hired: [joined, join, started, start, recruited, taken on]
    joined: [start, started]
    signed: [signature]
    purchased: [bought, buy, acquired]
    supplies: [sell, sold, selling, serve]
  cues:
    count: [headcount]
    quantity: [earn, earns, earnings, revenue, turnover, balance]
    largest: [priciest, costliest, dearest]
    lightVerb: [do business with]
  money: [earn, earns, earnings, revenue, turnover, priciest, costliest, dearest]
  ignored:
    [on the books, on our books, in the books, in the ledger, for the auditors, for the auditor, for the audit,
     headquartered, dealings, bracket]
  occasions: [audit, board, month end, year end]
  rewrites:
    '\b(?:that )?(?:are |is )?tagged(?: with| as)? #?': 'that mention '
`;

/** An example for companies, contracts, invoices and payments. `clew ontology lock business` locks it. */
export const BUSINESS = String.raw`name: business
namespace: https://example.org/business#

entities:
  Company:
    identity: [taxId, name]
    identifiers: { taxId: '\d{2}-\d{7}' }
    attributes: { country: text }
    columns: { company: name, parent: subsidiaryOf }
  Person:
    personLike: true
    identity: [email, [name, born]]
    attributes: { born: date, position: text }
    columns: { employer: worksFor, company: worksFor }
  Contract:
    identity: [number]
    identifiers: { number: 'CT-\d+' }
    attributes: { value: number, starts: date, ends: date }
    period: { from: starts, to: ends }
    columns: { party: signed, manager: manages }
  Invoice:
    identity: [number]
    identifiers: { number: 'INV-\d+' }
    attributes: { amount: number, issued: date, state: text }
    columns: { contract: billedBy }
  Payment:
    identity: [reference]
    identifiers: { reference: 'PAY-\d+' }
    attributes: { amount: number, paid: date }
    columns: { invoice: settledBy }

relations:
  signed:
    from: Company
    to: Contract
    description: The company is a party to the contract.
    phrases:
      - "{from} signed {to}"
      - "{from} countersigned {to}"
      - "{from} executed {to}"
      - "{from} entered into {to}"
      - "{from} is a party to {to}"
      - "{to} was countersigned by {from}"
      - "{to} is an agreement between {from}"
      - "{to} is a contract between {from}"
      - "{to} is a contract with {from}"
      - "{to} was signed by {from}"
      - "{to} was signed with {from}"
      - "signed {to} with {from}"
  billedBy:
    from: Contract
    to: Invoice
    description: The invoice was issued under the contract.
    phrases:
      - "{to} was issued under {from}"
      - "{to} was raised under {from}"
      - "{to} was raised against {from}"
      - "{to} was billed under {from}"
      - "{to} was billed against {from}"
      - "{to} was issued against {from}"
      - "{to} was invoiced under {from}"
      - "{to} was submitted under {from}"
      - "{to} belongs to {from}"
      - "{to} falls under {from}"
      - "{to} is an invoice on {from}"
      - "{from} was billed by {to}"
      - "issued {to} under {from}"
      - "raised {to} under {from}"
  settledBy:
    from: Invoice
    to: Payment
    description: The payment settled the invoice.
    phrases:
      - "{to} settled {from}"
      - "{to} settles {from}"
      - "{to} paid {from}"
      - "{to} cleared {from}"
      - "{to} covers {from}"
      - "{to} covered {from}"
      - "{from} was cleared by {to}"
      - "{from} was covered by {to}"
      - "{from} was paid via {to}"
      - "{from} was settled with {to}"
      - "{from} was settled by {to}"
      - "{from} was paid by {to}"
      - "{from} was paid with {to}"
      - "paid {from} with {to}"
  worksFor:
    from: Person
    to: Company
    description: The person is, or was, employed by the company.
    lasting: true
    phrases:
      - "{from} works for {to}"
      - "{from} works at {to}"
      - "{from} worked for {to}"
      - "{from} worked at {to}"
      - "{from} joined {to}"
      - "{from} is employed by {to}"
      - "{to} employs {from}"
      - "{to} hired {from}"
      - "{from} is head at {to}"
      - "{from} is director at {to}"
      - "{from} is director of {to}"
      - "{from} is manager at {to}"
      - "{from} is manager of {to}"
      - "{from} is chief executive at {to}"
      - "{from} is chief executive of {to}"
      - "{from} is an employee of {to}"
    endings: ["{from} left {to}", "{from} quit {to}", "{from} resigned from {to}", "{from} retired from {to}"]
  manages:
    from: Person
    to: Contract
    description: The person is responsible for the contract.
    lasting: true
    phrases:
      - "{from} manages {to}"
      - "{from} managed {to}"
      - "{from} is responsible for {to}"
      - "{from} is managing {to}"
      - "{from} looks after {to}"
      - "{from} runs {to}"
      - "{from} owns {to}"
      - "{from} oversees {to}"
      - "{from} handles {to}"
      - "{from} took over {to}"
      - "{from} has taken over {to}"
      - "{from} is the manager for {to}"
      - "{to} is managed by {from}"
  approved:
    from: Person
    to: Invoice
    description: The person approved the invoice for payment.
    excludes: rejected
    phrases:
      - "{from} approved {to}"
      - "{from} authorised {to}"
      - "{from} signed off {to}"
      - "{from} signed off on {to}"
      - "{to} was approved by {from}"
      - "{to} was signed off by {from}"
  rejected:
    from: Person
    to: Invoice
    description: The person refused to pass the invoice.
    phrases: ["{from} rejected {to}", "{from} turned down {to}", "{to} was rejected by {from}"]
  supplies:
    from: Company
    to: Company
    description: The first company is a supplier of the second.
    lasting: true
    weight: 0.8
    phrases:
      - "{from} supplies {to}"
      - "{from} supplied {to}"
      - "{from} supplies to {to}"
      - "{from} supplied to {to}"
      - "{from} provides to {to}"
      - "{from} delivers to {to}"
      - "{from} is a supplier of {to}"
      - "{from} is a supplier to {to}"
      - "{to} buys from {from}"
      - "{to} sources from {from}"
      - "{to} is supplied by {from}"
      - "{to} is a customer of {from}"
  subsidiaryOf:
    from: Company
    to: Company
    description: The first company is owned by the second.
    lasting: true
    single: true
    phrases:
      - "{from} is a subsidiary of {to}"
      - "{from} is a division of {to}"
      - "{from} is owned by {to}"
      - "{from} was acquired by {to}"
      - "{to} owns {from}"
      - "{to} acquired {from}"
      - "{to} completed the acquisition of {from}"
      - "{to} is the parent of {from}"
      - "{to} is the parent company of {from}"

documents:
  classes:
    contract: An agreement, or a notice of one.
    invoice: A request for payment.
    minutes: The record of a meeting.
    letter: A letter or an email.
  fields: { author: text, date: date, amount: number }

${BUSINESS_QUESTIONS}`;
