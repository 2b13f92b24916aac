// Works out the few styles that change what a page says: whether text is shown, struck out, raised or lowered, and how
// a list is numbered. It reads `style` attributes and the page's own `<style>` rules, where the selector is made of
// tags, classes and ids, such as `.offer del.old`. Linked style sheets are never fetched.
import { type AnyNode, type Element, isTag, isText } from "domhandler";
import { elementsIn } from "./parse.ts";

export type Declarations = ReadonlyMap<string, string>;

interface Rule {
  /** Each step of the selector as its tag, classes and id, innermost first: `[["del", ".old"], [".offer"]]`. */
  steps: string[][];
  declarations: Declarations;
  weight: number;
}

const PROPERTIES =
  /^(?:display|visibility|font(?:-size)?|text-decoration(?:-line)?|vertical-align|list-style(?:-type)?|mso-hide|overflow|opacity|(?:max-)?(?:height|width))$/;
/** These are read only from a `style` attribute, since menus and themes set them in rules that are not followed here. */
const INLINE_PROPERTIES = /^(?:color|background(?:-color|-image)?|text-shadow|position|left|top)$/;
const SIMPLE_SELECTOR = /^[\w.#\s>-]{1,200}$/;
const ALWAYS_APPLIES = /^@(?:media (?:only )?(?:screen|all)$|layer\b)/i;
const NAME = /[.#]?[\w-]+/g;

/** These two bound the work for each element. */
const MAX_RULES_PER_NAME = 20;
const MAX_ANCESTORS = 30;

const NO_DECLARATIONS: Declarations = new Map();

export class PageStyles {
  /** Whether a style sheet may set colours, so that an element's attributes do not settle how it looks. */
  setsColours = false;
  /** The rules, by one name of the element that they select. */
  readonly #rules = new Map<string, Rule[]>();
  /** The names that some rule shows. If another rule hides such a name, it is a tab or a fold that opens on request. */
  readonly #shown = new Set<string>();
  readonly #names = new Map<Element, Set<string>>();

  /** Reads the style sheets of the page that holds a node. */
  constructor(node: AnyNode) {
    let page = node;
    while (page.parent) page = page.parent;

    for (const sheet of elementsIn(page, ({ name }) => name === "noscript" || name === "template")) {
      if (sheet.name === "link" && /stylesheet/i.test(sheet.attribs.rel ?? "")) this.setsColours = true;
      if (sheet.name === "style" && sheet.attribs.media !== "print")
        this.#readSheet(sheet.children.map((child) => (isText(child) ? child.data : "")).join(""));
    }
  }

  /** What is declared for an element itself, without what it inherits. */
  of(element: Element): Declarations {
    const inline = element.attribs.style ? parseDeclarations(element.attribs.style, true) : NO_DECLARATIONS;
    if (this.#rules.size === 0) return inline;

    const rules = [...this.#namesOf(element)]
      .flatMap((name) => this.#rules.get(name) ?? [])
      .filter((rule) => this.#selects(rule, element))
      .sort((left, right) => left.weight - right.weight);
    if (rules.length === 0) return inline;

    const ruled = new Map(rules.flatMap(({ declarations }) => [...declarations]));
    const isOnRequest = rules.some(
      ({ steps, declarations }) => hides(declarations) && steps[0]!.every((name) => this.#shown.has(name)),
    );
    if (isOnRequest || element.attribs.role === "tabpanel")
      for (const name of ["display", "visibility"]) ruled.delete(name);

    // A script opens a folded box by giving it a height, which no rule shows.
    for (const name of ["overflow", "opacity"]) ruled.delete(name);
    return new Map([...ruled, ...inline]);
  }

  #readSheet(css: string): void {
    this.setsColours ||= /color|background|@import/i.test(css);
    const open: string[] = [];
    let [order, printDepth] = [0, 0];

    for (const [, text = "", mark] of withoutComments(css).matchAll(/([^{}]*)([{}]|$)/g)) {
      if (mark === "{") {
        open.push(text.slice(text.lastIndexOf(";") + 1).trim());
        if (printDepth === 0 && /^@media (?:only )?print\b[^,]*$/i.test(open.at(-1)!)) printDepth = open.length;
        continue;
      }

      const [selectors = "", isInPrint] = [open.pop(), printDepth > 0];
      if (open.length < printDepth) printDepth = 0;
      const declarations = parseDeclarations(text);
      if (isInPrint || declarations.size === 0) continue;

      const isConditional = open.length > 1 || open.some((prelude) => !ALWAYS_APPLIES.test(prelude));
      for (const selector of selectors.split(",")) this.#addRule(selector.trim(), declarations, isConditional, order++);
    }
  }

  #addRule(selector: string, declarations: Declarations, isConditional: boolean, order: number): void {
    const steps = selector
      .split(/[\s>+~]+/)
      .map((step) => (step.match(NAME) ?? []).map((name) => (/^[.#]/.test(name) ? name : name.toLowerCase())))
      .reverse();
    const subject = steps[0]!;
    const isShowing =
      (declarations.get("display") ?? "none") !== "none" || declarations.get("visibility") === "visible";
    if (isShowing) for (const name of subject) this.#shown.add(name);
    if (isConditional || subject.length === 0 || !SIMPLE_SELECTOR.test(selector)) return;

    const specificity = steps.flat().reduce((sum, [mark]) => sum + (mark === "#" ? 100 : mark === "." ? 10 : 1), 0);
    const rules = this.#rules.get(subject.at(-1)!) ?? [];
    if (rules.length < MAX_RULES_PER_NAME) rules.push({ steps, declarations, weight: specificity * 1e7 + order });
    this.#rules.set(subject.at(-1)!, rules);
  }

  #selects({ steps }: Rule, element: Element): boolean {
    const has = (each: Element, step: string[]) => step.every((name) => this.#namesOf(each).has(name));
    if (!has(element, steps[0]!)) return false;

    let [next, above] = [1, element.parent];
    for (let height = 0; next < steps.length && above && height < MAX_ANCESTORS; height++, above = above.parent)
      if (isTag(above) && has(above, steps[next]!)) next++;
    return next === steps.length;
  }

  #namesOf(element: Element): Set<string> {
    const known = this.#names.get(element);
    if (known) return known;

    const { id, class: classes = "" } = element.attribs;
    const names = new Set([element.name, ...(classes.match(/\S+/g) ?? []).map((each) => `.${each}`)]);
    if (id) names.add(`#${id}`);
    this.#names.set(element, names);
    return names;
  }
}

const hides = (declarations: Declarations): boolean =>
  declarations.get("display") === "none" || declarations.get("visibility") === "hidden";

function parseDeclarations(text: string, isInline = false): Declarations {
  const declarations = new Map<string, string>();
  for (const declaration of text.toLowerCase().split(";")) {
    const [name = "", value = ""] = declaration.split(":", 2).map((part) => part.trim());
    const isWanted = PROPERTIES.test(name) || (isInline && INLINE_PROPERTIES.test(name));
    if (value !== "" && isWanted) declarations.set(name, value.split("!")[0]!.trim());
  }
  return declarations;
}

/** Word wraps its style sheets in `<!--` and `-->`, which CSS ignores. */
const withoutComments = (css: string): string => css.replace(/\/\*[\s\S]*?(?:\*\/|$)|<!--|-->/g, " ");
