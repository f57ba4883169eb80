import type { Fit } from '../../formats/detect/detect.ts';

function namesIn(line: string): string[] {
  return line.match(/[\p{L}\d_ ]+/gu) ?? [];
}

function firstLineOf(lines: Uint8Array): string {
  return new TextDecoder().decode(lines).split(/[\r\n]/, 1)[0] ?? '';
}

/**
 * Whether a new file starts as the first one did, with a header that the scanner cannot follow, or with neither: with a
 * record, or with a header that it can.
 */
export function headerOf(lines: Uint8Array, { sample, layout }: Fit): 'same' | 'other' | 'none' {
  const [known, found] = [firstLineOf(sample.bytes), firstLineOf(lines)];
  if (known === found) return 'same';
  if (sample.withLines(Buffer.from(`${found}\n`)).trial(layout.scanner).headers > 0) return 'none';
  const [knownNames, names] = [namesIn(known), namesIn(found)];
  if (String(knownNames) === String(names)) return 'same';
  return new Set(names).intersection(new Set(knownNames)).size * 2 >= new Set(knownNames).size ? 'other' : 'none';
}
