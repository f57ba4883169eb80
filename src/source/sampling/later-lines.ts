// The lines of a file past its sample, for what the sample leaves open.

import type { Sample } from '../../formats/detect/sample.ts';
import type { FileSetup } from '../../formats/scanner/scanner.ts';
import { readPiece } from '../../storage/byte-source.ts';
import { openStream, type StreamOptions } from '../../storage/open-stream.ts';
import type { SourceFile } from '../source-file.ts';
import { readPlainHead } from './take-head.ts';

const PROBES = 8;
const PROBE_BYTES = 8 << 10;
const LONGEST_SEARCHED_LINE = 1 << 20;

type Later = AsyncGenerator<readonly [file: SourceFile, lines: Sample]>;

/** How to scan some lines of a file. Those past its sample have no header before them. */
export function setupFor({ fit, setup }: SourceFile, lines: Sample): FileSetup {
  return lines === fit.sample ? setup : { ...setup, headerLines: 0, directive: fit.trial.directive };
}

/** The whole lines near the end of a plain file. */
export async function lastLines({ file, fit }: SourceFile): Promise<Sample> {
  const text = await readPiece(file, Math.max(file.size - PROBE_BYTES, 0), file.size);
  return fit.sample.withLines(Buffer.concat([text.subarray(text.indexOf('\n') + 1), Buffer.from('\n')]));
}

/** A few places, evenly spread. Where one falls in a file that is packed, its sample stands in. */
export async function* probes(files: readonly SourceFile[]): Later {
  const step = files.reduce((sum, { file }) => sum + file.size, 0) / PROBES;
  let next = step - PROBE_BYTES;
  for (const sourceFile of step > PROBE_BYTES ? files : []) {
    const { file, isPlain, fit } = sourceFile;
    for (; next < file.size; next += step) {
      const text = isPlain ? (await readPlainHead(file, PROBE_BYTES, Math.floor(next)))?.bytes : undefined;
      yield [sourceFile, text ? fit.sample.withLines(text.subarray(text.indexOf('\n') + 1)) : fit.sample];
    }
    next -= file.size;
  }
}

/** Every stretch of lines in which `hint` matches. A pipe cannot be read twice, and has none. */
async function* stretchesWith(hint: RegExp, files: readonly SourceFile[], options: StreamOptions): Later {
  for (const sourceFile of files.filter(({ file, sample }) => file.kind === 'file' && !sample.isWhole)) {
    const matching = (text: Buffer) =>
      hint.test(text.toString('latin1')) ? [[sourceFile, sourceFile.fit.sample.withLines(text)] as const] : [];
    let rest = Buffer.alloc(0);
    for await (const block of openStream(sourceFile.file, options)) {
      options.signal?.throwIfAborted();
      const text = Buffer.concat([rest, block]);
      const end = text.lastIndexOf('\n') + 1;
      yield* matching(text.subarray(0, end));
      rest = text.subarray(end, end + LONGEST_SEARCHED_LINE);
    }
    yield* matching(Buffer.concat([rest, Buffer.from('\n')]));
  }
}

interface Decoding {
  readonly encoding: string | undefined;
  readonly limits: { readonly mostWindowBytes: number };
}

export interface Search {
  /** Whether to make do with a few places: a cluster's input is too large to pass through this machine. */
  readonly onlyProbes: boolean;
  readonly signal: AbortSignal | undefined;
}

/** A few places first, and then all that may match `hint`. */
export async function* search(
  { encoding, limits }: Decoding,
  files: readonly SourceFile[],
  hint: RegExp,
  { onlyProbes, signal }: Search,
): Later {
  yield* probes(files);
  if (!onlyProbes) yield* stretchesWith(hint, files, { encoding, mostWindowBytes: limits.mostWindowBytes, signal });
}

/** The samples and the later lines in which `hint` matches. */
export async function* linesWith(options: Decoding, files: readonly SourceFile[], hint: RegExp, how: Search) {
  const matches = ({ bytes }: Sample) => hint.test(bytes.toString('latin1'));
  for (const file of files) if (matches(file.fit.sample)) yield [file, file.fit.sample] as const;
  for await (const found of search(options, files, hint, how)) if (matches(found[1])) yield found;
}
