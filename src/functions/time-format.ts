import { UsageError } from '../base/errors.ts';

const SHORTHANDS: Readonly<Record<string, string>> = {
  c: '%Y-%m-%d %H:%M:%S',
  x: '%Y-%m-%d',
  X: '%H:%M:%S',
  T: '%H:%M:%S',
  h: '%b',
};

/** Splits a format of strftime or strptime into its specifiers, as the table has them, and the text between. */
export function splitFormat<Specifier>(
  format: string,
  specifiers: Readonly<Record<string, Specifier>>,
): (Specifier | string)[] {
  return (format.match(/%-?.?|[^%]+/gs) ?? []).flatMap((piece) => {
    if (piece === '%%') return ['%'];
    if (!piece.startsWith('%')) return [piece];
    const name = piece.slice(1);
    const shorthand = SHORTHANDS[name];
    if (shorthand) return splitFormat(shorthand, specifiers);
    const specifier = specifiers[name];
    if (specifier) return [specifier];
    const known = [...Object.keys(specifiers), ...Object.keys(SHORTHANDS)].filter((key) => key.length === 1);
    throw new UsageError(
      `The time format '${format}' has an unknown part, '${piece}'. Use one of: %${known.join(' %')} %%.`,
    );
  });
}
