// A query as it was written: names are not yet resolved, and nothing has a type.

import type { Place } from './place.ts';

export interface Name {
  readonly kind: 'name';
  /** The pieces between the dots. */
  readonly parts: readonly string[];
  readonly quoted: boolean;
}

export interface Call {
  readonly kind: 'call';
  /** In lower case. `count(*)` has no arguments. */
  readonly name: string;
  readonly args: readonly Node[];
  readonly distinct?: boolean;
  readonly filter?: Node;
}

export interface Case {
  readonly kind: 'case';
  readonly subject?: Node;
  readonly branches: readonly { readonly when: Node; readonly result: Node }[];
  readonly otherwise?: Node;
}

export interface Cast {
  readonly kind: 'cast';
  readonly operand: Node;
  readonly type: TypeName;
  /** TRY_CAST. */
  readonly lenient: boolean;
}

export interface TypeName {
  readonly name: string;
  /** As in `DECIMAL(10, 2)`. */
  readonly sizes: readonly number[];
  readonly place: Place;
}

export type Comparison = '=' | '<>' | '<' | '<=' | '>' | '>=';
export type Arithmetic = '+' | '-' | '*' | '/' | '//' | '%';

export type Shape =
  | Name
  | Call
  | Case
  | Cast
  | { readonly kind: 'literal'; readonly value: string | boolean | null }
  | { readonly kind: 'number'; readonly digits: string }
  | { readonly kind: 'interval'; readonly amount: Node; readonly unit: string }
  | { readonly kind: 'not' | 'negate' | 'isNull'; readonly operand: Node }
  | { readonly kind: 'and' | 'or'; readonly operands: readonly Node[] }
  | { readonly kind: 'comparison'; readonly operator: Comparison; readonly left: Node; readonly right: Node }
  | { readonly kind: 'arithmetic'; readonly operator: Arithmetic; readonly left: Node; readonly right: Node }
  // `same` is IS NOT DISTINCT FROM.
  | { readonly kind: 'same' | 'concatenate'; readonly left: Node; readonly right: Node }
  | { readonly kind: 'in'; readonly operand: Node; readonly list: readonly Node[] }
  | { readonly kind: 'between'; readonly operand: Node; readonly low: Node; readonly high: Node }
  | { readonly kind: 'like' | 'ilike'; readonly operand: Node; readonly pattern: Node; readonly escape?: Node };

export type Node = Shape & { readonly place: Place };

export interface Star {
  readonly kind: 'star';
  /** As in `log.*`. */
  readonly table?: string;
  readonly excluded: readonly (Name & Node)[];
  readonly place: Place;
}

export interface Selected {
  readonly kind: 'selected';
  readonly node: Node;
  readonly alias?: string;
  /** The expression with any parentheses around it, less the alias. */
  readonly place: Place;
}

export interface Direction {
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

export interface Ordering extends Direction {
  readonly node: Node | 'all';
}

export interface Statement {
  readonly query: Query;
  readonly explains: boolean;
}

export type Query = Select | UnionAll | With;

export interface With {
  readonly kind: 'with';
  readonly named: readonly NamedQuery[];
  readonly query: Query;
}

export interface NamedQuery {
  readonly name: string;
  /** Other names for its first columns. */
  readonly columnNames: readonly string[];
  readonly query: Query;
  readonly place: Place;
}

export interface UnionAll {
  readonly kind: 'union';
  readonly inputs: readonly Query[];
  /** Of the first UNION. */
  readonly place: Place;
}

export interface TableName {
  readonly kind: 'table';
  readonly name: string;
  readonly place: Place;
}

export interface Select {
  readonly kind: 'select';
  readonly place: Place;
  readonly distinct: boolean;
  readonly items: readonly (Star | Selected)[];
  readonly from: TableName | Query;
  readonly tableAlias?: string;
  readonly where?: Node;
  readonly groupBy?: readonly Node[] | 'all';
  readonly having?: Node;
  readonly orderBy: readonly Ordering[];
  readonly offset: number;
  readonly limit?: number;
}
