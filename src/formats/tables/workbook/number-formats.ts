import { dateFromSerial, format, getFormatDateInfo, getFormatFromId, isValidFormat } from "numfmt";
import { DAYS_FROM_1900_TO_1904 } from "../serial-dates.ts";
import { dateCell, exactNumber } from "./cell-values.ts";
import { currencyOfFormat } from "./currency-formats.ts";
import type { SheetCell } from "./sheet.ts";

/** How one of Excel's number formats shows a cell. */
export interface NumberFormat {
  cellOf(value: number): SheetCell;
  /** Whether it shows nothing of a text, as `;;;` does. */
  hidesText: boolean;
}

export const GENERAL: NumberFormat = { cellOf: (value) => ({ value: exactNumber(value) }), hidesText: false };

const LAST_BUILT_IN_ID = 58;
/** Excel's own limit. */
const MAX_CODE_LENGTH = 255;
const LAST_DAY_OF_9999 = 2_958_465;
const MAX_CACHED_DATES = 10_000;

/** The code of a format that a file names only by its id. Its currency is that of whoever opens the file, so it has none. */
export const builtInCode = (id: number): string =>
  id <= LAST_BUILT_IN_ID ? getFormatFromId(id).replace(/"\$"|\\?\$/g, "") : "General";

export function numberFormatOf(code: string, isFrom1904: boolean): NumberFormat {
  if (/^(?:general|@|)$/i.test(code) || code.length > MAX_CODE_LENGTH) return GENERAL;

  const currency = currencyOfFormat(code);
  if (!isValidFormat(code)) return { ...GENERAL, cellOf: (value) => ({ value: exactNumber(value), currency }) };

  const show = (value: number | string) => format(code, value, { throws: false }).replace(/\s+/g, " ").trim();
  const hidesText = show("text") === "";
  if (show(1) === "" && show(-1) === "") return { hidesText, cellOf: (value) => ({ value, shown: "" }) };

  const { type } = getFormatDateInfo(code);
  if (type === "time") return { hidesText, cellOf: (value) => ({ value: show(value) }) };
  if (type !== "none") return { hidesText, cellOf: dateReader(show, isFrom1904 ? DAYS_FROM_1900_TO_1904 : 0) };

  // A format that leaves zeros blank hides nothing, so such a cell is read as 0.
  return { hidesText, cellOf: (value) => ({ value: exactNumber(value), shown: show(value) || undefined, currency }) };
}

function dateReader(show: (serial: number) => string, offset: number): NumberFormat["cellOf"] {
  const cached = new Map<number, SheetCell>();

  return (value) => {
    const serial = value + offset;
    if (Math.abs(serial) > LAST_DAY_OF_9999) return { value };

    let cell = cached.get(serial);
    if (!cell) {
      const [year, ...rest] = dateFromSerial(serial).slice(0, 3).map(String);
      cell = dateCell([year!.padStart(4, "0"), ...rest.map((part) => part.padStart(2, "0"))].join("-"), show(serial));
      if (cached.size < MAX_CACHED_DATES) cached.set(serial, cell);
    }
    return { ...cell };
  };
}
