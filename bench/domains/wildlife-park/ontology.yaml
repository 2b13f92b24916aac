name: wildlife-park
namespace: https://example.org/park#
entities:
  Animal:
    identity: [name]
    attributes: { species: text, sex: [female, male], weight: number, length: number, born: date, feedCost: number }
    columns: { "Weight (kg)": weight, "Length (cm)": length }
  Enclosure:
    identity: [name]
    attributes: { zone: text, area: number, fenceHeight: number, opened: date, buildCost: number }
    columns: { "Area (m2)": area, "Fence height (m)": fenceHeight }
  Procedure:
    identity: [number]
    identifiers: { number: 'VP-\d{3}' }
    attributes: { date: date, cost: number }
  Organisation:
    identity: [name]
  Person:
    personLike: true
    identity: [email, name]
relations:
  livesIn:
    from: Animal
    to: Enclosure
    description: The animal is kept in the enclosure.
    phrases: ["{from} lives in {to}"]
    lasting: true
  caresFor:
    from: Person
    to: Animal
    description: The person is the animal's keeper.
    lasting: true
  parentOf:
    from: Animal
    to: Animal
    description: The animal is the mother or father of the other.
  cameFrom:
    from: Animal
    to: Organisation
    description: We got the animal from this zoo or charity.
    phrases: ["{from} came from {to}"]
  sponsors:
    from: Organisation
    to: Animal
    description: The organisation pays towards the animal's keep.
    phrases: ["{from} sponsors {to}"]
    lasting: true
  performed:
    from: Person
    to: Procedure
    description: The vet did the procedure.
  patient:
    from: Procedure
    to: Animal
    description: The procedure was done on the animal.
