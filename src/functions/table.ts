import { callOf, type Expression } from '../plan/expression.ts';
import type { Settings } from '../plan/settings.ts';
import { isText } from '../plan/values.ts';
import { addressFunctions } from './address.ts';
import { agentFunctions } from './agent.ts';
import type { FunctionTable, Overload } from './definition.ts';
import type { Family } from './family.ts';
import { likeFunctions } from './like.ts';
import { numberFunctions } from './number.ts';
import { operatorFunctions } from './operators.ts';
import { placeFunctions } from './place.ts';
import { regexFunctions } from './regex.ts';
import { strftimeFunctions } from './strftime.ts';
import { strptimeFunctions } from './strptime.ts';
import { templateFunctions } from './templates/functions.ts';
import { textFunctions } from './text.ts';
import { timeFunctions } from './time.ts';
import { urlFunctions } from './url.ts';

/** Names that start with `$` are what other functions expand to. A query has no use for them. */
export const functions: FunctionTable = tableOf({
  ...textFunctions,
  ...likeFunctions,
  ...regexFunctions,
  ...numberFunctions,
  ...timeFunctions,
  ...strftimeFunctions,
  ...strptimeFunctions,
  ...urlFunctions,
  ...addressFunctions,
  ...operatorFunctions,
  ...placeFunctions,
  ...agentFunctions,
  ...templateFunctions,
});

/** Splits each planned overload in two: an expansion under its name, and the computation under `$name`. */
function tableOf(family: Family): FunctionTable {
  // With no prototype, `constructor` is as unknown as any other name.
  const table: Record<string, readonly Overload[]> = Object.create(null);
  for (const [name, overloads] of Object.entries(family)) {
    table[name] = overloads.map((overload, index) => {
      if (!('plan' in overload)) return overload;
      table[`$${name}`] = overloads;
      const { parameters, returns, plan } = overload;
      const compute = (...args: Expression[]) => callOf(`$${name}`, returns, args, index);
      return { parameters, returns, expand: (args) => plan(args, compute) };
    });
  }
  return table;
}

function accepts({ parameters, rest }: Overload, args: readonly Expression[]): boolean {
  const fits = ({ type }: Expression, index: number) => (isText(type) ? 'text' : type) === (parameters[index] ?? rest);
  return args.length >= parameters.length && args.every(fits);
}

const NO_SETTINGS = new Proxy({} as Settings, {
  get(_target, setting) {
    throw new Error(`A function that expands by the setting '${String(setting)}' must go through the planner`);
  },
});

/** A call from logfold's own code, whose arguments have the exact types of one overload. */
export function call(name: string, ...args: Expression[]): Expression {
  const overloads = functions[name] ?? [];
  const overload = overloads.find((candidate) => accepts(candidate, args));
  if (!overload) throw new Error(`No function ${name}(${args.map(({ type }) => type).join(', ')})`);
  if ('expand' in overload) return overload.expand(args, NO_SETTINGS);
  return callOf(name, overload.returns, args, overloads.indexOf(overload));
}
