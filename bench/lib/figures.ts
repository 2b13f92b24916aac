import { percent, percentWithInterval } from "./metrics.ts";
import { startTable } from "./report.ts";

type Value = number | boolean;

/** Shares by measure and by collection, for a table with a row for each measure. */
export class Figures {
  readonly #byMeasure = new Map<string, { collection: string; value: Value }[]>();

  add(measure: string, collection: string, value: Value | undefined): void {
    const values = this.#byMeasure.get(measure) ?? [];
    this.#byMeasure.set(measure, value === undefined ? values : [...values, { collection, value }]);
  }

  print(title: string, collections: readonly string[]): void {
    const row = startTable(title, ["", "Of", ...collections, "All"]);
    for (const [measure, all] of this.#byMeasure) {
      const valuesOf = (name: string) => all.filter(({ collection }) => collection === name).map(({ value }) => value);
      row(
        measure,
        all.length,
        ...collections.map((name) => percent(valuesOf(name))),
        percentWithInterval(all.map(({ value }) => value)),
      );
    }
  }
}
