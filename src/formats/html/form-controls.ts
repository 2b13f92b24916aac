import type { Element } from "domhandler";
import type { Inline } from "../content/content.ts";
import { textIn } from "./main-content.ts";
import { elementsIn } from "./parse.ts";

/** The inputs that show no value, or one that is not the page's content. */
const WITHOUT_CONTENT = /^(?:hidden|password|submit|reset|button|image|file|search|color|range)$/;

/** A site may work its menus and tabs by boxes that its style sheet hides. */
const SWITCH_NAME = /toggle|(?:^|[\s_-])tab(?:s|bed)?(?:$|[\s\d_-])|(?:^|\s)__/i;

export const isControl = ({ name }: Element): boolean => name === "input" || name === "select" || name === "textarea";

/** What a form's control shows: a box, or the value that is filled in. A placeholder is no value. */
export function inlinesOfControl(control: Element): Inline[] {
  const { name, attribs } = control;
  const type = attribs.type?.toLowerCase() ?? "text";

  if (name === "textarea") return filled(textIn(control));
  if (name === "select") {
    const chosen = elementsIn(control).filter((option) => "selected" in option.attribs && option.attribs.value !== "");
    return filled(chosen.map((option) => textIn(option).trim()).join(", "));
  }
  if (type !== "checkbox" && type !== "radio") return WITHOUT_CONTENT.test(type) ? [] : filled(attribs.value ?? "");

  const isSwitch = SWITCH_NAME.test([attribs.class, attribs.id, attribs.name].join(" "));
  return isSwitch ? [] : [{ isTicked: "checked" in attribs }];
}

const filled = (value: string): Inline[] => [{ text: ` ${value.trim()} ` }];
