import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { hadoopJars } from '../scripts/cluster/fetch.ts';
import { cached, ROOT } from './cache.ts';

/** Anything that is timed as a whole process, in any language. */
export interface Program {
  readonly name: string;
  /** Whether this is another engine, which `--peers` selects by its name. */
  readonly peer?: boolean;
  /**
   * Installs what the program needs, untimed, and gives its command line.
   * The program writes its answer to standard output or to `output`.
   */
  command(input: string, output: string): Promise<string[]>;
  /** The same work as a call of the library, for a command that runs one query. */
  readonly inLibrary?: Program | undefined;
}

export function node(name: string, ...args: string[]): Program {
  return { name, command: async (input) => [process.execPath, ...args, input] };
}

const COMMAND = join(ROOT, 'dist/cli.cjs');

export function logfold(...args: string[]): Program {
  const name = ['logfold', ...args].join(' ');
  const [command = '', ...rest] = args;
  const inLibrary: Program = {
    name,
    async command(input, output) {
      const shown = () => execFileSync(process.execPath, [COMMAND, ...args, '--show-sql'], { encoding: 'utf8' });
      const sql = command === 'sql' ? (rest[0] as string) : shown();
      return [process.execPath, join(ROOT, 'bench/programs/write-result.js'), sql, input, output, ...rest];
    },
  };
  const isQuery = !['run', 'report', 'summary', 'cat'].includes(command) && !args.includes('table');
  return { ...node(name, COMMAND, ...args), inLibrary: isQuery ? inLibrary : undefined };
}

/** Adds `-o`, for the types of output that go to a file. */
export function toFile(program: Program): Program {
  return { ...program, command: async (input, output) => [...(await program.command(input, output)), '-o', output] };
}

/** Feeds the input through a pipe, which the program knows by `path`. */
export function piped(program: Program, path: string): Program {
  return {
    ...program,
    inLibrary: program.inLibrary && piped(program.inLibrary, path),
    command: async (input, output) => ['sh', '-c', 'cat "$0" | "$@"', input, ...(await program.command(path, output))],
  };
}

export function library(sql: string, use: 'print' | 'count' = 'print'): Program {
  return node('library', join(ROOT, 'bench/programs/library.js'), sql, use);
}

export function alone(library: string): Program {
  return node(`${library} alone`, join(ROOT, 'bench/programs/alone.js'), library);
}

async function python(): Promise<string> {
  const folder = await cached('peers', async (path) => {
    execFileSync('python3', ['-m', 'venv', path]);
    execFileSync(join(path, 'bin/python'), ['-m', 'pip', 'install', '-r', join(ROOT, 'bench/peers/requirements.txt')]);
  });
  return join(folder, 'bin/python');
}

/** A peer whose script in peers/ holds its queries by name. `table` makes a file that the query needs besides the log. */
export function pythonPeer(name: string, query: string, table?: () => Promise<string>, kind = 'queries'): Program {
  const script = join(ROOT, `bench/peers/${name}-${kind}.py`);
  return {
    name,
    peer: true,
    command: async (input, output) => [await python(), script, query, input, output, (await table?.()) ?? ''],
  };
}

export function job(path: string): Program {
  return logfold('run', join(ROOT, path));
}

/** A Java job with a combiner, on Hadoop's local runner. */
export function hadoop(name: string): Program {
  return {
    name: 'hadoop',
    peer: true,
    async command(input, output) {
      const jars = join(hadoopJars(), '*');
      const source = join(ROOT, 'bench/peers/hadoop/Jobs.java');
      const version = createHash('sha256').update(readFileSync(source)).digest('hex').slice(0, 8);
      const classes = await cached(`hadoop-jobs-${version}`, async (path) =>
        execFileSync('javac', ['-proc:none', '-cp', jars, '-d', path, source]),
      );
      return ['java', '-XX:+UseParallelGC', '-cp', classes + delimiter + jars, 'Jobs', name, input, output];
    },
  };
}

/** lnav without its screen, which prints a folder's logs merged by time. It must be on the PATH. */
export const lnav: Program = {
  name: 'lnav',
  peer: true,
  command: async (input) => ['lnav', '-n', ...readdirSync(input).map((name) => join(input, name))],
};

/** The same program on a log of a tenth of the size. */
export function onTenth(program: Program, tenth: (input: string) => Promise<string>): Program {
  return { name: 'a tenth', command: async (input, output) => program.command(await tenth(input), output) };
}

/** The same program on some of a folder's files. */
export function onSome(name: string, program: Program, glob: string): Program {
  return { name, command: (input, output) => program.command(join(input, glob), output) };
}

export function peers(query: string, table?: () => Promise<string>, kind?: string): Program[] {
  return ['duckdb', 'clickhouse', 'polars'].map((name) => pythonPeer(name, query, table, kind));
}
