import { extname } from 'node:path';
import { UsageError } from '../base/errors.ts';
import type { ResultWriter } from './result.ts';
import { writeCsv, writeJson, writeJsonLines, writeTsv } from './write-text.ts';

interface OutputDefinition {
  readonly endings: readonly string[];
  readonly write: ResultWriter;
}

export const OUTPUT_TYPES = {
  table: {
    endings: [],
    write: async (result, sink) => (await import('./table/write-table.ts')).writeTable(result, sink),
  },
  tsv: { endings: ['.tsv'], write: writeTsv },
  csv: { endings: ['.csv'], write: writeCsv },
  json: { endings: ['.json'], write: writeJson },
  jsonl: { endings: ['.jsonl', '.ndjson'], write: writeJsonLines },
  parquet: {
    endings: ['.parquet', '.pq'],
    write: async (result, sink) => (await import('./parquet/write-parquet.ts')).writeParquet(result, sink),
  },
} satisfies Record<string, OutputDefinition>;

export type OutputType = keyof typeof OUTPUT_TYPES;

// Plain text under one of these names would fail in whatever opens it.
export const OTHER_KINDS = /^\.(?:gz|zst|bz2|xz|zip|xlsx?|html?|xml|pdf|arrow|avro|orc)$/;

/** The type that is asked for, else the one that the file's ending names, if any. */
export function outputTypeOf(path: string, asked: OutputType | undefined): OutputType | undefined {
  const types = Object.keys(OUTPUT_TYPES) as OutputType[];
  if (asked !== undefined) {
    if (!types.includes(asked))
      throw new UsageError(`unknown output type '${asked}'. Use one of: ${types.join(', ')}.`);
    return asked;
  }
  const ending = extname(path).toLowerCase();
  if (OTHER_KINDS.test(ending)) {
    throw new UsageError(`cannot write ${ending} files. End the name in .tsv, .csv, .json, .jsonl or .parquet.`);
  }
  return types.find((type) => OUTPUT_TYPES[type].endings.some((known) => known === ending));
}
