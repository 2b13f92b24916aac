import { Element, Text } from "domhandler";
import { writeContent } from "../content/write-content.ts";
import { partsOfHtml } from "../html/html-parts.ts";
import { elementsIn, parseHtml } from "../html/parse.ts";
import { TextBuilder } from "../text-builder.ts";

/** Noncharacters, which no real text has. Each is written as a paragraph, to mark where a quote starts or ends. */
const [START, END] = ["\ufdd0", "\ufdd1"];

/** Deeper quotes are given this depth, so that the marks cannot outgrow the text by much. */
const MAX_DEPTH = 200;

/** Struck text, raised figures, boxes and tables of data. A mail program drops these marks from its plain copy. */
const LOST_IN_PLAIN_TEXT =
  /<(?:s|del|strike|th|math)[\s>]|line-through|<sup[^<>]{0,200}>[-−]?\d|type=["']?(?:checkbox|radio)|\browspan=/i;

/** Whether an HTML body says something that the message's plain copy would misstate. */
export const saysMore = (html: string): boolean => LOST_IN_PLAIN_TEXT.test(html);

/** The text of an HTML body. With `marksQuotes`, each quoted line starts with `>`, as it does in plain mail. */
export function textOfHtml(html: string, marksQuotes: boolean): string {
  const root = parseHtml(html);
  for (const quote of marksQuotes ? elementsIn(root).filter(isQuote) : [])
    quote.children = [paragraphIn(quote, START), ...quote.children, paragraphIn(quote, END)];

  const builder = new TextBuilder();
  writeContent(partsOfHtml(root), builder);

  let depth = 0;
  return builder.text.replace(/[\ufdd0\ufdd1]|[^\n\ufdd0\ufdd1]+/g, (part) => {
    if (part !== START && part !== END) return depth > 0 ? `${">".repeat(Math.min(depth, MAX_DEPTH))} ${part}` : part;
    depth += part === START ? 1 : -1;
    return "\n";
  });
}

/** Whether an element is a quoted message, as Apple Mail, Thunderbird, Gmail and others mark one. A bare
 * `blockquote` only indents the writer's own words. */
function isQuote({ name, attribs, parent }: Element): boolean {
  const classes = `${attribs.class} ${parent instanceof Element ? parent.attribs.class : ""}`;
  const hasBar = /border-left ?:(?! ?(?:none|0))/i.test(attribs.style ?? "");
  return name === "blockquote" && (attribs.type === "cite" || hasBar || /\b(?:gmail|protonmail)_quote\b/.test(classes));
}

function paragraphIn(parent: Element, text: string): Element {
  return Object.assign(new Element("p", {}, [new Text(text)]), { parent });
}
