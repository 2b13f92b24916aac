// The numbering formats of ECMA-376 part 1, 17.18.59, by their names there. `lowerAlpha` and `upperAlpha` are the
// letters of HTML and OpenDocument, which go on differently after z.

type NumberFormat = (count: number) => string | undefined;

/** A count as a format shows it. An unknown format, or a count outside a format's range, gives digits. */
export function formatNumber(count: number, format: string): string {
  if (format === "none") return "";
  return (count >= 0 && count < 4000 ? FORMATS.get(format)?.(count) : undefined) || String(count);
}

/** After z come aa, bb and cc. */
function repeating(alphabet: string): NumberFormat {
  return (count) => alphabet[(count - 1) % alphabet.length]?.repeat(Math.ceil(count / alphabet.length));
}

/** After z come aa, ab and ac. */
function alpha(count: number): string {
  return count < 1 ? "" : alpha(Math.floor((count - 1) / 26)) + String.fromCharCode(97 + ((count - 1) % 26));
}

function cycling(alphabet: string): NumberFormat {
  return (count) => alphabet[(count - 1) % alphabet.length];
}

function inDigits(digits: string): NumberFormat {
  return (count) => String(count).replace(/\d/g, (digit) => digits[Number(digit)]!);
}

function upper(format: NumberFormat): NumberFormat {
  return (count) => format(count)?.toUpperCase();
}

/** Writes the largest numeral that fits, again and again. */
function additive(numerals: string, values: readonly number[]): NumberFormat {
  return (count) => {
    let [left, written] = [count, ""];
    for (const [index, numeral] of numerals.split(" ").entries()) {
      written += numeral.repeat(Math.floor(left / values[index]!));
      left %= values[index]!;
    }
    return written;
  };
}

const roman = additive("m cm d cd c xc l xl x ix v iv i", [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1]);
const hebrew = additive(
  "ת ש ר ק צ פ ע ס נ מ ל כ י ט ח ז ו ה ד ג ב א",
  [400, 300, 200, 100, 90, 80, 70, 60, 50, 40, 30, 20, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1],
);

const HAN_DIGITS = "〇一二三四五六七八九";

/** 21 is 二十一. Chinese writes 101 as 一百零一, and Japanese as 百一. */
function hanCounting(count: number, language: "zh" | "ja"): string {
  const places = [...String(count)].map((digit, index, { length }) =>
    digit === "0" ? "零" : HAN_DIGITS[Number(digit)] + ["", "十", "百", "千"][length - index - 1]!,
  );
  const written = places.join("").replace(/零+/g, "零").replace(/零$/, "");
  return language === "ja" ? written.replace(/零|一(?=[十百千])/g, "") : written.replace(/^一十/, "十");
}

const UNITS = [
  ..."Zero One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen".split(" "),
  ..."Sixteen Seventeen Eighteen Nineteen".split(" "),
];
const TENS = "Twenty Thirty Forty Fifty Sixty Seventy Eighty Ninety".split(" ");
const IRREGULAR_ORDINALS: Record<string, string> = {
  one: "first",
  two: "second",
  three: "third",
  five: "fifth",
  eight: "eighth",
  nine: "ninth",
  twelve: "twelfth",
};

function cardinalText(count: number): string | undefined {
  if (count < 20 || count > 99) return UNITS[count];
  return TENS[Math.floor(count / 10) - 2] + (count % 10 ? `-${UNITS[count % 10]!.toLowerCase()}` : "");
}

function ordinalText(count: number): string | undefined {
  return cardinalText(count)
    ?.toLowerCase()
    .replace(/\w+$/, (word) => IRREGULAR_ORDINALS[word] ?? `${word.replace(/y$/, "ie")}th`)
    .replace(/^./, (initial) => initial.toUpperCase());
}

function ordinal(count: number): string {
  const isTeen = Math.floor(count / 10) % 10 === 1;
  return count + ((isTeen ? undefined : ["th", "st", "nd", "rd"][count % 10]) ?? "th");
}

const latin = repeating("abcdefghijklmnopqrstuvwxyz");
const russian = repeating("абвгдежзиклмнопрстуфхцчшщыэюя");
const circled: NumberFormat = (count) => "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"[count - 1];
const chinese: NumberFormat = (count) => hanCounting(count, "zh");

const FORMATS = new Map<string, NumberFormat>(
  Object.entries({
    decimalZero: (count) => String(count).padStart(2, "0"),
    lowerLetter: latin,
    upperLetter: upper(latin),
    lowerAlpha: alpha,
    upperAlpha: upper(alpha),
    lowerRoman: roman,
    upperRoman: upper(roman),
    ordinal,
    cardinalText,
    ordinalText,
    chicago: repeating("*†‡§"),
    russianLower: russian,
    russianUpper: upper(russian),
    hebrew1: (count) => hebrew(count)?.replace(/יה$/, "טו").replace(/יו$/, "טז"),
    hebrew2: (count) => "אבגדהוזחטיכלמנסעפצקרשת"[count - 1],
    arabicAlpha: repeating("أبتثجحخدذرزسشصضطظعغفقكلمنهوي"),
    arabicAbjad: repeating("أبجدهوزحطيكلمنسعفصقرشتثخذضظغ"),
    hindiNumbers: inDigits("०१२३४५६७८९"),
    thaiNumbers: inDigits("๐๑๒๓๔๕๖๗๘๙"),
    decimalFullWidth: inDigits("０１２３４５６７８９"),
    decimalEnclosedCircle: circled,
    decimalEnclosedCircleChinese: circled,
    ideographDigital: inDigits(HAN_DIGITS),
    ideographTraditional: (count) => "甲乙丙丁戊己庚辛壬癸"[count - 1],
    chineseCounting: chinese,
    chineseCountingThousand: chinese,
    taiwaneseCounting: chinese,
    taiwaneseCountingThousand: chinese,
    japaneseCounting: (count) => hanCounting(count, "ja"),
    aiueoFullWidth: cycling(
      "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン",
    ),
    irohaFullWidth: cycling(
      "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセスン",
    ),
    ganada: cycling("가나다라마바사아자차카타파하"),
    chosung: cycling("ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ"),
  } satisfies Record<string, NumberFormat>),
);
