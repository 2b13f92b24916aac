import { folderOf, open } from "./fixtures.ts";

export const DEPOT = `name: haulage
entities:
  Van:
    identity: [plate]
    identifiers: { plate: 'V-\\d+' }
    attributes:
      depot: text
      weight: { unit: kg, adjectives: { high: [hefty], low: [flimsiest] } }
      heightCm: number
      topSpeed: number
      price: number
      annualTax: number
      built: number
      lastServiced: date
    columns: { "Top speed (mph)": topSpeed }
  Trip:
    identity: [number]
    identifiers: { number: 'T-\\d+' }
    attributes: { duration: number, distance: number, risk: number, stopCount: number, date: date }
  Driver:
    personLike: true
    attributes: { born: date, hired: date, salary: number }
  Dog:
    attributes: { age: number, weight: number, vaccinated: date }
  Garage: {}
relations:
  drove: { from: Driver, to: Trip, description: The driver completed the trip. }
  servicedBy: { from: Van, to: Garage, description: The garage looks after the vehicle. }
  keptBy: { from: Dog, to: Driver, description: The driver is the owner of the dog. }
  backsUp: { from: Van, to: Van, description: The van replaces the other van. }
`;

export const REGISTERS = {
  Van: `Plate,Depot,Weight (lb),Height cm,Top speed (mph),Price,Annual tax,Built,Last serviced,Serviced by,Backs up
V-1,Leeds,4000,190,90,20000,300,2012,2026-05-01,Okafor Motors,V-2
V-2,Leeds,6000,260,70,35000,500,2020,2025-01-10,Okafor Motors,
V-3,Hill Estate,2 t,305,80,28000,450,2016,2026-11-20,Brandt Autos,
`,
  Trip: `Number,Duration (min),Distance (km),Risk,Stop count,Date,Drove
T-1,90,120,2,4,2026-03-01,Ana Ruiz
T-2,150,80,7,1,2026-04-01,Ana Ruiz
T-3,200,300,5,9,2026-05-01,Ben Cole
`,
  Driver: `Name,Born,Hired,Salary
Ana Ruiz,1986-06-01,2024-01-01,31000
Ben Cole,1999-02-03,2019-01-01,28000
Cy Dunn,1970-01-02,2021-01-01,40000
`,
  Dog: "Name,Age,Weight,Vaccinated,Kept by\nRex,9,30,2026-01-01,Ana Ruiz\nPip,2,8,2020-01-01,Ben Cole\n",
};

/** A store of a haulage firm's registers, with `ask` for an answer and `say` for its figure or its names in order. */
export async function openDepot(options = {}, registers = REGISTERS) {
  const clew = await open({ embedder: false, ...options });
  const files = Object.fromEntries(Object.entries(registers).map(([name, text]) => [`${name}.csv`, text]));
  const folder = folderOf({ "ontology.yaml": DEPOT, ...files });
  await clew.ontology.lock(`${folder}/ontology.yaml`);
  for (const name of Object.keys(registers))
    await clew.add(`${folder}/${name}.csv`, { records: name.replace(/\d$/, "") });

  const ask = (question) => clew.ask(question, { today: "2027-01-01" });
  const say = async (question) => {
    const { status, answer, rows = [] } = await ask(question);
    return status === "answered" ? (answer ?? rows.map(({ entity }) => entity.name).join(", ")) : status;
  };
  return { clew, ask, say };
}
