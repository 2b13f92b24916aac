// Reads what a form's check boxes and fields show.
import { childrenOf, descendantsOf, type Element, textIn } from "../archive/xml.ts";
import { type Inline, plain } from "../content/content.ts";

/** What each control of a body's forms shows, by the id through which a shape on the page refers to it. */
export function controlsOf(body: Element | undefined): Map<string, Inline[]> {
  const controlsIn = (form: Element): Element[] =>
    childrenOf(form).flatMap((child) => (child.name === "form:form" ? controlsIn(child) : child));

  return new Map(
    descendantsOf(body, "office:forms")
      .flatMap(controlsIn)
      .map((control) => [control.attribs["xml:id"] ?? control.attribs["form:id"] ?? "", inlinesOf(control)]),
  );
}

function inlinesOf(control: Element): Inline[] {
  const { name, attribs } = control;
  const label = plain(` ${attribs["form:label"] ?? ""} `);

  if (name === "form:checkbox") return [{ isTicked: attribs["form:current-state"] === "checked" }, ...label];
  if (name === "form:radio") return [{ isTicked: attribs["form:current-selected"] === "true" }, ...label];
  if (name === "form:fixed-text" || name === "form:frame") return label;
  if (name === "form:password" || name === "form:hidden" || name === "form:button") return [];

  const chosen = childrenOf(control, "form:option")
    .filter((option) => option.attribs["form:current-selected"] === "true")
    .map((option) => option.attribs["form:label"] ?? textIn(option));
  return plain(` ${attribs["form:current-value"] ?? (chosen.join(", ") || (attribs["form:value"] ?? ""))} `);
}

/** A check box or a drop-down list that came from a Word file, which LibreOffice keeps as a field. */
export function inlinesOfFieldmark(field: Element): Inline[] {
  const type = field.attribs["field:type"] ?? "";
  const valuesOf = (name: string) =>
    childrenOf(field, "field:param").flatMap(({ attribs }) =>
      attribs["field:name"] === name ? (attribs["field:value"] ?? "") : [],
    );

  if (type.endsWith("FORMCHECKBOX")) return [{ isTicked: valuesOf("Checkbox_Checked")[0] === "true" }];
  if (!type.endsWith("FORMDROPDOWN")) return [];
  return plain(valuesOf("Dropdown_ListEntry")[Number(valuesOf("Dropdown_Selected")[0])] ?? "");
}
