import { existsSync, readFileSync } from 'node:fs';
import { Argument, Command, type Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { checkInputsAreSafe } from '../api/check-outputs.ts';
import type { InputOptions } from '../api/options.ts';
import { UsageError } from '../base/errors.ts';
import { reasonOf } from '../base/system-error.ts';
import { BUILT_IN_JOBS } from '../jobs/built-in-jobs.ts';
import { programOf } from '../jobs/built-in-program.ts';
import { patternsQuery } from '../jobs/patterns-query.ts';
import type { Schema } from '../plan/schema.ts';
import { defaultMemory } from '../session/budget.ts';
import { sqlProgram } from '../session/request.ts';
import { topQuery } from '../sql/top-query.ts';
import type { Shell } from './completion.ts';
import { fitHeapTo } from './fit-heap.ts';
import { followFlag, queryFlags, quietFlag, readingFlags, wholeNumber } from './flags.ts';
import { beQuiet, print, printError, tell, tellError } from './messages.ts';
import { jobFlags, runJobFile } from './run-job-file.ts';
import { overviewFlags, reportFlags, runReport, runSummary } from './run-overview.ts';
import { hasPipedInput, inputsOrPipe, type QueryFlags, runQuery, schemaOfInput } from './run-query.ts';

const INPUT = ['[input...]', 'files, folders, globs, or - for standard input'] as const;
const SHOW_SQL = ['--show-sql', 'print the SQL that this command runs, and stop'] as const;

function examplesText(prefix: string, examples: readonly string[]): string {
  return `\nExamples:\n${examples.map((example) => `  ${prefix} ${example}`).join('\n')}`;
}

function addCommand(program: Command, name: string, help: string, examples: readonly string[], flags: Option[]) {
  const command = program
    .command(name)
    .description(help)
    .addHelpText('after', examplesText(`logfold ${name}`, examples));
  for (const flag of flags) command.addOption(flag);
  command.on('option:quiet', beQuiet);
  return command;
}

function addSummary(program: Command): void {
  const examples = ['access.log', '--since 24h /var/log/nginx'];
  const help = 'show totals, a timeline and top values (the default command)';
  addCommand(program, 'summary', help, examples, [...overviewFlags(), followFlag()])
    .argument(...INPUT)
    .action(runSummary);
}

function addReport(program: Command): void {
  const examples = ['access.log -o report.html', "--since 7d --where 'NOT bot' --lang zh logs/ -o week.html"];
  addCommand(program, 'report', 'write charts and tables as one HTML page', examples, reportFlags())
    .argument(...INPUT)
    .action(runReport);
}

function addJob(program: Command, job: (typeof BUILT_IN_JOBS)[number]): void {
  addCommand(program, job.name, job.help, job.examples, [...queryFlags(), followFlag()])
    .argument(...INPUT)
    .option(...SHOW_SQL)
    .action((inputs: string[], flags: QueryFlags) =>
      flags.showSql ? print(`${job.sql}\n`) : runQuery(programOf(job), inputs, flags),
    );
}

async function runOrShow(sqlFor: (schema?: Schema) => string, inputs: string[], flags: QueryFlags): Promise<void> {
  if (!flags.showSql) return await runQuery(sqlProgram(sqlFor), inputs, flags);
  // The query depends on the log, as where syslog counts by `repeats`.
  print(`${sqlFor(inputs.length > 0 ? await schemaOfInput(inputs, flags) : undefined)}\n`);
}

function addTop(program: Command): void {
  const examples = [
    'path access.log',
    "ip,status -n 20 --where 'status >= 400' logs/",
    "'url_host(referer)' access.log",
  ];
  addCommand(program, 'top', 'list the most frequent values', examples, [...queryFlags(), followFlag()])
    .argument('<expr>', 'a column or a SQL expression, or several with commas between')
    .argument(...INPUT)
    .option('-n, --rows <n>', 'how many rows', wholeNumber(1), 10)
    .option(...SHOW_SQL)
    .action((expressions: string, inputs: string[], { rows, ...flags }: QueryFlags & { rows: number }) =>
      runOrShow((schema) => topQuery(expressions, rows, schema), inputs, flags),
    );
}

function addCat(program: Command): void {
  const examples = [
    '--level warn --since 1h /var/log/nginx app.log',
    "--since '2026-03-05 10:00' --until '2026-03-05 10:05' logs/",
    '--where "status >= 500 OR level = \'error\'" access.log app.log',
  ];
  const flags = queryFlags().filter(
    ({ long, helpGroupHeading }) => long === '--output' || !['Writing:', 'Clusters:'].includes(helpGroupHeading ?? ''),
  );
  for (const flag of flags) if (flag.long === '--output') flag.description = 'write to a file';
  addCommand(program, 'cat', 'print the records of logs of any formats, merged by time', examples, [
    ...flags,
    followFlag(),
  ])
    .argument(...INPUT)
    .action(async (inputs: string[], flags: QueryFlags) => (await import('./run-cat.ts')).runCat(inputs, flags));
}

function addPatterns(program: Command): void {
  const examples = ['app.log', '--level error --since 1h -n 5 logs/'];
  const help = 'list the most frequent kinds of message';
  addCommand(program, 'patterns', help, examples, [...queryFlags(), followFlag()])
    .argument(...INPUT)
    .option('-n, --rows <n>', 'how many rows', wholeNumber(1), 20)
    .option(...SHOW_SQL)
    .action((inputs: string[], { rows, ...flags }: QueryFlags & { rows: number }) =>
      runOrShow((schema) => patternsQuery(rows, schema), inputs, flags),
    );
}

function readQuery(file: string, inputs: readonly string[], flags: QueryFlags): string {
  if (file === '-' && (inputs.length === 0 || inputs.includes('-'))) {
    throw new UsageError('standard input cannot hold both the query and the log. Name a file for one of them.');
  }
  const outputs = { 'the output': flags.output, '--counters': flags.counters, '--rejects': flags.rejects };
  checkInputsAreSafe(outputs, [{ path: file, named: true }]);
  try {
    return new TextDecoder().decode(readFileSync(file === '-' ? 0 : file));
  } catch (error) {
    throw new UsageError(`cannot read the query in ${file}: ${reasonOf(error)}`);
  }
}

function addSql(program: Command): void {
  const examples = [
    "'SELECT path, sum(bytes) FROM log GROUP BY 1 ORDER BY 2 DESC LIMIT 5' access.log",
    `"SELECT line FROM log WHERE agent LIKE '%curl%'" logs/`,
    '-f daily.sql logs/ -o daily.csv',
  ];
  addCommand(program, 'sql', 'run a SELECT on the table `log`', examples, [...queryFlags(), followFlag()])
    .argument('[query]', 'the query, unless -f is given')
    .argument(...INPUT)
    .option('-f, --file <file>', 'read the query from a file')
    .action((first: string | undefined, rest: string[], { file, ...flags }: QueryFlags & { file?: string }) => {
      if (file !== undefined) {
        const inputs = first === undefined ? [] : [first, ...rest];
        return runQuery(sqlProgram(readQuery(file, inputs, flags)), inputs, flags);
      }
      if (first === undefined)
        throw new UsageError("no query. Give one, such as 'SELECT count(*) FROM log', or -f FILE.");
      return runQuery(sqlProgram(first), rest, flags);
    });
}

function addRun(program: Command): void {
  const examples = ['words.ts notes.txt', 'sessions.ts -p gap=15 logs/ --out-dir out --reducers 4'];
  addCommand(program, 'run', 'run your own MapReduce job', examples, jobFlags())
    .argument('<job>', 'a TypeScript or JavaScript file that exports defineJob({ … })')
    .argument(...INPUT)
    .action(runJobFile);
}

function addInspect(program: Command): void {
  const examples = ['access.log', `--pattern '$remote_addr [$time_local] "$request" $status' custom.log`];
  addCommand(program, 'inspect', "show a log's format, its columns, and why lines fail", examples, [
    ...readingFlags(),
    quietFlag(),
  ])
    .argument(...INPUT)
    .action(async (inputs: string[], { quiet, ...flags }: Omit<InputOptions, 'input'> & { quiet?: boolean }) => {
      const { inspect } = await import('../api/inspect.ts');
      const { describeInspection } = await import('./describe-inspection.ts');
      print(describeInspection(await inspect({ ...flags, input: inputsOrPipe(inputs), onNotice: tell })));
    });
}

function addCompletion(program: Command): void {
  const examples = [
    'bash > ~/.local/share/bash-completion/completions/logfold',
    'zsh > ~/.zfunc/_logfold',
    'fish > ~/.config/fish/completions/logfold.fish',
  ];
  addCommand(program, 'completion', "print a shell's completion script", examples, [])
    .addArgument(new Argument('<shell>', 'which shell').choices(['bash', 'zsh', 'fish'] satisfies Shell[]))
    .action(async (shell: Shell) => print((await import('./completion.ts')).completionScript(program, shell)));
}

const COMMANDS = new Map<string, (program: Command) => void>([
  ['summary', addSummary],
  ['report', addReport],
  ...BUILT_IN_JOBS.map((job) => [job.name, (program: Command) => addJob(program, job)] as const),
  ['top', addTop],
  ['cat', addCat],
  ['patterns', addPatterns],
  ['sql', addSql],
  ['run', addRun],
  ['inspect', addInspect],
  ['completion', addCompletion],
]);

/** Setting up every command takes as long as a small query, so a program that is told its command has only that one. */
export function createProgram(name = ''): Command {
  const examples = [
    'access.log',
    'report access.log -o report.html',
    'status access.log',
    'top path --since 24h /var/log/nginx',
    "sql 'SELECT count(DISTINCT ip) FROM log' access.log",
  ];
  const program = new Command('logfold')
    .description(manifest.description)
    .usage('COMMAND [options] INPUT...')
    .version(manifest.version)
    .addHelpText('after', `${examplesText('logfold', examples)}\n\nFor a command's options: logfold COMMAND --help`)
    .enablePositionalOptions()
    .exitOverride()
    .hook('preAction', (_program, command) => fitHeapTo(command.opts().memory ?? defaultMemory()))
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({
      writeOut: print,
      writeErr: printError,
      outputError: (message) => tellError(message.replace(/^error: /, '').trimEnd()),
    });
  const only = name === 'completion' ? undefined : COMMANDS.get(name);
  for (const add of only ? [only] : COMMANDS.values()) add(program);
  return program;
}

/** `logfold INPUT` is a summary, and so is `cat INPUT | logfold`. A lone word that names no file is more likely a mistyped command. */
export function withDefaultCommand(args: readonly string[]): readonly string[] {
  const [first] = args;
  if (first === undefined) return hasPipedInput() ? ['summary'] : args;
  if (/^(?:help|-h|--help|-V|--version)$/.test(first)) return args;
  if (COMMANDS.has(first)) return args;
  // As with git, this flag may come before the command.
  if (/^(?:-q|--quiet)$/.test(first) && COMMANDS.has(args[1] ?? ''))
    return [args[1] as string, first, ...args.slice(2)];
  return /^\w[\w-]*$/.test(first) && !existsSync(first) ? args : ['summary', ...args];
}
