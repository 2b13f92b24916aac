// Writes MathML as one line, with the brackets that the layout implied: `(a+b)/2`, `10^5`, `√(x+1)`.
import { type AnyNode, type Element, isTag, isText } from "domhandler";

const UNSEEN = /^(?:annotation|annotation-xml|mphantom|none|mprescripts)$/;
const INVISIBLE_OPERATORS = /[\u2061-\u2064]/g;
const ONE_TERM = /^[-−]?(?:[\d.,]+|\p{L}+|[^\p{L}\p{N}])$|^\([^()]*\)$/u;

export const isMath = ({ name }: Element): boolean => localName(name) === "math";

export function mathText(node: AnyNode): string {
  if (isText(node)) return node.data.replace(INVISIBLE_OPERATORS, "").replace(/\s+/g, " ");
  if (!isTag(node) || UNSEEN.test(localName(node.name))) return "";

  const name = localName(node.name);
  if (/^(?:mi|mn|mo|ms|mtext)$/.test(name)) return tokenText(name, node.children.map(mathText).join(""));

  const parts = node.children.filter(isTag).map(mathText);
  const [first = "", second = "", third = ""] = parts;
  switch (name) {
    case "mfrac":
      return /^0(?:[a-z]{2})?$/.test(node.attribs.linethickness ?? "")
        ? `${first}; ${second}`
        : `${term(first)}/${term(second)}`;
    case "msup":
      return /^[′″']+$/.test(second) ? first + second : `${base(first)}^${term(second)}`;
    case "msub":
    case "munder":
      return `${base(first)}_${term(second)}`;
    case "mover":
      return /[\p{L}\p{N}]/u.test(second) ? `${base(first)}^${term(second)}` : base(first) + second;
    case "msubsup":
    case "munderover":
      return `${base(first)}_${term(second)}^${term(third)}`;
    case "msqrt":
      return `√${term(joined(parts))}`;
    case "mroot":
      return `${term(first)}^(1/${term(second)})`;
    case "mfenced":
      return `${node.attribs.open ?? "("}${parts.join(", ")}${node.attribs.close ?? ")"}`;
    case "mtable":
      return parts.join("; ");
    case "mtr":
      return parts.join(", ");
    case "mspace":
      return " ";
    default:
      return node.children.some(isTag) ? joined(parts) : node.children.map(mathText).join("");
  }
}

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

function tokenText(name: string, text: string): string {
  if (name === "mtext") return text;
  return /^[=<>≤≥≠≈→]$/.test(text.trim()) ? ` ${text.trim()} ` : text.trim();
}

const term = (text: string): string => (ONE_TERM.test(text.trim()) ? text.trim() : `(${text.trim()})`);

const base = (text: string): string => (text === "" ? "" : term(text));

/** A space keeps a fraction or a power apart from what stands beside it, so that 2¾ is not 23/4. */
function joined(parts: readonly string[]): string {
  const isBuilt = (part: string) => /[/^_√]./.test(part);
  return parts
    .map((part, index) => {
      const last = parts[index - 1] ?? "";
      const touches = /[\p{L}\p{N}]/u.test(last.slice(-1)) && /^[\p{L}\p{N}]/u.test(part);
      const isApart =
        isBuilt(last) || part.includes("/") || (/\d/.test(last.slice(-1)) && /^\d/.test(part) && isBuilt(part));
      return touches && isApart ? ` ${part}` : part;
    })
    .join("");
}
