// A literal beside the column `level` stands for a level, however each of the two is spelled.

import { UsageError } from '../../base/errors.ts';
import { constantText, integer, text } from '../../functions/family.ts';
import { LEVELS, levelRank } from '../../functions/levels.ts';
import { SPELLED_ANYHOW, SPELLED_AS_NAME, SPELLED_AS_WORD, SPELLED_SHORT } from '../../kernel/assembly/codes.ts';
import { readLevelText } from '../../kernel/level-text.ts';
import { constant, type Expression } from '../../plan/expression.ts';
import { RECORD_LEVEL } from '../../plan/schema.ts';
import type { Settings } from '../../plan/settings.ts';
import { isText } from '../../plan/values.ts';
import { quote } from '../parse/place.ts';
import type { Comparison } from '../parse/syntax.ts';
import { not, retype, variadic } from './build.ts';
import { compare, isIn, same } from './predicates.ts';
import type { Table } from './table.ts';

const MIRRORED: Record<Comparison, Comparison> = { '=': '=', '<>': '<>', '<': '>', '<=': '>=', '>': '<', '>=': '<=' };

/** The comparisons of one SELECT. Those that have nothing to do with a level are the plain ones. */
export class Comparisons {
  private readonly table: Table;
  private readonly settings: Settings;

  constructor(table: Table, settings: Settings) {
    this.table = table;
    this.settings = settings;
  }

  compare(operator: Comparison, left: Expression, right: Expression): Expression {
    return (
      this.byLevel(operator, left, right) ??
      this.byLevel(MIRRORED[operator], right, left) ??
      compare(operator, left, right, this.settings)
    );
  }

  same(left: Expression, right: Expression): Expression {
    const equal = this.byLevel('=', left, right) ?? this.byLevel('=', right, left);
    return equal ? variadic('coalesce', [equal, constant(false, 'boolean')]) : same(left, right, this.settings);
  }

  isIn(operand: Expression, list: readonly Expression[]): Expression {
    const found = list.map((item) => this.byLevel('=', operand, item));
    const others = list.filter((_item, at) => !found[at]);
    const terms = found.filter((term) => term !== undefined);
    return variadic('or', others.length > 0 ? [...terms, isIn(operand, others, this.settings)] : terms);
  }

  private byLevel(operator: Comparison, column: Expression, literal: Expression): Expression | undefined {
    const { table, settings } = this;
    const written = constantText(literal);
    if (written === undefined || column.kind !== 'column' || !isText(column.type)) return undefined;
    if (table.columns[column.index]?.name.toLowerCase() !== 'level') return undefined;
    const isOwn = column.type === 'loose' && column.index < table.schema.columns.length;
    // A log's own `level` may be a grade such as 'A'.
    const level = readLevelText(written, isOwn ? SPELLED_AS_WORD : SPELLED_ANYHOW);
    if (level === undefined) return undefined;
    const rank = levelRank(retype(column, 'text'));
    if (operator !== '=' && operator !== '<>') return compare(operator, rank, integer(level), settings);
    const isSynonym = readLevelText(written, SPELLED_AS_NAME | SPELLED_SHORT) !== undefined;
    // A log that writes both `notice` and `info` tells them apart.
    if (isOwn && !isSynonym) return undefined;
    const equal = isSynonym
      ? variadic('coalesce', [compare('=', rank, integer(level), settings), compare('=', column, literal, settings)])
      : isIn(column, [literal, text(LEVELS[level] as string)], settings);
    return operator === '=' ? equal : not(equal);
  }
}

/** The condition that --level stands for. */
export function levelBound(written: string, log: Table, settings: Settings): Expression {
  const level = readLevelText(written, SPELLED_ANYHOW);
  if (level === undefined)
    throw new UsageError(`--level takes one of ${LEVELS.join(', ').toLowerCase()}, not ${quote(written)}.`);
  return compare('>=', levelRank(log.internal(RECORD_LEVEL)), integer(level), settings);
}
