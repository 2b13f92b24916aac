import type { Entity } from "../../../graph/identity/entity.ts";
import { isAmongOwnKind } from "../../../model/ontology/ontology.ts";
import type { Condition, EntitySet, Named, Reach } from "../../../model/plan.ts";
import { isPastForm } from "../../../text/english/inflections.ts";
import type { Link } from "./links.ts";
import { isCue, type NounPhrase, type ParseState } from "./parse-state.ts";

export const namedOf = ([entity]: readonly Entity[]): Named => ({ name: entity!.name, id: entity!.id });

/** Turns noun phrases and their links into a plan's entity sets. */
export class EntitySetBuilder {
  readonly #state: ParseState;
  readonly #links: readonly Link[];
  readonly #denied: Condition | Link | undefined;

  /**
   * `denied` is the negated claim of an "all" question. It goes last among the conditions, where the answer expects it.
   */
  constructor(state: ParseState, links: readonly Link[], denied?: Condition | Link) {
    this.#denied = denied;
    this.#state = state;
    this.#links = links;
  }

  entitySet(noun: NounPhrase): EntitySet {
    const own = this.#links.filter((link) => link.parent === noun);
    const limits = [
      ...own.map((link) => link.ends[0]),
      ...this.#links.filter((link) => link.child === noun).map((link) => link.ends[1]),
    ];
    const types = noun.types.filter((type) => limits.every((some) => some.includes(type)));

    const entitySet: EntitySet = {
      ...(types.length === 1 && { type: types[0] }),
      ...(noun.named && { named: noun.named.map(namedOf) }),
      where: [...noun.where, ...own]
        .sort((left, right) => Number(left === this.#denied) - Number(right === this.#denied))
        .flatMap((each) => ("parent" in each ? this.#conditions(each) : each)),
      ...(noun.order && { order: noun.order }),
      ...(noun.limit && { first: noun.limit }),
    };

    const ranking = own.find((link) => link.child?.ranks);
    if (!ranking) return entitySet;
    const { limit, ...order } = ranking.child!.ranks!;
    return { ...entitySet, order: { ...this.reach(ranking), ...order }, ...(limit && { first: limit }) };
  }

  reach({ child, via, relationPhrases, ends }: Link): Reach {
    const state = this.#state;
    // "Is kept" and "is Tindra kept" are in the present, though the verb has a past form.
    const followsIs = (at: number) =>
      state.items.slice(Math.max(0, at - 2), at).some(({ token }) => /^(?:is|are)$/.test(token.word));
    const isOfNow = !state.items.some(
      ({ token: { word }, is, at }) =>
        /^(?:did|was|were|had|when)$/.test(word) ||
        (is === "verb" && isPastForm(word) && !isCue(state.items[at + 1], "by") && !followsIs(at)),
    );

    const steps = via.map((step, place) => {
      const relation = state.ontology.relations.get(step.relation)!;
      const period = relationPhrases[place]?.period;
      const [repeats] = isAmongOwnKind(relation) ? state.items.filter((item) => isCue(item, "repeats")) : [];
      state.use(repeats);
      return {
        ...step,
        ...(repeats && { repeats: true }),
        ...(period ? { period } : relation.lasting && isOfNow && { notEndedBy: state.today }),
      };
    });
    return {
      via: steps,
      to: child ? this.entitySet(child) : { ...(ends[1].length === 1 && { type: ends[1][0] }), where: [] },
    };
  }

  #conditions(link: Link): Condition[] {
    const { child, relationPhrases } = link;
    const reach = this.reach(link);
    if (child?.ranks || (child && child === this.#state.group?.noun && reach.to.where.length === 0)) return [];

    const not = child?.isNegated || relationPhrases.some((phrase) => phrase?.isNegated);
    const reaches = child?.isEach
      ? reach.to.named!.map((named) => ({ ...reach, to: { ...reach.to, named: [named] } }))
      : [reach];
    return reaches.map((each) => ({ ...each, ...(not && { not }), ...(child?.having && { having: child.having }) }));
  }
}
