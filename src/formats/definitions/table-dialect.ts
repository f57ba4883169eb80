import * as codes from '../../kernel/assembly/codes.ts';
import type { Dialect } from '../scanner/setup.ts';

/** How a table's lines are cut, by its separator and its first line. It takes any number of cells, and keeps all. */
export function dialectOf(separator: string, firstLine: string): Dialect {
  const quoting = separator === '\x01' ? codes.QUOTE_NEVER : separator === '\t' ? codes.QUOTE_TSV : codes.QUOTE_CSV;
  const [, ...laterCells] = firstLine.split(separator, codes.MAX_CELLS);
  const isPadded =
    quoting === codes.QUOTE_CSV && laterCells.length > 0 && laterCells.every((cell) => cell.startsWith(' '));
  return { separator, isPadded, quoting, nulls: 0, fewestCells: 0, mostCells: codes.MAX_CELLS };
}

/** The same for the rows of a table that is so wide. */
export function forRows(dialect: Dialect, fewestCells: number, mostCells: number): Dialect {
  const nulls = codes.NULL_IF_EMPTY | (dialect.separator === '\x01' ? codes.NULL_IF_HIVE : 0);
  return { ...dialect, nulls, fewestCells, mostCells };
}
