/** One reason why the graph may hold less than the documents say. */
export interface Gap {
  /** The reason, as a clause of a sentence. If there is a `relation`, its name ends the clause. */
  reason: string;
  /** Finding nothing proves nothing here. Otherwise the records were examined, and only a few named entities were not. */
  isOpenEnded: boolean;
  relation?: string;
}

/** Finds the gaps in the types, fields and relations that an executor has read. */
export interface GapFinder {
  inType(type: string): Promise<Gap[]>;
  /** `isMeasured` says that the field is summed or averaged. */
  inField(field: string, isMeasured?: boolean): Promise<Gap[]>;
  inRelation(relation: string): Promise<Gap[]>;
}
