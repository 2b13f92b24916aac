import type { Sql } from "../database.ts";
import { take } from "../state.ts";
import type { ViewReader } from "../view-reader.ts";
import { IN_VIEW, viewParameters } from "./overview.ts";

/** What one method made of one picture. With no field, the method cannot take a picture of that format. */
export interface PictureReading {
  text?: string;
  vector?: number[];
  fault?: string;
}

/** By method, such as `ocr:eng` or `caption:MODEL`. */
export async function readPictureReadings(sql: Sql, hash: string): Promise<Map<string, PictureReading>> {
  const statement = "select method, reading from picture_readings where hash = ? order by method";
  const rows = await sql.all<{ method: string; reading: string }>(statement, hash);
  return new Map(rows.map(({ method, reading }) => [method, JSON.parse(reading)]));
}

/** It takes the place of what another language or model made of the picture in the same way. */
export async function savePictureReading(
  sql: Sql,
  hash: string,
  method: string,
  reading: PictureReading,
): Promise<void> {
  await sql.run("delete from picture_readings where hash = ? and method like ?", hash, `${method.split(":")[0]}:%`);
  await sql.insert("picture_readings", [{ hash, method, reading: JSON.stringify(reading) }]);
  if (reading.vector) await take(sql, "last_vector");
}

/** The keys of a source's items that hold a picture which a method has not looked at. */
export async function itemsAwaiting(
  sql: Sql,
  source: string,
  method: string,
  modalities: readonly string[],
): Promise<string[]> {
  const rows = await sql.all<{ key: string }>(
    `select distinct (select item_key from documents where id = document_id and source_id = ?) as key from pictures
     where modality in ? and not exists (select 1 from picture_readings where picture_readings.hash = pictures.hash and method = ?)`,
    source,
    modalities,
    method,
  );
  return rows.flatMap((row) => row.key ?? []);
}

export async function hasPictures(sql: Sql): Promise<boolean> {
  return (await sql.all("select 1 from pictures limit 1")).length > 0;
}

/** How many documents in view stand for a picture of which nothing has been made yet. */
export async function countPendingMedia(reader: ViewReader): Promise<number> {
  const [row] = await reader.sql.all<{ count: number }>(
    `select count(*) as count from documents where id in (select document_id from pictures) and traits like ? and ${IN_VIEW}`,
    '%"pending":true%',
    ...viewParameters(reader),
  );
  return row!.count;
}

/** The vector of each image in view that has one by this method, with the first unit of its document. */
export async function readImageVectors(
  reader: ViewReader,
  method: string,
): Promise<{ unit: number; vector: number[] }[]> {
  const rows = await reader.sql.all<{ unit: number; reading: string }>(
    `select first_unit as unit, reading
     from pictures join picture_readings on picture_readings.hash = pictures.hash join documents on id = document_id
     where method = ? and ${IN_VIEW}`,
    method,
    ...viewParameters(reader),
  );
  return rows.flatMap(({ unit, reading }) => {
    const { vector }: PictureReading = JSON.parse(reading);
    return vector ? [{ unit, vector }] : [];
  });
}
