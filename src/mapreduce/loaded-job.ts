// A job's code, running in one thread: its definition, its counters, and the wording of its failures.

import { RunError, UsageError } from '../base/errors.ts';
import { visibleLines } from '../output/visible.ts';
import { writeFully } from '../output/write-fully.ts';
import type { JobCode } from '../plan/plan.ts';
import { checkJob, paramsOf } from './check-job.ts';
import type { Job, JobContext, Params } from './define-job.ts';
import * as library from './index.ts';
import { Misfit, shown } from './writables/writables.ts';

const BUNDLE_NAME = 'logfold-job.cjs';
const FRAME = /logfold-job\.cjs:(\d+):(\d+)/g;
const MOST_COUNTERS = 1000;
const MOST_MESSAGE_CHARACTERS = 400;
const OWN_COUNTERS =
  /^(input_(bytes|lines)|records|(blank|header|skipped)_lines|output_rows|map_output_records|reduce_input_groups)$/;

export type Context = JobContext<unknown, unknown, Params>;

/** A pair from a timer or a promise would have no place in the input's order, and might come after the end. */
export function refuseLateEmit(): never {
  throw new RunError('the job emitted after its function had returned. Emit before returning, not from a callback.');
}

/** Standard output is the result's, and a worker's own console would lose what it prints last. */
function consoleOnStandardError(): Console {
  const { Writable } = process.getBuiltinModule('node:stream');
  const log = new Writable({
    write(bytes: Buffer, _encoding, done) {
      writeFully(2, Buffer.from(visibleLines(bytes.toString())));
      done();
    },
  });
  return new (process.getBuiltinModule('node:console').Console)(log);
}

function evaluate(code: string): unknown {
  const module: { exports: { default?: unknown } } = { exports: {} };
  const load = (name: string) => {
    const found = name === 'logfold' ? library : process.getBuiltinModule(name);
    if (!found) throw new Error(`cannot load '${name}': a job can only import what its text names outright`);
    return found;
  };
  const run = process
    .getBuiltinModule('node:vm')
    .compileFunction(code, ['module', 'exports', 'require', 'console'], { filename: BUNDLE_NAME });
  run(module, module.exports, load, consoleOnStandardError());
  return '__esModule' in module.exports ? module.exports.default : module.exports;
}

const loaded = new WeakMap<JobCode, LoadedJob>();

export class LoadedJob {
  readonly definition: Job;
  private readonly source: JobCode;
  private readonly params: Params;
  private readonly counters = new Map<string, number>();
  private engineFailure: { readonly error: unknown } | undefined;

  private constructor(source: JobCode) {
    this.source = source;
    let exported: unknown;
    try {
      exported = evaluate(source.code);
    } catch (error) {
      throw new UsageError(this.describe('loading', error));
    }
    this.definition = checkJob(exported, source.file);
    this.params = paramsOf(this.definition, source);
  }

  static from(source: JobCode): LoadedJob {
    const job = loaded.get(source) ?? new LoadedJob(source);
    loaded.set(source, job);
    return job;
  }

  contextFor(emit: Context['emit']): Context {
    return { emit, count: (name, amount = 1) => this.count(name, amount), params: this.params };
  }

  reset(): void {
    this.counters.clear();
    this.engineFailure = undefined;
  }

  /** Gives what has been counted since the last call. */
  takeCounters(): [string, number][] {
    const counted = [...this.counters];
    this.counters.clear();
    return counted;
  }

  /** Runs a step of the engine inside a call of the job, which must not be able to catch its failure and go on. */
  guarded(step: () => void): void {
    this.check();
    try {
      step();
    } catch (error) {
      this.engineFailure ??= { error };
      throw error;
    }
  }

  check(): void {
    if (this.engineFailure) throw this.engineFailure.error;
  }

  /** Words what the job threw. If the engine failed first, that is thrown instead. */
  describe(step: string, error: unknown): string {
    this.check();
    const isPlain = error instanceof Misfit || (error instanceof Error && error.name === 'Error');
    const cause = error instanceof Error ? `${isPlain ? '' : `${error.name}: `}${error.message}` : shown(error);
    const firstLine = (cause.split('\n', 1)[0] as string).slice(0, MOST_MESSAGE_CHARACTERS);
    return `${step} failed at ${this.placeOf(error)}: ${firstLine}`;
  }

  failureOnKey(step: string, key: unknown, error: unknown): RunError {
    return new RunError(`key ${shown(key)}: ${this.describe(step, error)}`);
  }

  private count(name: string, amount: number): void {
    const before = this.counters.get(name);
    if (before === undefined) {
      if (typeof name !== 'string' || OWN_COUNTERS.test(name)) throw new Misfit(`a counter cannot be ${shown(name)}`);
      if (this.counters.size === MOST_COUNTERS)
        throw new Misfit(`a job may have ${MOST_COUNTERS} counters. Emit what there are more of.`);
    }
    if (!Number.isSafeInteger(amount)) throw new Misfit(`a counter takes whole numbers, not ${shown(amount)}`);
    this.counters.set(name, (before ?? 0) + amount);
  }

  /** The innermost line of the job's own files; a package's only where there is no other. */
  private placeOf(error: unknown): string {
    const { SourceMap } = process.getBuiltinModule('node:module');
    const map = new SourceMap(JSON.parse(this.source.sourceMap));
    const places = [...String((error as Error | undefined)?.stack).matchAll(FRAME)].flatMap(([, line, column]) => {
      const entry = map.findEntry(Number(line) - 1, Number(column) - 1);
      return 'originalSource' in entry ? [`${decodeURI(entry.originalSource)}:${entry.originalLine + 1}`] : [];
    });
    return places.find((place) => !place.includes('node_modules/')) ?? places[0] ?? this.source.file;
  }
}
