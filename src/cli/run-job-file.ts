import { InvalidArgumentError, Option } from 'commander';
import { queryFlags } from './flags.ts';
import { type QueryFlags, runQuery } from './run-query.ts';

type Params = Readonly<Record<string, string>>;

function addParam(text: string, earlier: Params = {}): Params {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError('Give it as NAME=VALUE.');
  return { ...earlier, [name]: value };
}

export function jobFlags(): Option[] {
  return [
    new Option('-p, --param <name=value>', "set one of the job's parameters; may be repeated").argParser(addParam),
    // A job has its own function for that, and the run says so.
    ...queryFlags().map((flag) => (flag.long === '--partition-by' ? flag.hideHelp() : flag)),
  ];
}

export async function runJobFile(
  file: string,
  inputs: readonly string[],
  { param, ...flags }: QueryFlags & { param?: Params },
): Promise<void> {
  const { jobProgram } = await import('../api/job-program.ts');
  const { output, rejects, counters } = flags;
  const program = await jobProgram(file, { params: param, output, rejects, countersFile: counters });
  await runQuery(program, inputs, flags);
}
