import type { Answer } from "../../answer/answer.ts";
import { LOCAL } from "../../domain/federation.ts";
import type { Scope } from "../../domain/scope.ts";
import type { Member } from "../../federation/members.ts";
import type { SearchResult } from "../../retrieve/search.ts";
import type { AskOptions, SearchOptions } from "../options.ts";
import type { Route } from "./route.ts";

/** The ways to ask this store alone. */
export interface Here {
  search(query: string, options: SearchOptions): Promise<SearchResult>;
  ask(question: string, options: AskOptions): Promise<Answer>;
}

/** As the HTTP API takes it. A source is a path on one machine, and is never sent. */
export function sentScope({ collection, project, kind, since, until }: Scope): object {
  const [collections, projects, kinds] = [collection, project, kind].map((each) => each && [each].flat());
  return { collection: collections, project: projects, kind: kinds, since, until };
}

/** Each other server is told to answer for itself alone, so that a question never goes round in a circle. */
export function membersOf<Input, Output>(
  { isLocal, servers }: Route,
  here: (input: Input) => Promise<Output>,
  there: (server: Route["servers"][number], input: Input) => Promise<Output>,
): Member<Input, Output>[] {
  const others = servers.map((server) => ({ name: server[0], call: (input: Input) => there(server, input) }));
  return isLocal ? [{ name: LOCAL, call: here }, ...others] : others;
}
