// Separates a page's own content from the site's chrome: its navigation, banners, sidebars and footers.
import { type AnyNode, type Document, type Element, isTag, isText } from "domhandler";
import { elementsIn } from "./parse.ts";

const NEVER_TEXT = new Set(
  "head title script style noscript template svg canvas iframe object datalist button dialog".split(" "),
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
const NAVIGATION_NAMES =
  /^(?:nav|navbar|navigation|breadcrumbs?|pagination|pager|share|skip-link|sphinxsidebar|ads?|cookie-(?:banner|consent))$/i;
const TEXT_TAGS = /^(?:h\d|section|body|html|a|span|code|dt|t[rdh]|thead|tbody)$/;

/** The share of a page's text, not counting chrome, that an element must hold to be taken as the main content. */
const MIN_CONTENT_SHARE = 0.75;
const MAX_CANDIDATES = 10;

const ORNAMENTS = /^(?:headerlink|hash-link|sr-only|visually-hidden|mw-editsection|linenos)$/;
const CONTENT_NAMES = /^(?:(?:main|page|post|entry|article|md)[-_]?)?content$|^(?:main|markdown-body|document)$/i;

const namesOf = ({ attribs }: Element): string[] => `${attribs.id ?? ""} ${attribs.class ?? ""}`.split(/\s+/);

/** Whether a browser shows none of an element as text. */
export function isInvisible(element: Element): boolean {
  const { name, attribs, parent, children } = element;

  // Tabs and folded sections count as visible. So do a button in a heading, as in a FAQ, and a formula's `alt` text.
  const isOnRequest = attribs.role === "tabpanel" || attribs.hidden === "until-found";
  if (
    (name === "button" && parent && isTag(parent) && /^h\d$/.test(parent.name)) ||
    (name === "img" && /math/.test(attribs.class ?? ""))
  )
    return false;

  const isHidden =
    ("hidden" in attribs && !isOnRequest) ||
    attribs["aria-hidden"] === "true" ||
    /display:\s*none/.test(attribs.style ?? "");
  const isUnclosedHead =
    name === "head" && children.some((child) => isTag(child) && /^(?:body|p|div|h1)$/.test(child.name));
  return isHidden || (NEVER_TEXT.has(name) && !isUnclosedHead) || namesOf(element).some((each) => ORNAMENTS.test(each));
}

export function textIn(node: AnyNode, isSkipped: (element: Element) => boolean = isInvisible): string {
  if (isText(node)) return node.data;
  if (isTag(node) && node.name === "br") return "\n";
  if (!("children" in node)) return "";

  const text = node.children
    .map((child) => (isTag(child) && isSkipped(child) ? "" : textIn(child, isSkipped)))
    .join("");
  return isTag(node) && node.name === "div" && !text.endsWith("\n") ? `${text}\n` : text;
}

/** The element that holds a page's own content, and a test for the chrome within that element. */
export function mainContent(page: Document): { root: AnyNode; isSkipped(element: Element): boolean } {
  const all = elementsIn(page, isInvisible);
  const titles = all.filter(({ name }) => name === "h1");
  const skipping = (isInContent: boolean) => (element: Element) =>
    isInvisible(element) || (isChrome(element, isInContent) && !(titles.length === 1 && titles[0]!.parent === element));
  const sizeOf = (node: AnyNode) => textIn(node, skipping(node !== page)).replace(/\s+/g, "").length;

  const main = all.find(({ name, attribs }) => name === "main" || attribs.role === "main");
  if (main && sizeOf(main) > 0) return { root: main, isSkipped: skipping(true) };

  // Size is checked because an `<article>` may be one comment, and an element named "content" one box of several.
  const least = sizeOf(page) * MIN_CONTENT_SHARE;
  const isNamed = (element: Element) =>
    element.name === "article" || namesOf(element).some((name) => CONTENT_NAMES.test(name));
  const root = all
    .filter(isNamed)
    .slice(0, MAX_CANDIDATES)
    .find((element) => sizeOf(element) > least);
  return { root: root ?? page, isSkipped: skipping(root !== undefined) };
}

/** Whether an element belongs to the site. Inside the main content, only navigation and footers do. */
function isChrome(element: Element, isInContent: boolean): boolean {
  const { name, attribs, parent } = element;
  if (name === "nav" || CHROME_ROLES.test(attribs.role ?? "")) return true;

  // Names are not trusted on text elements: a manual's section may be called "navigation", and a table's row "header".
  const isOfText =
    TEXT_TAGS.test(name) || /\b(?:section|footnotes?)\b/.test(attribs.class ?? "") || attribs.role?.startsWith("doc-");
  if (isOfText || (parent && isTag(parent) && /^(?:blockquote|figure)$/.test(parent.name))) return false;

  if (isInContent) return name === "footer" || namesOf(element).some((each) => NAVIGATION_NAMES.test(each));
  return CHROME_TAGS.has(name) || namesOf(element).some((each) => CHROME_NAMES.test(each));
}
