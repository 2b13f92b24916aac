name: it-operations
namespace: https://example.org/it-operations#
entities:
  System:
    identity: [name]
    attributes: { annualCost: number, users: number, launched: date, tier: [critical, standard, low] }
  Server:
    identity: [hostname]
    identifiers: { hostname: 'srv-[a-z]{3}-\d{2}' }
    attributes: { site: text, weight: number, memory: number, price: number, installed: date }
    columns: { "Weight (kg)": weight, "Memory (GB)": memory }
  Incident:
    identity: [number]
    identifiers: { number: 'INC-\d{4}' }
    attributes: { date: date, severity: [SEV1, SEV2, SEV3] }
  Team:
    identity: [name]
  Vendor:
    identity: [name]
  Person:
    personLike: true
    identity: [email, name]
relations:
  affected:
    from: Incident
    to: System
    description: The incident disrupted the system.
    phrases: ["{from} affected {to}"]
  resolved:
    from: Person
    to: Incident
    description: The person fixed the incident.
  ownedBy:
    from: System
    to: Team
    description: The team owns the system and is responsible for it.
    phrases: ["{to} owns {from}"]
    lasting: true
  memberOf:
    from: Person
    to: Team
    description: The person works in the team or leads it.
    lasting: true
  supplies:
    from: Vendor
    to: System
    description: The vendor provides the system to us.
    lasting: true
  dependsOn:
    from: System
    to: System
    description: The system needs the other system in order to work.
    phrases: ["{from} depends on {to}"]
  hosts:
    from: Server
    to: System
    description: The system runs on the server.
    lasting: true
  worksFor:
    from: Person
    to: Vendor
    description: The person is employed by the vendor.
    lasting: true
