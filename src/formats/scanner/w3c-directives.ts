// What the `#Fields` and `#Software` lines of a W3C log say about the lines below them.

import * as codes from '../../kernel/assembly/codes.ts';
import type { Cell, Dialect } from './setup.ts';

/** The date as a time, which a record must have if its log has the field. No field's name has a space. */
export const CHECKED_DATE = 'checked date';

/** What a line's directives tell of the server that wrote it. */
const WRITERS = [
  { name: 'zeek', mark: /^#fields\t/, quoting: codes.QUOTE_NEVER },
  { name: 'cloudfront', mark: /\sx-edge-location\b/i, quoting: codes.QUOTE_NEVER },
  { name: 'tomcat', mark: /\n#Software:.*Tom(cat|EE)/i, quoting: codes.QUOTE_TSV },
  { name: 'iis', mark: /\n#Software: *Microsoft (Internet Information|HTTP)/i, quoting: codes.QUOTE_NEVER },
] as const;

export type Writer = (typeof WRITERS)[number]['name'];

/** The directives that hold after a new one: the last `#Fields` line and the last `#Software` line, in any order. */
export function directivesAfter(held: string | undefined, line: string): string {
  const [fields = '#Fields:', software = ''] = held?.split('\n') ?? [];
  // A new version of a server reads as the old one does, and must not pass for a change.
  return line.startsWith('#Software:') ? `${fields}\n${line.replace(/\d.*/, '')}` : `${line}\n${software}`;
}

/** `cs(User-Agent)` becomes `cs_user_agent`, which a query can name without quotes. */
export function namesIn(directive: string): string[] {
  const written = directive
    .slice('#Fields:'.length)
    .split(/\s+/, codes.MAX_CELLS + 2)
    .filter(Boolean);
  return written.map((name) =>
    name
      .toLowerCase()
      .replace(/\)$/, '')
      .replace(/[^a-z\d]/g, '_'),
  );
}

/** How to cut the lines under these directives, and where each of `keys` then lies. `iis name` is only in IIS's lines. */
export function w3cDirective(
  directives: string,
  keys: readonly string[],
): { dialect: Dialect; names: string[]; cells: Cell[] } {
  const [line = ''] = directives.split('\n');
  const writer = WRITERS.find(({ mark }) => mark.test(directives));
  const names = namesIn(line);
  const separator = writer?.name === 'cloudfront' || line.slice(9).includes('\t') ? '\t' : ' ';
  const dialect = {
    separator,
    quoting: writer?.quoting ?? codes.QUOTE_TSV,
    nulls: codes.NULL_IF_DASH | codes.NULL_IF_EMPTY,
    fewestCells: 0,
    mostCells: names.length,
  };
  const cells = keys.map((key) => {
    const date = names.includes('date') ? 'date' : 'date_local';
    const position = names.indexOf(key === CHECKED_DATE ? date : key.replace(`${writer?.name} `, ''));
    return {
      position: position < 0 ? codes.MAX_CELLS : position,
      kind: key === CHECKED_DATE ? codes.A_TIME : codes.ANY_TEXT,
    };
  });
  return { dialect, names, cells };
}
