import type { Value, ValueType } from './values.ts';

/**
 * The operations that the kernel runs on a whole column at once. A NULL argument gives NULL unless said otherwise.
 * Nothing is converted implicitly: whoever builds the expression makes the argument types agree.
 */
export type Operation =
  // Two values of one type, in the order that they sort in. Two texts or loose values are equal only in the same bytes.
  | 'equal'
  | 'notEqual'
  | 'less'
  | 'lessOrEqual'
  | 'greater'
  | 'greaterOrEqual'
  // Two loose values, as an integer whose sign compares them: numbers by value, times by instant, and the rest by
  // bytes. Under `orderByValue` empty text and `-` give NULL, and a number beside other text fails the run.
  | 'compareByValue'
  | 'orderByValue'
  // (loose value): NULL for empty text and `-`.
  | 'blankAsNull'
  // Three-valued logic on two or more arguments. A later one is only evaluated on the rows that are still open.
  | 'and'
  | 'or'
  | 'not'
  | 'isNull'
  // The first argument that is not NULL, evaluated as lazily.
  | 'coalesce'
  // (value, all that it depends on): the value, which is looked up rather than computed while those repeat.
  | 'remembered'
  // Two floats, two numbers, or two of the types held as integers. Overflow of integers fails the run.
  | 'add'
  | 'subtract'
  | 'multiply'
  // Two floats, by IEEE 754.
  | 'divide'
  // Two integers, rounding toward zero; a zero divisor gives NULL.
  | 'quotient'
  | 'remainder'
  // To the expression's type: among integer, float and number, and from text to those or to time. Floats round to
  // even and text rounds away from zero, as in DuckDB. Empty text and `-` give NULL. Any other value that does not
  // convert fails the run under `convert` and gives NULL under `tryConvert`.
  | 'convert'
  | 'tryConvert'
  // The same bits under another type: text and loose, or among boolean, integer, time, date and interval.
  | 'retype'
  // Any value as the text that TSV output shows, unescaped.
  | 'print'
  // (text, constant pattern), where `\` escapes the next byte. The second ignores the case of ASCII letters.
  | 'like'
  | 'likeAnyCase'
  // (text, constant ASCII character). With no such character `before` gives all of the text, and `after` NULL.
  | 'before'
  | 'after'
  // (text): a hash of 63 bits.
  | 'fingerprint'
  | 'md5'
  // (text): with `<*>` for each path and each word that has a digit, and with no colour codes.
  | 'maskValues'
  // (text): for a short one of digits and points, an integer that no other text gives. NULL for the rest.
  | 'packNumeral'
  // (time, constant width, constant origin), in microseconds: the start of the bucket on the run's wall clock.
  | 'floorTime'
  // (a constant time on the wall): the instant at which the run's clock shows it.
  | 'onClock'
  // (constant order of day and month, texts): the first that is a time, read as a record's own time is.
  | 'recordTime'
  // (a line, and the same as it is written): the time at its start, if that has a year.
  | 'leadingTime'
  // (a line as it is written): when a container's runtime took it.
  | 'wrappingTime'
  // (time, the time to start from where the first is NULL): the latest that the task has had, up to each row.
  | 'latestTime'
  // (a value that outlasts its batch, a truth): the value, or where that is NULL and the truth holds, the row before's result.
  | 'fillDown'
  // (a record's time, its text): the time. Where that is NULL and the text is not, the run tells of it.
  | 'checkedTime'
  // (text, constant _NUMBERS code): the level that it spells, as one of the six names or as its LEVEL_ code.
  | 'levelName'
  | 'levelRank'
  // (text): the name of the level that a word in it gives.
  | 'levelInMessage'
  // (text): an IPv4 address as an integer, and NULL for other text.
  | 'ipv4'
  // (such an integer): the number of its place. NULL if the run has its own database.
  | 'builtInPlace'
  // (peer, client): the client, where the peer is private or NULL and the client is known. It is evaluated only there.
  | 'behindProxy'
  // (a list of addresses, a vhost or NULL): the list, unless it is one of upstream servers.
  | 'withoutUpstreams'
  // (text, a constant scanner's setup in JSON, a constant field): that field of the text as a line, if it is a record.
  | 'innerField'
  // (text, key): the value of that key among the text's `key=value` pairs.
  | 'pairValue'
  // As the SQL functions of these names.
  | 'length'
  | 'byteLength'
  | 'substring'
  | 'left'
  | 'right'
  | 'splitPart'
  | 'position'
  | 'replace'
  | 'startsWith'
  | 'endsWith'
  | 'ltrim'
  | 'rtrim'
  | 'urlDecode'
  | 'urlParameter'
  | 'urlHost'
  | 'floor'
  | 'ceiling'
  | 'exponential'
  | 'logarithm'
  | 'logarithm2'
  | 'logarithm10'
  | 'squareRoot'
  // (text, a program from functions/regex/, and for the last two a checked replacement)
  | 'regexMatches'
  | 'regexExtract'
  | 'regexReplace'
  | 'regexReplaceAll'
  // (text, prefix)
  | 'withoutPrefix'
  // (URL, a parameter's name and `=`): the digits that its value starts with.
  | 'urlDigits'
  // (text): NULL where a letter beyond ASCII may have to change too.
  | 'lowerAscii'
  | 'upperAscii'
  // Parts of log text, for the declarations of formats.
  | 'requestMethod'
  | 'requestTarget'
  | 'requestProtocol'
  | 'pathEnding'
  | 'forwardedClient'
  | 'forwardedInLine'
  | 'firstOfList'
  | 'firstMac'
  | 'squeezeSpaces'
  | 'dashAsNull'
  | 'unescapeJson'
  | 'unescapeQuotes'
  | 'unescapeTsv'
  | 'withoutPort'
  | 'withoutClearPort'
  | 'sumOfTimes'
  | 'spelledSeconds'
  | 'withoutOrigin'
  | 'withLineEnd'
  | 'concatenate';

interface CaseBranch {
  readonly when: Expression;
  readonly result: Expression;
}

/** A typed expression as plain data. Equal parts are evaluated once, so a node may be used in several places. */
export type Expression = { readonly type: ValueType } & (
  | { readonly kind: 'column'; readonly index: number }
  | { readonly kind: 'constant'; readonly value: Value }
  | { readonly kind: 'operation'; readonly operation: Operation; readonly args: readonly Expression[] }
  // An overload in the function table, by its position, which is called once for each distinct set of arguments.
  | { readonly kind: 'call'; readonly name: string; readonly overload: number; readonly args: readonly Expression[] }
  // A branch is only evaluated on the rows that reach it.
  | { readonly kind: 'case'; readonly branches: readonly CaseBranch[]; readonly otherwise: Expression }
);

export function column(index: number, type: ValueType): Expression {
  return { kind: 'column', index, type };
}

export function constant(value: Value, type: ValueType): Expression {
  return { kind: 'constant', value, type };
}

export function operation(name: Operation, type: ValueType, ...args: Expression[]): Expression {
  return { kind: 'operation', operation: name, args, type };
}

export function callOf(name: string, type: ValueType, args: readonly Expression[], overload = 0): Expression {
  return { kind: 'call', name, overload, args, type };
}

export function choice(branches: readonly CaseBranch[], otherwise: Expression): Expression {
  return { kind: 'case', branches, otherwise, type: otherwise.type };
}
