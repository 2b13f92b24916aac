import type { Notice } from "../domain/progress.ts";
import { GROUP_PREFIX } from "../domain/readers.ts";
import type { Sql } from "../store/database.ts";
import { listGroups, listPeople } from "../store/repositories/people.ts";
import { nearSpellings } from "../text/typos.ts";

/** A misspelt name makes a new person, so this comes before they are added. */
export async function noteLookalikes(
  sql: Sql,
  names: readonly string[],
  onNotice?: (notice: Notice) => void,
): Promise<void> {
  if (names.length === 0) return;
  const known = new Set((await listPeople(sql)).map(({ name }) => name));

  for (const name of names.filter((each) => !known.has(each))) {
    const meant = nearSpellings(name).find((spelling) => known.has(spelling));
    if (!meant) continue;
    onNotice?.({
      code: "new-person",
      message: `${name} was added as a new person. If you meant ${meant}, undo that with \`clew person remove ${name}\`.`,
    });
  }
}

/** A misspelt group would otherwise lock everyone out without a word. */
export async function noteEmptyGroups(
  sql: Sql,
  readers: readonly string[],
  onNotice?: (notice: Notice) => void,
): Promise<void> {
  for (const { name, members } of await listGroups(sql)) {
    // Those of Memos' audiences never have members.
    if (members.length > 0 || /^memos-(?:users|public)$/.test(name) || !readers.includes(GROUP_PREFIX + name)) continue;
    onNotice?.({
      code: "empty-group",
      message: `The group ${name} has no members yet. Add some with \`clew group add\`.`,
    });
  }
}
