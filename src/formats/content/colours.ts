/** Six hexadecimal digits. Undefined is an automatic colour of text, or a background that is not known. */
export type Colour = string | undefined;

export const WHITE = "FFFFFF";
export const BLACK = "000000";

/** The most that red, green and blue may each differ by, out of 255, for two colours to look the same. */
const MAX_DIFFERENCE = 8;

/** Whether text cannot be told from what lies behind it, as with white on white. */
export function blendsIn(text: Colour, background: Colour): boolean {
  if (!text || !background) return false;
  const channel = (colour: string, at: number): number => Number.parseInt(colour.slice(at, at + 2), 16);
  return [0, 2, 4].every((at) => Math.abs(channel(text, at) - channel(background, at)) <= MAX_DIFFERENCE);
}
