// A field is marked by three characters, which may lie in different runs and paragraphs, and fields nest:
//
//     begin  HYPERLINK "rates.docx"  separate  the rates  end
//            └────── its code ─────┘           its result
import { childOf, childrenOf, type Element } from "../../archive/xml.ts";
import type { Inline } from "../../content/content.ts";
import { type FieldMeaning, meaningOf } from "../field-codes.ts";
import { integerAt, isOn, valueAt } from "./properties.ts";

interface Field {
  code: string;
  /** The state of a check box or a drop-down list. */
  form: Element | undefined;
  /** Set once the code is complete. */
  meaning?: FieldMeaning;
  /** What the fields around this one say of the text in it. */
  outer: { isMuted: boolean; href?: string };
}

export class OpenFields {
  readonly #open: Field[] = [];

  /** Whether text here is part of a code, or of a result in whose place something else is shown. */
  get isMuted(): boolean {
    const field = this.#open.at(-1);
    return field !== undefined && (field.outer.isMuted || !field.meaning || field.meaning.shown !== undefined);
  }

  get href(): string | undefined {
    const field = this.#open.at(-1);
    return field?.meaning?.href ?? field?.outer.href;
  }

  addCode(text: string): void {
    const field = this.#open.at(-1);
    if (field) field.code += text;
  }

  /** Takes a `w:fldChar`. Gives the field's meaning if the character completes the code of a field that is shown. */
  mark(character: Element, isInMargin: boolean): FieldMeaning | undefined {
    const type = character.attribs["w:fldCharType"];
    if (type === "begin") {
      const outer = { isMuted: this.isMuted, href: this.href };
      this.#open.push({ code: "", form: childOf(character, "w:ffData"), outer });
      return undefined;
    }

    const field = type === "end" ? this.#open.pop() : this.#open.at(-1);
    if (!field || field.meaning) return undefined;

    const shown = formValueOf(field.form);
    field.meaning = shown ? { shown } : meaningOf(field.code, isInMargin);
    return field.outer.isMuted ? undefined : field.meaning;
  }
}

function formValueOf(form: Element | undefined): Inline[] | undefined {
  const [box, list] = [childOf(form, "w:checkBox"), childOf(form, "w:ddList")];
  if (box) return [{ isTicked: isOn(childOf(box, "w:checked") ?? childOf(box, "w:default")) }];
  if (!list) return undefined;

  const chosen = integerAt(list, "w:result") ?? integerAt(list, "w:default") ?? 0;
  return [{ text: valueAt(childrenOf(list, "w:listEntry")[chosen]) ?? "" }];
}
