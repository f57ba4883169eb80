// What a User-Agent header says of its sender.

import type Bowser from 'bowser';
import { constant, operation } from '../plan/expression.ts';
import type { Value, ValueType } from '../plan/values.ts';
import type { ComputedOverload } from './definition.ts';
import type { Family, PlannedOverload } from './family.ts';

/** Real agents are shorter, and the libraries' patterns take more than linear time. */
const LONGEST_AGENT = 512;

function ofAgent(returns: ValueType, prepare: () => Promise<(agent: string) => Value | undefined>): ComputedOverload[] {
  return [
    {
      parameters: ['text'],
      returns,
      async prepare() {
        const read = await prepare();
        return (agent: string) =>
          agent === '' || agent === '-' ? null : (read(agent.slice(0, LONGEST_AGENT)) ?? null);
      },
    },
  ];
}

function parsed(read: (parser: Bowser.Parser.Parser) => string | undefined): ComputedOverload[] {
  return ofAgent('text', async () => {
    const { default: bowser } = await import('bowser');
    return (agent) => read(bowser.getParser(agent, true)) || undefined;
  });
}

/** The name in `curl/8.5.0` or `Mozilla/5.0 (compatible; ExampleBot/1.0)`. */
const PRODUCT = /^(?:Mozilla\/.*?\(compatible; ?)?(?!Mozilla\b)([a-z][\w.: -]{0,39}?)(?= v?\d|\s*(?:[/;()]|$))/i;

/** For a client that it does not know, Bowser gives nothing, or all that comes before the last slash. */
function browser(parser: Bowser.Parser.Parser): string | undefined {
  const [name, agent] = [parser.getBrowserName(), parser.getUA()];
  return agent.startsWith(`${name}/`) || name === '' ? PRODUCT.exec(agent)?.[1] : name;
}

export const agentFunctions: Family = {
  browser_of: parsed(browser),
  os_of: parsed((parser) => parser.getOSName()),
  device_of: parsed((parser) => parser.getPlatformType()),
  // Never NULL, so that `NOT bot` keeps the requests that name no agent.
  bot_of: ofAgent('boolean', async () => (await import('isbot')).isbot).map(
    (overload): PlannedOverload => ({
      ...overload,
      plan: (args, compute) => operation('coalesce', 'boolean', compute(...args), constant(false, 'boolean')),
    }),
  ),
};
