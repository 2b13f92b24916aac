name: property-management
namespace: https://example.org/property#
entities:
  Building:
    identity: [name]
    attributes: { town: text, floorArea: number, height: number, flats: number, built: number, annualRent: number }
    columns: { "Floor area (m2)": floorArea, "Height (m)": height, "Year built": built }
  Asset:
    identity: [tag]
    identifiers: { tag: 'AS-\d{3}' }
    attributes:
      { kind: [boiler, lift, pump, generator, gate], weight: number, age: number, cost: number, lastServiced: date }
    columns: { "Weight (kg)": weight, "Age (years)": age }
  Job:
    identity: [number]
    identifiers: { number: 'WO-\d{4}' }
    attributes: { cost: number, completed: date }
  Contractor:
    identity: [name]
  Person:
    personLike: true
    identity: [email, name]
relations:
  tenantOf:
    from: Person
    to: Building
    description: The person rents a flat in the building.
    lasting: true
  managedBy:
    from: Building
    to: Person
    description: The person is the property manager of the building.
    phrases: ["{to} manages {from}"]
    lasting: true
  installedIn:
    from: Asset
    to: Building
    description: The equipment is located in the building.
    lasting: true
  carriedOut:
    from: Contractor
    to: Job
    description: The contractor did the repair job.
    phrases: ["{from} carried out {to}"]
  repaired:
    from: Job
    to: Asset
    description: The job was work on this piece of equipment.
  reported:
    from: Person
    to: Job
    description: The person reported the fault or raised the job.
    phrases: ["{from} reported {to}"]
  maintains:
    from: Contractor
    to: Asset
    description: The contractor regularly services the equipment.
    lasting: true
  employs:
    from: Contractor
    to: Person
    description: The person works for the contractor.
    lasting: true
