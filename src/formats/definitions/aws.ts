// What the logs of AWS's load balancers and of S3 share: cells between spaces, and new fields at the end from time to time.

import * as codes from '../../kernel/assembly/codes.ts';
import { notHiddenBy } from '../columns/web-columns.ts';
import type { Layout } from '../format.ts';

type Named = Layout['columns'];

export function awsLayout(
  cells: readonly number[],
  fewestCells: number,
  web: Named,
  own: Named,
  quoting = codes.QUOTE_BACKSLASH,
): Layout {
  const dialect = {
    separator: ' ',
    quoting,
    nulls: codes.NULL_IF_DASH | codes.NULL_IF_EMPTY,
    fewestCells,
    mostCells: codes.MAX_CELLS,
  };
  return {
    scanner: { kind: 'delimited', dialect, cells },
    columns: new Map([...web, ...notHiddenBy(web, own)]),
    isWebLog: true,
  };
}
