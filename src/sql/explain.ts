// A plan as text: a line for each relation, with its inputs under it.

import type { Expression, Operation } from '../plan/expression.ts';
import type { LogicalPlan } from '../plan/plan.ts';
import { type Aggregate, inputsOf, type Relation, relationsOf, type SortKey } from '../plan/relation.ts';
import { isText } from '../plan/values.ts';

/** An expression that shares its parts could take any length to write out. */
const LONGEST_TEXT = 200;

const SIGNS: Partial<Record<Operation, string>> = {
  equal: '=',
  notEqual: '<>',
  less: '<',
  lessOrEqual: '<=',
  greater: '>',
  greaterOrEqual: '>=',
  and: 'AND',
  or: 'OR',
  like: 'LIKE',
  likeAnyCase: 'ILIKE',
  add: '+',
  subtract: '-',
  multiply: '*',
  divide: '/',
  quotient: '//',
  remainder: '%',
};

const signOf = (node: Expression) => (node.kind === 'operation' ? SIGNS[node.operation] : undefined);
const inSnakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** Writes expressions over columns of these names. */
function writer(names: readonly string[]): (node: Expression) => string {
  const texts = new Map<Expression, string>();
  function inFull(node: Expression): string {
    if (node.kind === 'column') return names[node.index] as string;
    if (node.kind === 'constant') {
      const time = node.type === 'time' && node.value !== null && new Date(Number(node.value) / 1000).toJSON();
      const text = time ? time.replace(/(\.000)?Z$/, '') : isText(node.type) && (node.value as string | null);
      return typeof text === 'string' ? `'${JSON.stringify(text).slice(1, -1)}'` : String(node.value ?? 'NULL');
    }
    if (node.kind === 'case') {
      const branches = node.branches.map(({ when, result }) => `WHEN ${write(when)} THEN ${write(result)}`);
      return `CASE ${branches.join(' ')} ELSE ${write(node.otherwise)} END`;
    }
    const name = node.kind === 'call' ? node.name : node.operation;
    const [first = ''] = node.args.map(write);
    if (name === 'retype' || name === 'remembered' || name === 'onClock') return first;
    if (name === 'convert' || name === 'tryConvert')
      return `${name === 'convert' ? '' : 'TRY_'}CAST(${first} AS ${node.type})`;
    if (signOf(node))
      return node.args.map((arg) => (signOf(arg) ? `(${write(arg)})` : write(arg))).join(` ${signOf(node)} `);
    return `${inSnakeCase(name)}(${node.args.map(write).join(', ')})`;
  }
  function write(node: Expression): string {
    const text = texts.get(node) ?? inFull(node);
    return texts.getOrInsert(node, text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text);
  }
  return write;
}

/** What a relation does, and the names of the columns that it gives. */
function describe(relation: Relation, inputNames: readonly string[]): [line: string, names: readonly string[]] {
  const write = writer(inputNames);
  const listed = (label: string, texts: readonly string[]) => (texts.length > 0 ? ` ${label}${texts.join(', ')}` : '');
  const aggregateText = (aggregate: Aggregate) =>
    `${inSnakeCase(aggregate.kind)}(${write(aggregate.argument)}${'fraction' in aggregate ? `, ${aggregate.fraction}` : ''})`;
  const keyText = ({ expression, descending }: SortKey) => write(expression) + (descending ? ' DESC' : '');
  const names =
    'expressions' in relation
      ? relation.expressions.map(write)
      : 'columns' in relation
        ? relation.columns.map(({ name }) => name)
        : inputNames;
  switch (relation.kind) {
    case 'filter':
      return [`filter ${write(relation.condition)}`, names];
    case 'aggregate': {
      const [keys, aggregates] = [relation.keys.map(write), relation.aggregates.map(aggregateText)];
      return [`aggregate${listed('', aggregates)}${listed('by ', keys)}`, [...keys, ...aggregates]];
    }
    case 'sort': {
      const { keys, limit, offset } = relation;
      const steps = [
        keys.length > 0 && `sort${listed('by ', keys.map(keyText))}`,
        limit !== undefined && `limit ${limit}`,
        offset > 0 && `offset ${offset}`,
      ];
      return [steps.filter(Boolean).join(' '), names];
    }
    case 'union':
      return ['union all', names.map((_name, index) => `#${index + 1}`)];
    default:
      return [`${relation.kind}${listed('', names)}`, names];
  }
}

/** A plan whose one result is the text of another. A relation that is used twice gets a number, and is written out once. */
export function explain({ roots }: LogicalPlan): LogicalPlan {
  const relations = [...relationsOf(roots)];
  const described = new Map<Relation, ReturnType<typeof describe>>();
  for (const relation of relations)
    described.set(relation, describe(relation, described.get(inputsOf(relation)[0] as Relation)?.[1] ?? []));
  const used = relations.flatMap(inputsOf);
  const labels = new Map<Relation, string>();
  function linesOf(relation: Relation, indent: string): string[] {
    if (labels.has(relation)) return [`${indent}same as ${labels.get(relation)}`];
    if (used.indexOf(relation) !== used.lastIndexOf(relation)) labels.set(relation, `[${labels.size + 1}]`);
    const line = [labels.get(relation) ?? [], described.get(relation)?.[0]].flat().join(' ');
    return [indent + line, ...inputsOf(relation).flatMap((input) => linesOf(input, `${indent}  `))];
  }
  const columns = [{ name: 'plan', type: 'text' }] as const;
  const rows = roots.flatMap((root) => linesOf(root, '')).map((line) => [line]);
  return { roots: [{ kind: 'values', columns, rows }], outputs: [{ columns, order: 'total', keyColumns: [] }] };
}
