// Takes a sample of each input, and finds the format that it is in.

import { app } from '../../formats/definitions/app.ts';
import {
  detectFormat,
  type Fit,
  fitFormat,
  GOOD_SHARE,
  LEAST_SHARE,
  oddityOf,
  readsAnyText,
} from '../../formats/detect/detect.ts';
import { Sample } from '../../formats/detect/sample.ts';
import type { Format } from '../../formats/format.ts';
import { Kernel } from '../../kernel/kernel.ts';
import type { Archive } from '../../storage/archives/archive-index.ts';
import type { Compression } from '../../storage/compression.ts';
import type { InputFile, Listing } from '../../storage/input-file.ts';
import { FIRST_BYTES } from '../../storage/listed-file.ts';
import { openStream } from '../../storage/open-stream.ts';
import type { HeldPipes } from '../held-pipes.ts';
import type { Head } from './head-bytes.ts';
import { middleOfFile, StreamStart } from './middle-lines.ts';
import type { SampleStore } from './sample-store.ts';
import { collectStart, listedHead, takeHead } from './take-head.ts';

export interface SampledFile {
  readonly file: InputFile;
  /** Whether its bytes are its text, so that it can be read in ranges. */
  readonly isPlain: boolean;
  readonly compression: Compression | undefined;
  readonly windowBytes: number;
  /** With its wrapping, if it has any. */
  readonly sample: Sample;
  /** Whether it has no line with any text. */
  readonly isEmpty: boolean;
  readonly oddity: ReturnType<typeof oddityOf>;
  readonly fit: Fit;
}

interface Sampling {
  /** With none, each file's own is detected. */
  readonly format: Format | undefined;
  readonly encoding: string | undefined;
  readonly pipes: HeldPipes;
  readonly store: SampleStore;
  /** The members of a tar or zip file, which are sampled in its place. */
  membersOf(archive: Archive): Promise<Listing[]>;
  /** Throws if what the store holds leaves no room for a run. */
  checkRoom(): void;
  readonly signal: AbortSignal | undefined;
}

/** Servers write their access logs as JSON too. Any other format that is given reads a document's own lines. */
const JSON_FORMATS = ['json', 'access'];
const LARGEST_SAMPLE = 32 << 10;
const ALL_SAMPLE_BYTES = 2 << 20;
/** How far all streams together are read for a second sample. */
const ALL_STREAM_BYTES = 4 << 20;
/** Those that begin as a program's log nearly always go on so, and should not pay for it. */
const ALL_EVENT_BYTES = 256 << 10;
/** So much of the second sample tells that they do. */
const GLIMPSE_BYTES = 2048;

export function withFit(
  { file, isPlain, compression, windowBytes, sample, isEmpty, oddity }: SampledFile,
  fit: Fit,
): SampledFile {
  return { file, isPlain, compression, windowBytes, sample, isEmpty, oddity, fit };
}

class Sampler {
  private readonly kernel = new Kernel();
  private readonly format: Format | undefined;

  constructor(format: Format | undefined) {
    this.format = format;
  }

  /** `outerWindowBytes` is what the decoders of the archives around it need. */
  fitHead(listed: InputFile, head: Head, outerWindowBytes: number): SampledFile {
    const { bytes, isWhole, isPlain, compression, encoding, isDocument } = head;
    const file = encoding || isDocument ? { ...listed, encoding, isDocument } : listed;
    const windowBytes = (head.windowBytes ?? 0) + (file.member?.isBuried ? outerWindowBytes : 0);
    // The head of a stream is cut from a larger block, which it would keep.
    const own = isPlain ? bytes : Buffer.from(new Uint8Array(bytes).buffer);
    const sample = new Sample(this.kernel, file.path, own, isWhole);
    const isEmpty = isWhole && /^(\xef\xbb\xbf)?[\s\0]*$/.test(bytes.toString('latin1'));
    return {
      file,
      isPlain,
      compression,
      windowBytes,
      sample,
      isEmpty,
      oddity: oddityOf(sample),
      fit: this.fitOf(sample),
    };
  }

  /** A log may begin with a long stretch of something else. */
  mayFitLater({ sample, fit }: SampledFile): boolean {
    return !sample.isWhole && (this.format ? fit.trial.share < LEAST_SHARE : readsAnyText(fit.format));
  }

  fitLater(sampled: SampledFile, bytes: Buffer): SampledFile {
    const fitOf = (lines: Buffer) => this.fitOf(new Sample(this.kernel, sampled.file.path, lines, false));
    const glimpse = bytes.subarray(0, bytes.indexOf('\n', GLIMPSE_BYTES) + 1 || bytes.length);
    if (sampled.fit.format === app && fitOf(glimpse).format === app) return sampled;
    const fit = fitOf(bytes);
    const needsHead = fit.layout.scanner.kind === 'w3c' || ['csv', 'tsv', 'lines'].includes(fit.format.name);
    const isGood = fit.trial.records > 0 && fit.trial.share >= (this.format ? LEAST_SHARE : GOOD_SHARE);
    const isNew = this.format !== undefined || fit.format !== sampled.fit.format;
    return isGood && isNew && !needsHead ? withFit(sampled, fit) : sampled;
  }

  private fitOf(sample: Sample): Fit {
    return this.format ? fitFormat(this.format, sample) : detectFormat(sample);
  }
}

export async function sampleInputs(
  inputs: readonly Listing[],
  { format, encoding, pipes, store, membersOf, checkRoom, signal }: Sampling,
): Promise<SampledFile[]> {
  const sampler = new Sampler(format);
  const reading = { encoding, readsDocuments: !format || JSON_FORMATS.includes(format.name) };
  const readHead = ({ file, firstBytes }: Listing, bytes: number) =>
    file.kind === 'pipe'
      ? pipes.takeHead(file, bytes, reading)
      : takeHead(file, bytes, { ...reading, wantedBytes: bytes }, firstBytes);
  const all: SampledFile[] = [];
  let count = 0;

  async function laterLines({ file, isPlain, fit }: SampledFile, bytes: number): Promise<Buffer | undefined> {
    if (isPlain) return middleOfFile(file, bytes);
    const wantedBytes = Math.floor((fit.format === app ? ALL_EVENT_BYTES : ALL_STREAM_BYTES) / count);
    if (wantedBytes <= 2 * bytes) return undefined;
    const start = new StreamStart(wantedBytes, file.kind === 'pipe');
    if (file.kind === 'pipe') return start.middle(bytes, await pipes.lookAhead(start));
    await using text = openStream(file, { encoding, wantedBytes, signal });
    // Damage is for the run to tell of, when it comes to it.
    const read = await collectStart(text, start, false).catch(() => undefined);
    return start.middle(bytes, read?.isAtEnd === true);
  }

  async function sampleEach(listings: readonly Listing[], outerWindowBytes: number): Promise<void> {
    count += listings.length;
    const bytes = Math.max(Math.min(Math.floor(ALL_SAMPLE_BYTES / count), LARGEST_SAMPLE), FIRST_BYTES);
    for (const input of listings) {
      signal?.throwIfAborted();
      const { file } = input;
      const head = listedHead(input, bytes, reading) ?? (await readHead(input, bytes));
      const { archive: kind, compression, stream, windowBytes = 0 } = head;
      if (kind) {
        await sampleEach(await membersOf({ file, kind, compression, stream }), outerWindowBytes + windowBytes);
        continue;
      }
      const first = sampler.fitHead(file, head, outerWindowBytes);
      const later = sampler.mayFitLater(first) && !head.isCutShort && (await laterLines(first, bytes));
      const sampled = later ? sampler.fitLater(first, later) : first;
      all.push(withFit(sampled, store.keep(sampled.sample, sampled.fit)));
      checkRoom();
    }
  }

  const close = () => pipes.close();
  signal?.addEventListener('abort', close);
  try {
    await sampleEach(inputs, 0);
    return all;
  } finally {
    pipes.stopDraining();
    signal?.removeEventListener('abort', close);
    signal?.throwIfAborted();
  }
}
