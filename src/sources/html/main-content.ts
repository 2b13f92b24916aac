import { type AnyNode, type Document, type Element, isTag, isText } from "domhandler";
import { elementsIn } from "./parse.ts";

const NEVER_TEXT = new Set(
  "head title script style noscript template svg canvas iframe object select button textarea dialog".split(" "),
);
const CHROME_TAGS = new Set(["nav", "aside", "footer", "header"]);
const CHROME_ROLES = /^(?:navigation|banner|contentinfo|complementary|search|dialog|alertdialog)$/;
const CHROME_NAMES = new RegExp(
  [
    "^(?:(?:site|page|main|top|global|side|docs?)[-_]?)?(?:nav|navbar|navigation|menu|sidebar|footer|header|breadcrumbs?|pagination|pager)$",
    "^(?:cookies?|consent)(?:[-_]|$)",
    "^(?:ads?|advert[a-z]*|share|social|skip-link|sphinxsidebar|navheader|navfooter)$",
  ].join("|"),
  "i",
);
const ORNAMENTS = /^(?:headerlink|hash-link|sr-only|visually-hidden|mw-editsection|linenos)$/;
const CONTENT_NAMES = /^(?:(?:main|page|post|entry|article|md)[-_]?)?content$|^(?:main|markdown-body|document)$/i;

const namesOf = ({ attribs }: Element): string[] => `${attribs.id ?? ""} ${attribs.class ?? ""}`.split(/\s+/);

/** Whether a browser shows none of it as text. */
export function isUnseen(element: Element): boolean {
  const { name, attribs } = element;
  const isHidden =
    ("hidden" in attribs && attribs.role !== "tabpanel") ||
    attribs["aria-hidden"] === "true" ||
    /display:\s*none/.test(attribs.style ?? "");
  return (
    isHidden ||
    (NEVER_TEXT.has(name) && !element.children.some((child) => isTag(child) && child.name === "body")) ||
    namesOf(element).some((each) => ORNAMENTS.test(each))
  );
}

export function textIn(node: AnyNode, isSkipped: (element: Element) => boolean = isUnseen): string {
  if (isText(node)) return node.data;
  if (isTag(node) && node.name === "br") return "\n";
  return "children" in node
    ? node.children.map((child) => (isTag(child) && isSkipped(child) ? "" : textIn(child, isSkipped))).join("")
    : "";
}

/** The part of a page that is its own, and which elements within that belong to the site. */
export function mainContent(page: Document): { root: AnyNode; isSkipped(element: Element): boolean } {
  const all = elementsIn(page, isUnseen);
  const sizeOf = (node: AnyNode) => textIn(node).replace(/\s+/g, "").length;
  const articles = all.filter(({ name }) => name === "article");

  const marked =
    all.find(({ name, attribs }) => name === "main" || attribs.role === "main") ??
    (articles.length === 1 ? articles[0] : undefined);
  const named = all.find(
    (element) => !/^h\d$|^a$/.test(element.name) && namesOf(element).some((name) => CONTENT_NAMES.test(name)),
  );
  const root = marked && sizeOf(marked) > 0 ? marked : named && sizeOf(named) > sizeOf(page) * 0.3 ? named : page;

  const opening = elementsIn(root, (element) => isUnseen(element) || element.name === "nav").filter(
    ({ name }) => name === "h1",
  );
  const isChrome = (element: Element) => {
    const { name, attribs, children } = element;
    const isWithinContent =
      root !== page &&
      (name === "header" ||
        (name === "aside" && /note|admonition|callout|tip|warning/i.test(`${attribs.class} ${attribs.role}`)));

    // A section of a manual may well be called "navigation".
    const isSection =
      name === "section" || /^(?:h\d|body|html|a|span|code|dt)$/.test(name) || /\bsection\b/.test(attribs.class ?? "");
    const isNamed = !isSection && namesOf(element).some((each) => CHROME_NAMES.test(each));
    const holdsTitle = opening.length === 1 && children.includes(opening[0]!);
    return (
      !isWithinContent && !holdsTitle && (CHROME_TAGS.has(name) || CHROME_ROLES.test(attribs.role ?? "") || isNamed)
    );
  };
  return { root, isSkipped: (element) => isUnseen(element) || isChrome(element) };
}
