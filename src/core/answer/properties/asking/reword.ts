const SHEET = String.raw`(?:the |my |our )?(.+?)(?:\.(?:[ct]sv|xlsx|ods)| sheet| spreadsheet| table)?`;

/** Wordings that people use of their own notes, each with one that the parser reads. They apply in order. */
const REWORDINGS: [RegExp, string][] = [
  // "Show" may also be a kind or a property.
  [/^(?:please )?(?:show|list|name|find)(?: me)?(?: all(?: of)?)? /i, "which "],
  [/^(?:what(?:['’]?s| is| do i have)|which)(?: on| in)? (?:my|the|our) (.+) list\W*$/i, "which notes have the tag $1"],
  [/^what (have|did) (?:i|we) (?=\p{L}+(?:ed\b| #| (?:an? )?\d))/iu, "which notes $1 i "],
  [/^what(?:['’]?s| is) (?=tagged|rated)/i, "which notes are "],
  [/\b(?:give|gave|given)(?: an?)? (\d+(?:\.\d+)?)(?: stars?)?(?=\W*$)/i, "rate $1"],
  [/\b(rated? (?:\D{0,12} )?\d+(?:\.\d+)?) stars?\b/i, "$1"],
  [/\b(\d+)[- ]star (\p{L}+)/iu, "$2 rated $1"],
  [/\b(ha(?:ve|s)|with) (.+) as (?:an?|the|their|its) (\p{L}+)\W*$/iu, "$1 the $3 $2"],
  [/\b(?:came|come) out\b/i, "published"],
  [/^how \p{L}+ (?:is|was) (.+?),? in (\p{L}+s)\W*$/iu, "how many $2 is $1"],
  [/^on average,? how (?:do|did) (?:i|we) (\p{L}+) (.+)/iu, "average $1 of $2"],
  [/ (?:comes up|appears|occurs) (?:the )?most(?: often)? in (?:my|our) notes\W*$/i, " has the most notes"],
  [/ (?:that )?(i|we) (?:keep|have) notes (?:on|about)\W*$/i, " $1 have"],
  [/^(who are the \p{L}+) in (?:my|our) notes\W*$/iu, "$1"],
  [new RegExp(String.raw`\brows (?:are |are there )?in ${SHEET}\W*$`, "i"), "$1"],
  [new RegExp(String.raw`\brows does ${SHEET} have\W*$`, "i"), "$1"],
];

export function reword(question: string): string {
  return REWORDINGS.reduce((text, [pattern, plainer]) => text.replace(pattern, plainer), question.trim());
}
