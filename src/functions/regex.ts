// The regular expression functions, with DuckDB's options. The kernel runs them, from a program that is made while the
// query is planned, or for each distinct pattern that a column gives.

import { UsageError } from '../base/errors.ts';
import { callOf, choice, constant, type Expression, operation } from '../plan/expression.ts';
import type { ValueType } from '../plan/values.ts';
import type { ExpandedOverload } from './definition.ts';
import { compiledOnce, computed, constantText, type Family, requireText, text } from './family.ts';
import { parseRegex } from './regex/parse.ts';
import { programOf } from './regex/program.ts';
import { screenFor } from './regex/screen.ts';

const LAST_GROUP = 9;
/** An option of logfold's own: the match must span all of the text. */
const WHOLE = 'w';

function optionsOf(argument: Expression | undefined, allowed = 'cilmnps'): string {
  const options = argument ? requireText(argument, 'The options of a regular expression').replace(/\s/g, '') : '';
  const unknown = [...options].find((option) => !allowed.includes(option));
  if (unknown)
    throw new UsageError(`'${unknown}' is not an option of this function. Use any of: ${[...allowed].join(', ')}.`);
  return options;
}

/** The pattern with the options written into it. Of options that conflict, the last one holds. */
function withOptions(pattern: string, options: string): string {
  const flags = (/i[^c]*$/.test(options) ? 'i' : '') + (/s[^mnp]*$/.test(options) ? 's' : '');
  return (flags && `(?${flags})`) + (options.includes('l') ? pattern.replace(/[!-/:-@[-^{-~]/g, '\\$&') : pattern);
}

/** `groups` has a digit for each group to keep. */
function compile(pattern: string, options: string, groups: string): string {
  const source = withOptions(pattern, options);
  // The pattern is checked alone first, or `a)(b` would pass inside the brackets.
  const alone = parseRegex(source);
  return programOf(options.includes(WHOLE) ? parseRegex(`\\A(?:${source})\\z`) : alone, [...groups].map(Number));
}

const lastGroupOf = compiledOnce((source) => Math.min(parseRegex(source).numSubexp, LAST_GROUP));

function checkReplacement(pattern: string, options: string, replacement: string): true {
  for (const [piece] of replacement.replaceAll('\\\\', '').matchAll(/\\.?/gsu)) {
    const last = lastGroupOf(withOptions(pattern, options));
    if (!/\d/.test(piece) || Number(piece[1]) > last) {
      throw new UsageError(
        `regexp_replace cannot put in '${piece}'. Write \\0 to \\${last} for a group, or \\\\ for a backslash.`,
      );
    }
  }
  return true;
}

type Arguments = readonly [value: Expression, pattern: Expression, ...Expression[]];

/** A row whose text is NULL gives NULL, whatever faults its other arguments have. */
function ifPresent(value: Expression, result: Expression): Expression {
  return choice([{ when: operation('isNull', 'boolean', value), result: constant(null, result.type) }], result);
}

function programFor([value, pattern]: Arguments, options: string, groups: string): Expression {
  const known = constantText(pattern);
  if (known !== undefined) return text(compile(known, options, groups));
  return ifPresent(value, callOf('$regex_program', 'text', [pattern, text(options), text(groups)]));
}

function checked([value, pattern]: Arguments, options: string, replacement: Expression): Expression {
  const [knownPattern, known] = [constantText(pattern), constantText(replacement)];
  if (knownPattern !== undefined && known !== undefined && checkReplacement(knownPattern, options, known))
    return replacement;
  const when = callOf('$regex_replacement', 'boolean', [pattern, text(options), replacement]);
  return ifPresent(value, choice([{ when, result: replacement }], constant(null, 'text')));
}

/** A search costs more than a look-up, for values that repeat as agents do. */
function remembered(result: Expression, args: Arguments): Expression {
  return operation('remembered', result.type, result, ...args.filter(({ kind }) => kind !== 'constant'));
}

/** A text that lacks what every match holds gets `otherwise` without a search. */
function screened(args: Arguments, options: string, result: Expression, otherwise: Expression): Expression {
  const known = constantText(args[1]);
  const screen = known === undefined ? undefined : screenFor(args[0], withOptions(known, options));
  if (!screen) return remembered(result, args);
  return remembered(choice([{ when: operation('not', 'boolean', screen), result: otherwise }], result), args);
}

function matches(args: Arguments, ownOptions: string): Expression {
  const [value, , given] = args;
  const options = optionsOf(given) + ownOptions;
  const result = operation('regexMatches', 'boolean', value, programFor(args, options, ''));
  return screened(args, options, result, constant(false, 'boolean'));
}

function extract(args: Arguments): Expression {
  const [value, , third, fourth] = args;
  const [group, given] = third?.type === 'integer' ? [third, fourth] : [constant(0, 'integer'), third];
  if (group.kind !== 'constant' || Number(group.value) < 0 || Number(group.value) > LAST_GROUP)
    throw new UsageError(`The group of regexp_extract must be a constant from 0 to ${LAST_GROUP}.`);
  if (group.value === null) return constant(null, 'text');
  const options = optionsOf(given);
  const program = programFor(args, options, String(group.value));
  return screened(args, options, operation('regexExtract', 'text', value, program), text(''));
}

function replace(args: Arguments): Expression {
  const [value, , replacement, given] = args;
  const options = optionsOf(given, 'cgilmnps');
  const program = programFor(args, options, '0123456789');
  const name = options.includes('g') ? 'regexReplaceAll' : 'regexReplace';
  return remembered(operation(name, 'text', value, program, checked(args, options, replacement as Expression)), args);
}

/** One overload for each list of what may follow the text and the pattern. */
function overloads(returns: ValueType, expand: (args: Arguments) => Expression, ...tails: ValueType[][]) {
  return tails.map(
    (tail): ExpandedOverload => ({
      parameters: ['text', 'text', ...tail],
      returns,
      expand: (args) => expand(args as Arguments),
    }),
  );
}

export const regexFunctions: Family = {
  regexp_matches: overloads('boolean', (args) => matches(args, ''), [], ['text']),
  regexp_full_match: overloads('boolean', (args) => matches(args, WHOLE), [], ['text']),
  regexp_extract: overloads('text', extract, [], ['integer'], ['text'], ['integer', 'text']),
  regexp_replace: overloads('text', replace, ['text'], ['text', 'text']),
  $regex_program: [computed(['text', 'text', 'text'], 'text', compile)],
  $regex_replacement: [computed(['text', 'text', 'text'], 'boolean', checkReplacement)],
};
