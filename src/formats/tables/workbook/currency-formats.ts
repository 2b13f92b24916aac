import { type Denomination, parseCurrency } from "../../../core/text/values/currencies.ts";

/** The locales in which a shared sign such as `$` means another currency, by Windows locale id and by region. */
const LOCAL_CURRENCIES: Record<string, string> = {
  CAD: "1009 C0C CA",
  AUD: "C09 AU",
  NZD: "1409 NZ",
  SGD: "1004 4809 SG",
  HKD: "C04 3C09 HK",
  TWD: "404 TW",
  MXN: "80A MX",
  ARS: "2C0A AR",
  CLP: "340A CL",
  COP: "240A CO",
  CNY: "804 CN",
  SEK: "41D SE",
  NOK: "414 814 NO",
  DKK: "406 DK",
  ISK: "40F IS",
};

/** A format has its currency as `[$€-407]`, in quotes, or bare. `_€` is only a space as wide as that sign. */
export function currencyOfFormat(code: string): Denomination | undefined {
  const [, sign, locale = ""] = /\[\$([^\]-]+)(?:-([^\]]*))?\]/.exec(code) ?? [];
  if (!sign) {
    const literals =
      code.replace(/\[[^\]]*\]|[_*].|\\/g, "").match(/(?<=")[^"#0]+(?=")|[A-Z]{0,2}\p{Sc}|[A-Z]{3}/gu) ?? [];
    return literals.map((literal) => parseCurrency(literal.trim())).find(Boolean);
  }

  return currencyIn(sign, locale.split("-").at(-1)!.replace(/^0+/, ""));
}

/** What a currency's sign means in a place, which is a Windows locale id or a region. */
export function currencyIn(sign: string, place: string): Denomination {
  const denomination = parseCurrency(sign) ?? [sign.trim()];
  const local = denomination.find((currency) => LOCAL_CURRENCIES[currency]?.split(" ").includes(place.toUpperCase()));
  return local ? [local] : denomination;
}
