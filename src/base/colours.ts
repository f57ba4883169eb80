/** A regular expression for what sets a terminal's colour. */
export const COLOUR = String.raw`\x1b\[[\d;:]*[mK]`;
const COLOURS = new RegExp(COLOUR, 'g');

export function withoutColours(text: string): string {
  return text.replace(COLOURS, '');
}
