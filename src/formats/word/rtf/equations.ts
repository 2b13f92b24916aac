// RTF writes an equation with the elements of OMML as groups: `{\mf{\mnum{\mr 3}}{\mden{\mr 4}}}` is three quarters.
import { Element, Text } from "domhandler";
import { equationText } from "../../office/equations.ts";
import type { HeaderTables } from "./header-tables.ts";
import { type Control, type Group, isControl, isGroup } from "./parse-rtf.ts";

/** The elements whose text is a value, such as the `∑` of a sum, and is not shown where it stands. */
const VALUE = /^(?:\w*[cC]hr|type|pos|show|\w+Hide)$/;

export function rtfEquationText(math: Group, tables: HeaderTables): string {
  return equationText(new Element("oMath", {}, elementsIn(math, tables)));
}

function elementsIn(group: Group, tables: HeaderTables): Element[] {
  if (group.some((token) => isControl(token) && token.name === "deleted" && token.value !== 0)) return [];

  return group.flatMap((token): Element[] => {
    if (!isGroup(token)) {
      const text = tables.textOf([token]);
      return text ? [new Element("r", {}, [new Element("t", {}, [new Text(text)])])] : [];
    }

    const name = token.find((each): each is Control => isControl(each) && each.name.startsWith("m"))?.name.slice(1);
    if (name === "mathPict") return [];
    if (name === undefined || name === "r") return elementsIn(token, tables);
    return [
      VALUE.test(name)
        ? new Element(name, { val: tables.textOf(token).trim() })
        : new Element(name, {}, elementsIn(token, tables)),
    ];
  });
}
