import { nearest } from '../../base/nearest.ts';
import { type Token, tokenize } from './lexer.ts';
import { MAX_NESTING } from './limits.ts';
import { fail, type Place, quote, type Source, textAt } from './place.ts';
import type { Shape } from './syntax.ts';

const EXPORT_HINT = 'Write the rows out with --to parquet and go on in DuckDB.';
const JOIN_WORDS = ['join', 'inner', 'left', 'right', 'full', 'cross', 'natural', 'asof', 'semi', 'anti'];

export const NO_JOINS = `Joins are not supported. ${EXPORT_HINT}`;

/** SQL that logfold leaves out, by the word that starts it. */
const REFUSALS: readonly (readonly [words: readonly string[], message: string])[] = [
  [JOIN_WORDS, NO_JOINS],
  [['over', 'window', 'qualify'], `Window functions are not supported. ${EXPORT_HINT}`],
  [['union'], 'UNION is not supported. Write UNION ALL, under a SELECT DISTINCT if rows repeat.'],
  [['intersect', 'except'], `INTERSECT and EXCEPT are not supported. ${EXPORT_HINT}`],
  [['select', 'with'], `A subquery is only supported in FROM. ${EXPORT_HINT}`],
  [['within'], 'WITHIN GROUP is not supported. Write quantile_cont(x, 0.95) or quantile_disc(x, 0.95).'],
  [['at'], 'AT TIME ZONE is not supported. Set the zone of the whole run with --tz.'],
  [['->', '->>'], 'A nested JSON key is a column with dots in its name, such as request.host.'],
];

/** Words that are never a bare name. They are few, since logs have columns such as `user`, `time` and `date`. */
const RESERVED = (
  'all and as asc between case desc distinct else end false from group having ilike in is like limit not null ' +
  'offset or order select then true when where'
).split(' ');

/** A position in the tokens of one text, with the steps that every part of the grammar takes. */
export class Cursor {
  private readonly tokens: readonly Token[];
  private readonly heights = new Map<unknown, number>();
  private index = 0;
  private depth = 0;

  constructor(source: Source) {
    this.tokens = tokenize(source);
  }

  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)] as Token;
  }

  next(): Token {
    const token = this.peek();
    if (token.kind !== 'end') this.index++;
    return token;
  }

  /** Whether these words or symbols come next. */
  sees(...keys: string[]): boolean {
    return keys.every((key, ahead) => this.peek(ahead).key === key);
  }

  /** Passes over these words or symbols if they come next. */
  take(...keys: string[]): boolean {
    const seen = this.sees(...keys);
    if (seen) this.index += keys.length;
    return seen;
  }

  expect(key: string): void {
    if (!this.take(key)) this.unexpected(key.toUpperCase(), [key]);
  }

  seesName(): boolean {
    const { kind, key } = this.peek();
    return kind === 'quoted' || (kind === 'word' && !RESERVED.includes(key));
  }

  /** Why the next token is refused, if it starts SQL that logfold leaves out. */
  refusal(): string | undefined {
    const { key } = this.peek();
    return REFUSALS.find(([words]) => words.includes(key))?.[1];
  }

  /** One or more items with commas between. */
  list<Item>(parseItem: () => Item): Item[] {
    const items = [parseItem()];
    while (this.take(',') && !this.endsList()) items.push(parseItem());
    return items;
  }

  /** From the start of `first` to the end of the last token taken. */
  since(first: Place): Place {
    return { source: first.source, start: first.start, end: this.tokens[this.index - 1]?.end ?? first.end };
  }

  /** Finishes a node. Its height is checked here, since `a + b + c` grows taller with no recursion in the parser. */
  node<Kind extends Shape>(first: Place, shape: Kind): Kind & { place: Place } {
    const node = { ...shape, place: this.since(first) };
    const branches = shape.kind === 'case' ? shape.branches.flatMap(Object.values) : [];
    const parts: unknown[] = [...Object.values(shape), branches].flat();
    const height = parts.reduce<number>((most, part) => Math.max(most, this.heights.get(part) ?? 0), 0) + 1;
    if (height > MAX_NESTING) failTooDeep(this.peek(-1));
    this.heights.set(node, height);
    return node;
  }

  nested<Result>(parse: () => Result): Result {
    if (++this.depth > MAX_NESTING) failTooDeep(this.peek());
    const result = parse();
    this.depth--;
    return result;
  }

  /** Fails at the next token, which is not what the grammar wants. `words` are those it may be a slip for. */
  unexpected(wanted: string, words: readonly string[] = []): never {
    const token = this.peek();
    const found = token.kind === 'end' ? 'the end' : quote(textAt(token), '');
    const meant = token.kind === 'word' ? nearest(token.key, words) : undefined;
    const hint = meant === undefined || meant === token.key ? '' : ` Did you mean ${meant.toUpperCase()}?`;
    return fail(token, this.refusal() ?? `Expected ${wanted} but found ${found}.${hint}`);
  }

  // A list may end in a comma, as in DuckDB.
  private endsList(): boolean {
    return (
      this.sees(')') || this.sees('order', 'by') || (this.sees('from') && ![',', 'from'].includes(this.peek(1).key))
    );
  }
}

function failTooDeep(place: Place): never {
  return fail(place, `The query nests too deeply here; the limit is ${MAX_NESTING} levels.`);
}
