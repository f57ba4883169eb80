// Keeps what sampling has found of each file in little memory, since there may be a hundred thousand files.

import type { Fit } from '../../formats/detect/detect.ts';
import type { Sample, StoredBytes, Trial } from '../../formats/detect/sample.ts';
import type { Layout } from '../../formats/format.ts';
import { SpillFile } from '../../shuffle/runs.ts';

/** What a layout takes for each character that describes it. */
const LAYOUT_WEIGHT = 6;

class SpilledBytes implements StoredBytes {
  readonly length: number;
  private readonly file: SpillFile;
  private readonly start: number;

  constructor(file: SpillFile, bytes: Buffer) {
    this.file = file;
    this.start = file.length;
    this.length = bytes.length;
    file.append(bytes);
  }

  read(): Buffer {
    return this.file.read(this.start, this.length);
  }
}

/** Failures quote their lines, so this finds them again when they are asked for. */
class RepeatableTrial implements Trial {
  readonly records: number;
  readonly headers: number;
  readonly skipped: number;
  readonly share: number;
  readonly directive: string | undefined;
  private readonly sample: Sample;
  private readonly layout: Layout;

  constructor(trial: Trial, sample: Sample, layout: Layout) {
    this.records = trial.records;
    this.headers = trial.headers;
    this.skipped = trial.skipped;
    this.share = trial.share;
    this.directive = trial.directive;
    this.sample = sample;
    this.layout = layout;
  }

  get failures(): Trial['failures'] {
    return this.sample.trial(this.layout.scanner, this.layout.headerLines).failures;
  }
}

export class SampleStore {
  private readonly mostBytes: number;
  private readonly file = new SpillFile();
  private readonly layouts = new Map<string, Layout>();
  private readonly shared = new WeakMap<Layout, Layout>();
  private readonly trials = new Map<string, Trial>();
  private sampleBytes = 0;
  private layoutBytes = 0;

  /** Samples past `mostBytes` go to a spill file. */
  constructor(mostBytes: number) {
    this.mostBytes = mostBytes;
  }

  get heldBytes(): number {
    return this.sampleBytes + this.layoutBytes;
  }

  /** Takes in a sample and its fit, which may see it unwrapped, or be of other lines. */
  keep(sample: Sample, fit: Fit): Fit {
    const { bytes } = sample;
    const isSameText = fit.sample.bytes === bytes;
    const source = this.placeFor(bytes);
    if (fit.sample !== sample) fit.sample.keepAs(isSameText ? source : this.placeFor(fit.sample.bytes));
    sample.keepAs(source);
    return this.compact(fit);
  }

  /** For another fit of a sample that is kept already. */
  compact(fit: Fit): Fit {
    const { format, sample } = fit;
    const layout = this.share(fit.layout);
    sample.forgetLines();
    return { format, sample, layout, trial: this.compactTrial(fit.trial, sample, layout) };
  }

  close(): void {
    this.file.close();
  }

  private placeFor(bytes: Buffer): Buffer | StoredBytes {
    if (this.sampleBytes + bytes.length > this.mostBytes && this.sampleBytes > 0)
      return new SpilledBytes(this.file, bytes);
    this.sampleBytes += bytes.length;
    return bytes;
  }

  /** Trials without failures are shared. */
  private compactTrial(trial: Trial, sample: Sample, layout: Layout): Trial {
    const { records, headers, skipped, directive } = trial;
    if (skipped === 0) return this.trials.getOrInsert(`${records} ${headers} ${directive}`, trial);
    return this.file.length === 0 ? trial : new RepeatableTrial(trial, sample, layout);
  }

  /** Thousands of rotated files have a handful of layouts. */
  private share(layout: Layout): Layout {
    return this.shared.getOrInsertComputed(layout, () => {
      const text = JSON.stringify({ ...layout, columns: [...layout.columns], extras: [...(layout.extras ?? [])] });
      if (!this.layouts.has(text)) this.layoutBytes += text.length * LAYOUT_WEIGHT;
      return this.layouts.getOrInsert(text, layout);
    });
  }
}
