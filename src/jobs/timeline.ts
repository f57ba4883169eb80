// The program of `logfold cat`: the records of all files as they were written, merged by time.
//
// A merge that keeps each file's own order is a stable sort by the latest time that the file has shown so far. So it
// takes the engine's sort, whose runs spill as any others do, however many files there are.

import { columnOf } from '../formats/format.ts';
import { choice, column, constant, type Expression, operation } from '../plan/expression.ts';
import type { LogicalPlan, Output } from '../plan/plan.ts';
import { columnsOf, type Relation, traceColumns, withExpressions, withInputs } from '../plan/relation.ts';
import { RECORD_FILE, RECORD_TIME } from '../plan/schema.ts';
import { type Column, isNumeric } from '../plan/values.ts';
import { rewriter } from '../plan/walk.ts';
import type { Program } from '../session/request.ts';
import type { Source } from '../source/open-source.ts';
import { ANY_FORMAT } from '../source/sampling/choose-format.ts';
import { firstTimesAfterUntimed } from '../source/sampling/first-times.ts';
import { quotedName } from '../sql/parse/lexer.ts';
import { type PlanOptions, planQuery } from '../sql/plan-query.ts';

/** Where one format has a number, such as a request's `status`, another may have a key of that name with words. Those are NULL. */
function withOtherTextAsNull(roots: readonly Relation[], { layouts }: Source): Relation[] {
  const isNumberSomewhere = ({ name }: Column) =>
    layouts.some((layout) => isNumeric(columnOf(layout, name)?.type ?? 'text'));
  const isAmong = (value: Expression | undefined, columns: readonly boolean[] = []) =>
    value?.kind === 'column' && columns[value.index] === true;
  const traced = traceColumns(roots, isNumberSomewhere, isAmong);
  function change(relation: Relation): Relation {
    const shared = 'input' in relation ? traced.get(relation.input) : undefined;
    const leniently = rewriter((node) =>
      node.kind === 'operation' && node.operation === 'convert' && isAmong(node.args[0], shared)
        ? { ...node, operation: 'tryConvert' }
        : undefined,
    );
    return withExpressions(withInputs(relation, change), leniently);
  }
  return roots.map(change);
}

function select(names: readonly string[], source: Source, options: PlanOptions): LogicalPlan {
  const plan = planQuery(`SELECT ${names.map(quotedName).join(', ')} FROM log`, source.schema, options);
  return { ...plan, roots: withOtherTextAsNull(plan.roots, source) };
}

/** What a file has before its first time, such as a trace that was cut by a rotation, stays beside that. */
async function startOfFile(source: Source, file: Expression): Promise<Expression> {
  const branches = [...(await firstTimesAfterUntimed(source))].map(([path, time]) => ({
    when: operation('equal', 'boolean', file, constant(path, 'text')),
    result: constant(time, 'time'),
  }));
  return choice(branches, constant(null, 'time'));
}

async function planMerge(names: readonly string[], source: Source, options: PlanOptions): Promise<LogicalPlan> {
  const { roots, outputs } = select([...names, RECORD_TIME, RECORD_FILE], source, options);
  const [input, output] = [roots[0] as Relation, outputs[0] as Output];
  const start = await startOfFile(source, column(names.length + 1, 'text'));
  const latest = operation('latestTime', 'time', column(names.length, 'time'), start);
  const keys = [{ expression: latest, descending: false, nullsFirst: true }];
  return {
    roots: [{ kind: 'sort', keys, expressions: columnsOf(input).slice(0, names.length), offset: 0, input }],
    outputs: [{ ...output, columns: output.columns.slice(0, names.length) }],
    isTimeline: true,
  };
}

/** `names` are the columns to give for each record. */
export function timelineProgram(names: readonly string[]): Program {
  return {
    needed: ANY_FORMAT,
    plan: (source, options) =>
      (source.files.length > 1 && source.schema.hasTime ? planMerge : select)(names, source, options),
  };
}
