import { GROUP_PREFIX, parseName } from "../domain/readers.ts";
import * as repository from "../store/repositories/people.ts";
import type { Caller } from "./caller.ts";

const ACTION = "manage people and groups";

/** The people of a store. Only its owner can use this. */
export class People {
  readonly #caller: Caller;

  /** @internal */
  constructor(caller: Caller) {
    this.#caller = caller;
  }

  list(): Promise<repository.Person[]> {
    return this.#caller.asOwner(ACTION, {}, ({ store }) => store.read(repository.listPeople));
  }

  /** Adds a person, and puts them in these groups. */
  add(name: string, groups: string | readonly string[] = []): Promise<void> {
    return this.#caller.write(ACTION, (sql) =>
      repository.enrol(
        sql,
        [parseName(name, "person")],
        [groups].flat().map((group) => parseName(group, "group")),
      ),
    );
  }

  /** Takes a person out of every group and off every source's readers, and revokes their tokens. */
  remove(name: string): Promise<void> {
    return this.#caller.write(ACTION, async (sql) => {
      await repository.deletePerson(sql, parseName(name, "person"));
      await repository.revoke(sql, parseName(name, "person"));
    });
  }
}

/** The groups of a store. Only its owner can use this. */
export class Groups {
  readonly #caller: Caller;

  /** @internal */
  constructor(caller: Caller) {
    this.#caller = caller;
  }

  list(): Promise<repository.Group[]> {
    return this.#caller.asOwner(ACTION, {}, ({ store }) => store.read(repository.listGroups));
  }

  /** Puts people in a group, making the group and the people if they are new. */
  add(group: string, people: string | readonly string[] = []): Promise<void> {
    return this.#caller.write(ACTION, (sql) =>
      repository.enrol(
        sql,
        [people].flat().map((name) => parseName(name, "person")),
        [parseName(group, "group")],
      ),
    );
  }

  /** Takes people out of a group. */
  remove(group: string, people: string | readonly string[]): Promise<void> {
    return this.#caller.write(ACTION, (sql) =>
      repository.leaveGroup(
        sql,
        parseName(group, "group"),
        [people].flat().map((name) => parseName(name, "person")),
      ),
    );
  }

  /** Deletes a group, and takes it off every source's readers. */
  delete(group: string): Promise<void> {
    return this.#caller.write(ACTION, async (sql) => {
      await repository.deleteGroup(sql, parseName(group, "group"));
      await repository.revoke(sql, GROUP_PREFIX + parseName(group, "group"));
    });
  }
}
