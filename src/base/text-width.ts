import { eastAsianWidth } from 'get-east-asian-width';

/** Built on first use, since Unicode's classes would slow every start. */
const zeroWidth = () => /[\p{Mn}\p{Me}\p{Cf}\u1160-\u11ff]/u;

/** One more than the width of each code point that has been met. */
const knownWidths = new Uint8Array(0x110000);

function widthOf(point: number): number {
  knownWidths[point] ||= 1 + (zeroWidth().test(String.fromCodePoint(point)) ? 0 : eastAsianWidth(point));
  return (knownWidths[point] as number) - 1;
}

/** How many columns of a terminal some text takes. */
export function textWidth(text: string): number {
  let width = 0;
  for (let index = 0; index < text.length; index++) {
    const point = text.codePointAt(index) as number;
    width += widthOf(point);
    if (point > 0xffff) index++;
  }
  return width;
}

export function cutToWidth(text: string, width: number): string {
  if (textWidth(text) <= width) return text;
  let kept = '';
  let room = width - 1;
  for (const character of text) {
    room -= widthOf(character.codePointAt(0) as number);
    if (room < 0) break;
    kept += character;
  }
  return `${kept}…`;
}

export function padToWidth(text: string, width: number, side: 'left' | 'right' = 'left'): string {
  const padding = ' '.repeat(Math.max(0, width - textWidth(text)));
  return side === 'left' ? text + padding : padding + text;
}
