import { takesNewNames } from "../../domain/ontology/ontology.ts";
import type { Condition, Named, Plan, Population, Reach, Shape } from "../../domain/plan.ts";
import { type Entity, identifiersOf } from "../../graph/identity/entity.ts";
import { isPastForm } from "../../text/inflections.ts";
import { bindConditions } from "./conditions.ts";
import { type Draft, type Item, isCue, type Thing } from "./draft.ts";
import { findGrouping, findMeasure, findOrder } from "./figures.ts";
import { type Link, linkThings } from "./links.ts";
import { findThings } from "./things.ts";

const PLACES = /^(?:address|location|city|town|place|region|country|venue)$/i;

/** The plan of one reading. It stands only if the draft has no unused word. */
export function assemble(draft: Draft): Plan | "unclear" | undefined {
  findThings(draft);
  draft.use(
    ...draft
      .cues("naming")
      .filter(({ at }) => draft.thingAt(draft.items[at - 1]) || draft.thingAt(draft.beside(at, 1))),
  );

  const direct = connection(draft);
  if (direct) return direct;

  const [summary] = draft.cues("summary");
  bindConditions(draft);
  findGrouping(draft);
  findOrder(draft);
  findMeasure(draft);
  bindNegations(draft);
  findShown(draft);
  useIdleFields(draft);

  const head = draft.head ?? chooseHead(draft);
  const links = head && linkThings(draft, head);
  if (!head || !links || links === "unclear") return links === "unclear" ? links : undefined;

  const isAskedOfName =
    head.named && !draft.isYesOrNo && !draft.show && !draft.isCount && !head.order && links.length === 0;
  if (!isSensible(draft, head, links) || (head.named && !isAskedOfName && !isAboutNamed(draft, head, links)))
    return undefined;
  draft.use(...draft.ties.map((tie) => tie.item), ...draft.cues("which", "by", "summary", "whether"));
  if (links.length > 0)
    draft.use(
      ...draft
        .cues("connected", "how")
        .filter((item) => item.cue === "connected" || draft.cues("connected").length > 0),
    );
  if (
    isAskedOfName &&
    !summary &&
    draft.items.some((item) => isCue(item, "preposition")) &&
    draft.cues("connected").length === 0
  )
    return undefined;
  if (isAskedOfName && !summary) draft.use(...draft.cues("connected"));

  excludeOthers(draft, head);

  const builder = new Builder(draft, links);
  const of = builder.population(head);
  const { measure, show, isYesOrNo, group } = draft;
  const { thing: key, ...grouping } = group ?? {};

  return {
    shape: isAskedOfName || (summary && !head.isPlural && !draft.isCount && !show) ? "synthesis" : shapeOf(draft, head),
    of,
    ...(measure && { measure }),
    ...(key && {
      groupBy: {
        ...(key !== head && { reach: builder.reach(links.find((link) => link.child === key)!) }),
        ...grouping,
      },
    }),
    ...(show && { show }),
    ...(isYesOrNo && { isYesOrNo }),
  };
}

/** "How is A connected to B?" */
function connection(draft: Draft): Plan | undefined {
  const [from, to, ...others] = draft.things;
  const isAsked =
    draft.cues("connected", "between").length > 0 ||
    (draft.cues("how").length > 0 && draft.items.some((item) => item.clue.word === "from"));
  if (!isAsked || from?.named?.length !== 1 || to?.named?.length !== 1 || others.length > 0) return undefined;

  draft.use(...draft.cues("connected", "between", "how", "which", "summary"));
  return { shape: "path", of: { named: [namedOf(from.named[0]!)], where: [] }, to: namedOf(to.named[0]!) };
}

const namedOf = ([entity]: readonly Entity[]): Named => ({ name: entity!.name, id: entity!.id });

/** A field, or a time, that is asked for. */
function findShown(draft: Draft): void {
  const [when] = draft.cues("when", "date");
  const [where] = draft.cues("where");
  const options = { mayBeNamed: true };
  const show = (thing: Thing | undefined, field: string | undefined, ...items: (Item | undefined)[]) => {
    if (!thing || !field || draft.show || draft.isCount) return;
    Object.assign(draft, { head: thing, show: { field } });
    draft.use(...items);
  };

  const dated = draft.all("field").find((item) => draft.isKind(item, "date"));
  const verb = draft.ties.find((tie) => tie.item.is === "verb");
  if (when && dated) show(draft.ownerOf(dated, options), dated.field, dated, ...draft.cues("when", "date"));
  else if (when && verb) {
    const head = draft.things.find((thing) => !thing.isImplied);
    Object.assign(draft, { head, show: { timeOf: verb.item.relation } });
    draft.use(...draft.cues("when", "date"));
  } else if (when) {
    const thing = draft.things.find((each) => each.types.length === 1 && draft.stock.soleField(each.types[0]!, "date"));
    if (thing?.where.every((each) => !("is" in each)) || thing?.order)
      show(thing, draft.stock.soleField(thing.types[0]!, "date"), when);
  }

  // "Which company has the tax id 12-3456789?" gives the value, and asks for the name.
  const [only] = draft.things.filter((thing) => thing.named);
  const given = draft
    .all("field")
    .find(
      (item) =>
        only &&
        Object.hasOwn(identifiersOf(only.named![0]![0]!), item.field) &&
        item.at < only.last &&
        draft.beside(item.at, 1)?.is === "entity" &&
        draft.things.length === 1 &&
        !draft.items.slice(item.at, only.last).some((each) => isCue(each, "of", "preposition")),
    );
  if (given) show(only, "name", given);

  const placeOf = (thing: Thing) =>
    Object.keys(draft.ontology.entities.get(thing.types[0]!)!.attributes).find(
      (field) => PLACES.test(field) && draft.stock.has(thing.types[0]!, field),
    );
  const placed = draft.things.find(placeOf);
  if (where && placed)
    show(placed, placeOf(placed), where, ...draft.all("field").filter(({ clue }) => clue.text === "published"));

  const isAskedFor = (item: Item<"field">) =>
    !isParticiple(item) && !isCue(draft.beside(item.at, -1), "no", "not") && !draft.isYesOrNo;
  const [field, ...others] = draft.all("field").filter(isAskedFor);
  const isBeside =
    field &&
    draft.things.some(
      (thing) =>
        thing.first < field.at &&
        !thing.named &&
        !isCue(draft.items[thing.last + 1], "possessive") &&
        thing.last + 1 < field.at,
    );
  if (field && !isBeside && others.length === 0) show(draft.ownerOf(field, options), field.field, field);
}

const isParticiple = (item: Item) => item.is === "field" && isPastForm(item.clue.word);

/** "Were issued" adds nothing to "invoices". Nor does "with their amounts" to rows that show every field. */
function useIdleFields(draft: Draft): void {
  for (const item of draft.all("field")) {
    const isDenied = isCue(draft.beside(item.at, -1), "no", "not");
    const isIdle =
      isParticiple(item) && draft.isKind(item, "date") && item.types.some((type) => draft.stock.has(type, item.field));
    const isShownAnyway =
      !draft.isCount &&
      !draft.isYesOrNo &&
      !draft.show &&
      (item.clue.isPlural || draft.items[item.at - 1]?.clue.word === "and");
    const owner = isIdle
      ? draft.ownerOf(item, { mayBeNamed: true })
      : isShownAnyway
        ? draft.subjectOf(item.at, (type) => item.types.includes(type))
        : undefined;
    if (isDenied || !owner) continue;
    draft.use(item);
    draft.cost += 0.5;
  }
}

/** What is left of "not" and "no" denies the next field or relation, or the link to the next thing. */
function bindNegations(draft: Draft): void {
  for (const item of draft.cues("not", "no", "nobody")) {
    const field = draft.beside(item.at, 1);
    const owner =
      field?.is === "field" && !draft.isUsed(field) && (isCue(item, "no") || isCue(draft.items[item.at + 1], "have"))
        ? draft.ownerOf(field)
        : undefined;
    if (owner && field?.is === "field") {
      owner.where.push({ lacks: field.field });
      draft.use(item, field, ...draft.cues("date"));
      continue;
    }

    const next = draft.beside(
      item.at,
      1,
      (each) => each.is === "value" || (each.is === "cue" && draft.isUsed(each)) || isCue(each, "by", "connected"),
    );
    const tie = draft.ties.find((each) => each.item === next && (each.item.is === "verb" || isCue(item, "not")));
    const earlier = isCue(item, "nobody") ? draft.ties.findLast((each) => each.item.at < item.at) : undefined;
    const denied = tie ?? earlier ?? draft.thingAt(next);
    if (!denied || denied.isNegated) continue;
    denied.isNegated = true;
    draft.use(item);
  }
}

/** In "which other contracts does the manager of CT-7 manage", CT-7 is no answer. */
function excludeOthers(draft: Draft, head: Thing): void {
  for (const item of draft.cues("other")) {
    const thing = item.clue.word === "else" ? head : draft.modified(item.at);
    const named = draft.things
      .filter((each) => each.named && thing?.types.includes(each.types[0]!))
      .flatMap((each) => each.named!.map(namedOf));
    if (named.length > 0) thing!.where.push({ via: [], to: { named, where: [] }, not: true });

    // Other than what, if nothing is named? Only "supplies another company" needs nothing.
    if (named.length > 0 || (thing && thing !== head)) draft.use(item);
  }
}

/** The thing that is asked for. It is not one that only owns or describes another: "Acme's contract invoices". */
function chooseHead(draft: Draft): Thing | undefined {
  const { things, items } = draft;
  if (draft.isYesOrNo) return things[0];

  const open = things.filter(
    (thing) =>
      (!thing.named || thing.named.length > 1) &&
      !thing.ranks &&
      !thing.having &&
      (thing !== draft.group?.thing || draft.group.field),
  );
  const unnamed = open.filter((thing) => !thing.named);
  const asking = items.find(
    (item) => isCue(item, "which", "count") || (item.is === "pronoun" && item.clue.word.startsWith("wh")),
  );
  const isPicked = (thing: Thing) => items[thing.first - 1] === asking && asking?.clue.word === "which";
  const describes = (thing: Thing) =>
    !isPicked(thing) &&
    !thing.isPronoun &&
    (isCue(items[thing.last + 1], "possessive") || unnamed.includes(draft.thingAt(items[thing.last + 1])!));

  const own = unnamed.filter((thing) => !describes(thing) && !thing.isImplied);
  return (
    own.find((thing) => asking && thing.first >= asking.at) ??
    own.find((thing) => thing.first > 1 || !isCue(items[0], "preposition", "of")) ??
    own[0] ??
    unnamed[0] ??
    open[0] ??
    things[0]
  );
}

/** A question about a named thing asks whether, when or which of several. */
function isAboutNamed(draft: Draft, head: Thing, links: readonly Link[]): boolean {
  return (
    draft.isYesOrNo ||
    draft.show !== undefined ||
    head.named!.length > 1 ||
    (draft.measure !== undefined && links.length === 0)
  );
}

function isSensible(draft: Draft, head: Thing, links: readonly Link[]): boolean {
  const asksWho = draft.items.some(
    (item) => isCue(item, "which") && /^whom?$/.test(item.clue.word) && item.at < head.first,
  );
  if (asksWho && !head.types.every((type) => takesNewNames(draft.ontology.entities.get(type)!))) return false;

  // "Who" and "what" only open a question before "is".
  const opening = draft
    .cues("which")
    .find((item) => /^(?:who|whom|what)$/.test(item.clue.word) && item.at < head.first);
  const isOpened =
    !opening ||
    isCue(draft.items[opening.at + 1], "be") ||
    (opening.clue.word === "what" &&
      (!isCue(draft.items[opening.at + 1], "do", "have") ||
        draft.isCount ||
        draft.show !== undefined ||
        head.isImplied ||
        draft.cues("summary").length > 0) &&
      draft.items[opening.at + 1]?.is !== "verb");

  const isDeniedTwice = links.some((link) => [link.child, ...link.ties].filter((each) => each?.isNegated).length > 1);
  const isLoose =
    head.isNegated ||
    head.having ||
    head.ranks ||
    (draft.isYesOrNo && (draft.isCount || (head.where.length + links.length === 0 && head.named)));
  const contradicts = draft.things.some(({ where }) => {
    const fields = where.flatMap((each) => ("is" in each && !each.not ? [each.field] : []));
    return new Set(fields).size < fields.length;
  });
  const hasStrayPronoun = draft.things.some(
    (thing) =>
      thing.isPronoun &&
      (thing !== head ||
        (isCue(draft.items[thing.first + 1], "be") &&
          isCue(draft.items[thing.first + 2], "largest", "smallest", "sum", "average"))) &&
      /^wh/.test(draft.items[thing.first]!.clue.word),
  );
  const isOrderIdle = draft.things.some((thing) => thing.order && !thing.limit && (thing !== head || draft.isCount));
  return !isOrderIdle && isOpened && !isDeniedTwice && !isLoose && !contradicts && !hasStrayPronoun;
}

function shapeOf(draft: Draft, head: Thing): Shape {
  if (draft.isCount) return "count";
  if (draft.isYesOrNo) return head.named ? "path" : "set";

  const isAnchored = draft.things.some((thing) => thing.named);
  const isEveryone = head.isPronoun && !/^wh/.test(draft.items[head.first]!.clue.word);
  return isAnchored && !isEveryone && (!head.isPlural || (head.isImplied && draft.show)) ? "path" : "set";
}

/** Writes the things and their links as populations. */
class Builder {
  readonly #draft: Draft;
  readonly #links: readonly Link[];

  constructor(draft: Draft, links: readonly Link[]) {
    this.#draft = draft;
    this.#links = links;
  }

  population(thing: Thing): Population {
    const own = this.#links.filter((link) => link.parent === thing);
    const limits = [
      ...own.map((link) => link.ends[0]),
      ...this.#links.filter((link) => link.child === thing).map((link) => link.ends[1]),
    ];
    const types = thing.types.filter((type) => limits.every((some) => some.includes(type)));

    const population: Population = {
      ...(types.length === 1 && { type: types[0] }),
      ...(thing.named && { named: thing.named.map(namedOf) }),
      where: [...thing.where, ...own.flatMap((link) => this.#conditions(link))],
      ...(thing.order && { order: thing.order }),
      ...(thing.limit && { first: thing.limit }),
    };

    const ranking = own.find((link) => link.child?.ranks);
    if (!ranking) return population;
    const { limit, ...order } = ranking.child!.ranks!;
    return { ...population, order: { ...this.reach(ranking), ...order }, ...(limit && { first: limit }) };
  }

  reach({ child, via, ties, ends }: Link): Reach {
    const draft = this.#draft;
    const isOfNow = !draft.items.some(
      ({ clue: { word }, is, at }) =>
        /^(?:did|was|were|had|when)$/.test(word) ||
        (is === "verb" && isPastForm(word) && !isCue(draft.items[at + 1], "by")),
    );

    const steps = via.map((step, place) => {
      const { from, to, lasting } = draft.ontology.relations.get(step.relation)!;
      const period = ties[place]?.period;
      const [repeats] = from.some((type) => to.includes(type))
        ? draft.items.filter((item) => isCue(item, "repeats"))
        : [];
      draft.use(repeats);
      return {
        ...step,
        ...(repeats && { repeats: true }),
        ...(period ? { period } : lasting && isOfNow && { notEndedBy: draft.today }),
      };
    });
    return {
      via: steps,
      to: child ? this.population(child) : { ...(ends[1].length === 1 && { type: ends[1][0] }), where: [] },
    };
  }

  #conditions(link: Link): Condition[] {
    const { child, ties } = link;
    const reach = this.reach(link);
    if (child?.ranks || (child && child === this.#draft.group?.thing && reach.to.where.length === 0)) return [];

    const not = child?.isNegated || ties.some((tie) => tie?.isNegated);
    const reaches = child?.isEach
      ? reach.to.named!.map((named) => ({ ...reach, to: { ...reach.to, named: [named] } }))
      : [reach];
    return reaches.map((each) => ({ ...each, ...(not && { not }), ...(child?.having && { having: child.having }) }));
  }
}
