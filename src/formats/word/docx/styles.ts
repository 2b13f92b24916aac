import { childOf, childrenOf, descendantsOf, type Element } from "../../archive/xml.ts";
import { headingLevelOf } from "../open-paragraph.ts";
import { integerAt, isTrue, type Properties, propertiesOf, valueAt } from "./properties.ts";

/** A style, with all that it inherits from the styles that it is based on. */
export interface Style {
  /** Its own id, and then those of its ancestors. */
  ids: string[];
  run: Properties;
  paragraph: Properties;
  headingLevel?: number;
  listId?: string;
  listDepth?: number;
  /** For a table's style: whether it shades any cell. */
  hasShading: boolean;
}

/** Also ends a circle of styles that are based on each other. */
const MAX_ANCESTORS = 30;

/** The properties that are read. Keeping no others bounds the work for each style. */
const RUN_PROPERTIES = (
  "w:vanish w:strike w:dstrike w:vertAlign w:position w:rFonts w:color w:shd w:highlight " +
  "w:outline w:shadow w:emboss w:imprint w14:textOutline w14:textFill"
).split(" ");

export class Styles {
  readonly runDefaults: Properties;
  readonly #own: Map<string, Style & { basedOn?: string }>;
  readonly #resolved = new Map<string, Style>();
  readonly #defaultParagraph: string | undefined;

  constructor(root: Element | undefined) {
    const styles = childrenOf(root, "w:style");
    this.#own = new Map(styles.map((style) => [style.attribs["w:styleId"] ?? "", ownPartOf(style)]));
    this.runDefaults = propertiesOf(childOf(root, "w:docDefaults", "w:rPrDefault", "w:rPr"));
    this.#defaultParagraph = styles.find(
      ({ attribs }) => attribs["w:type"] === "paragraph" && isTrue(attribs["w:default"]),
    )?.attribs["w:styleId"];
  }

  ofParagraph(id: string | undefined): Style {
    return this.get(id ?? this.#defaultParagraph);
  }

  get(id = ""): Style {
    if (!this.#resolved.has(id)) this.#resolved.set(id, this.#resolve(id));
    return this.#resolved.get(id)!;
  }

  #resolve(id: string): Style {
    const chain: Style[] = [];
    for (let style = this.#own.get(id); style && chain.length < MAX_ANCESTORS; ) {
      chain.push(style);
      style = style.basedOn ? this.#own.get(style.basedOn) : undefined;
    }

    const nearest = <Key extends keyof Style>(key: Key): Style[Key] | undefined =>
      chain.find((style) => style[key] !== undefined)?.[key];
    return {
      ids: chain.flatMap(({ ids }) => ids),
      run: new Map(chain.toReversed().flatMap(({ run }) => [...run])),
      paragraph: new Map(chain.toReversed().flatMap(({ paragraph }) => [...paragraph])),
      // Word supplies its own styles to a file that uses them without defining them.
      headingLevel: chain.length > 0 ? nearest("headingLevel") : headingLevelOf(id),
      listId: nearest("listId"),
      listDepth: nearest("listDepth"),
      hasShading: chain.some(({ hasShading }) => hasShading),
    };
  }
}

/** The heading level that a paragraph's outline level gives. It is 0 where the paragraph is said to be body text. */
export function outlineLevelOf(properties: Element | undefined): number | undefined {
  const level = integerAt(properties, "w:outlineLvl");
  return level === undefined ? undefined : level >= 0 && level < 9 ? level + 1 : 0;
}

function ownPartOf(style: Element): Style & { basedOn?: string } {
  const paragraph = childOf(style, "w:pPr");
  const only = (names: string[], element: Element | undefined): Properties =>
    new Map([...propertiesOf(element)].filter(([name]) => names.includes(name)));

  return {
    ids: [style.attribs["w:styleId"] ?? ""],
    basedOn: valueAt(style, "w:basedOn"),
    run: only(RUN_PROPERTIES, childOf(style, "w:rPr")),
    paragraph: only(["w:shd"], paragraph),
    headingLevel: outlineLevelOf(paragraph) ?? headingLevelOf(valueAt(style, "w:name") ?? ""),
    listId: valueAt(paragraph, "w:numPr", "w:numId"),
    listDepth: integerAt(paragraph, "w:numPr", "w:ilvl"),
    hasShading: descendantsOf(style, "w:shd").length > 0,
  };
}
