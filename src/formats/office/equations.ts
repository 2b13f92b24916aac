// Writes an Office equation (OMML, ECMA-376 part 1, 22.1) on one line, as people type mathematics. An operand gets
// brackets unless it is a single number, letter or bracketed group:
//
//     a fraction of 3 over 4    3/4          the quadratic formula    x=(-b±√(b^2-4ac))/(2a)
//     10 to the fifth           10^5         a sum                    ∑_(i=1)^n i
//
// Names are compared without their prefixes, so any program's parsed XML will do.
import { attributeOf, childrenOf, type Element, textIn } from "../archive/xml.ts";

/** The text of an `m:oMath` or `m:oMathPara` element. */
export function equationText(equation: Element): string {
  return sequence(equation).replace(/\s+/g, " ");
}

const nameOf = ({ name }: Element): string => name.slice(name.indexOf(":") + 1);
const all = (parent: Element | undefined, name: string): Element[] =>
  childrenOf(parent).filter((child) => nameOf(child) === name);
const part = (parent: Element, name: string): string => sequence(all(parent, name)[0]);

/** A property's value: "" if it has none, and undefined if the property is not there. */
function property(element: Element, name: string): string | undefined {
  const [found] = all(element, `${nameOf(element)}Pr`).flatMap((properties) => all(properties, name));
  return found && (attributeOf(found, "val") ?? "");
}

const isOn = (value: string | undefined): boolean => value !== undefined && !/^(?:0|false|off)$/.test(value);

const STRUCTURES = new Map<string, (element: Element) => string>(
  Object.entries({
    r: runText,
    f: fraction,
    rad: root,
    d: delimited,
    nary: largeOperator,
    sSup: scripted,
    sSub: scripted,
    sSubSup: scripted,
    sPre: (element) => scripts(element) + operand(part(element, "e")),
    limLow: (element) => `${part(element, "e")}_${operand(part(element, "lim"))}`,
    limUpp: (element) => `${part(element, "e")}^${operand(part(element, "lim"))}`,
    func: (element) => part(element, "fName") + bracketed(part(element, "e")),
    acc: (element) => operand(part(element, "e")) + (property(element, "chr") ?? "\u0302"),
    bar: (element) => operand(part(element, "e")) + (property(element, "pos") === "top" ? "\u0305" : "\u0332"),
    m: (element) => `[${all(element, "mr").map(matrixRow).join("; ")}]`,
    eqArr: (element) => all(element, "e").map(sequence).join("; ").replaceAll("&", ""),
    phant: (element) => (isOn(property(element, "show") ?? "") ? part(element, "e") : ""),
    del: () => "",
    moveFrom: () => "",
  } satisfies Record<string, (element: Element) => string>),
);

/** These end in an operand, into which a letter or a digit after them would run. */
const OPEN_ENDED = new Set(["f", "rad", "nary", "sSup", "sSub", "sSubSup", "limLow", "limUpp"]);

/** Some programs write a function as a plain run. */
const FUNCTION_NAME = /^(?:(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?|log|ln|exp|lim|max|min|det)$/;

function sequence(parent: Element | undefined): string {
  const pieces = childrenOf(parent)
    .map((child) => ({ name: nameOf(child), text: elementText(child) }))
    .filter(({ text }) => text !== "");

  const written = pieces.map(({ name, text }, index) => {
    const [before, after] = [pieces[index - 1], pieces[index + 1]];
    const isFactor = name === "f" && /^[\p{L}\p{N}(√]/u.test(after?.text ?? "");
    const shown = isFactor ? `(${text})` : text;
    if (!before) return shown;
    if (name === "oMath") return `; ${shown}`;

    // One and a half is `1 1/2`, and a function's name stands apart from the factor before it.
    const wouldRunOn = /[\p{L}\p{N}]/u.test(before.text.at(-1)!) && /^[\p{L}\p{N}]/u.test(shown);
    const isApart =
      name === "f" || name === "func" || FUNCTION_NAME.test(before.text) || (name !== "r" && /^\d/.test(shown));
    return wouldRunOn && (isApart || (OPEN_ENDED.has(before.name) && before.name !== "f")) ? ` ${shown}` : shown;
  });
  return written.join("").trim();
}

function elementText(element: Element): string {
  const name = nameOf(element);
  if (name.endsWith("Pr")) return "";

  const [control] = all(all(element, `${name}Pr`)[0], "ctrlPr");
  return all(control, "del").length > 0 ? sequence(element) : (STRUCTURES.get(name) ?? sequence)(element);
}

/** PowerPoint stores an italic x as 𝑥, which nobody would search for. */
function runText(run: Element): string {
  if (isOn(property(run, "vanish")) || all(run, "del").length > 0) return "";
  return [run, ...all(run, "ins")]
    .flatMap((holder) => all(holder, "t"))
    .map(textIn)
    .join("")
    .replace(/[\u{1D400}-\u{1D7FF}ℎ]/gu, (letter) => letter.normalize("NFKC"))
    .replace(/[\u200B\u2061-\u2064]/g, "");
}

function fraction(element: Element): string {
  const [above, below] = [part(element, "num"), part(element, "den")];
  return property(element, "type") === "noBar" ? `${above}; ${below}` : `${operand(above)}/${operand(below)}`;
}

function root(element: Element): string {
  const degree = isOn(property(element, "degHide")) ? "" : part(element, "deg");
  const inside = operand(part(element, "e"));
  const sign = ["", "2"].includes(degree) ? "√" : ["∛", "∜"][Number(degree) - 3];
  return sign ? sign + inside : `${inside}^(1/${operand(degree)})`;
}

function delimited(element: Element): string {
  const inside = all(element, "e")
    .map(sequence)
    .join(property(element, "sepChr") ?? "|");

  // A matrix is written with square brackets, in place of which the equation's own are shown.
  const isMatrix = all(element, "e").length === 1 && all(all(element, "e")[0], "m").length === 1 && isGroup(inside);
  const [open, close] = [property(element, "begChr") ?? "(", property(element, "endChr") ?? ")"];
  return open + (isMatrix ? inside.slice(1, -1) : inside) + close;
}

function largeOperator(element: Element): string {
  return `${property(element, "chr") || "∫"}${scripts(element)} ${part(element, "e")}`;
}

function scripted(element: Element): string {
  const base = part(element, "e");
  return (/^\p{L}*$/u.test(base) ? base : operand(base)) + scripts(element);
}

function scripts(element: Element): string {
  const [lower, upper] = ["sub", "sup"].map((name) =>
    isOn(property(element, `${name}Hide`)) ? "" : part(element, name),
  );
  const raised = /^[′″'°*]*$/.test(upper!) ? upper : `^${/^[-−]\d+$/.test(upper!) ? upper : operand(upper!)}`;
  return (lower ? `_${operand(lower)}` : "") + raised;
}

const matrixRow = (row: Element): string => all(row, "e").map(sequence).join(", ");

const operand = (text: string): string => (/^(?:\d+(?:[.,]\d+)?|\P{M}\p{M}*|)$/u.test(text) ? text : bracketed(text));
const bracketed = (text: string): string => (isGroup(text) ? text : `(${text})`);

/** Whether the first bracket is closed by the last, as in `(a+b)` but not `(a)+(b)`. */
function isGroup(text: string): boolean {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    depth += "([{".includes(text[at]!) ? 1 : ")]}".includes(text[at]!) ? -1 : 0;
    if (depth <= 0) return at > 0 && at === text.length - 1;
  }
  return false;
}
