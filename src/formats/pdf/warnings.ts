// PDF.js stops reading a page at an operator that it cannot follow, and says so only in a warning on the console.
const GAVE_UP = /getOperatorList - ignoring (?:errors|XObject: (?!.*[Ii]mage))/;

let count = 0;

/** Keeps the warnings of PDF.js off the console of the conversion process, and counts those that mean lost content. */
export function captureWarnings(): void {
  console.warn = (message: unknown) => {
    if (GAVE_UP.test(String(message))) count++;
  };
}

/** How often PDF.js has given up on part of a page. */
export const timesGivenUp = (): number => count;
