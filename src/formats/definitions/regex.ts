// Lines read by a user's regular expression, whose named groups are the columns.

import { UsageError } from '../../base/errors.ts';
import { parseRegex } from '../../functions/regex/parse.ts';
import { programOf } from '../../functions/regex/program.ts';
import { MOST_GROUPS } from '../../kernel/assembly/codes.ts';
import { looseColumns } from '../columns/loose-columns.ts';
import { withRecordTime } from '../columns/record-time.ts';
import type { Format } from '../format.ts';
import type { ScannerSetup } from '../scanner/setup.ts';

export function regexFormat(source: string): Format {
  const regex = parseRegex(source);
  const named = Object.entries(regex.namedGroups).sort(([, left], [, right]) => left - right);
  const [names, groups] = [named.map(([name]) => name), named.map(([, group]) => group)];
  if (names.length === 0) throw new UsageError('--regex has no named group. Name each column, as in (?<ip>\\S+).');
  if (names.length > MOST_GROUPS)
    throw new UsageError(`--regex has more than ${MOST_GROUPS} named groups, which is the limit.`);
  const scanner: ScannerSetup = { kind: 'regex', program: programOf(regex, groups), groupCount: groups.length };
  return {
    name: 'regex',
    description: 'the given regular expression',
    layout(sample) {
      return withRecordTime({ scanner, columns: looseColumns(names) }, sample, 'regex');
    },
  };
}
