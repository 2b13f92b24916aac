// A register's file is read as rows, each with its own readers. So a folder around it must not read the same file as a
// document, which would index it twice and show every row to all who may read the folder.
import { isRegisterFile } from "../../../formats/tables/register-files.ts";
import { type Item, isWithin } from "../../model/source.ts";
import { isOnDisk, type SourceRecord } from "../../store/source-record.ts";

/** Returns a test of whether an item of `record` is the file of one of the registers among `sources`. */
export function registerTestFor(record: SourceRecord, sources: readonly SourceRecord[]): (item: Item) => boolean {
  const registers = mayHoldRegisters(record) ? sources.filter(({ options }) => options.records !== undefined) : [];
  return ({ uri }) =>
    uri !== record.uri &&
    registers.some((each) => uri === each.uri || (isWithin(uri, each.uri) && isRegisterFile(uri)));
}

/** The sources that may have read some of a register's files as documents before it was added. */
export function sourcesAround(register: SourceRecord, sources: readonly SourceRecord[]): SourceRecord[] {
  if (register.options.records === undefined) return [];
  return sources.filter(
    (each) => mayHoldRegisters(each) && (isWithin(register.uri, each.uri) || isWithin(each.uri, register.uri)),
  );
}

const mayHoldRegisters = (record: SourceRecord): boolean => isOnDisk(record) && record.options.records === undefined;
