import type { Layout } from '../formats/format.ts';
import type { FileSetup } from '../formats/scanner/scanner.ts';
import type { SampledFile } from './sampling/sample-inputs.ts';

export interface PartSetup extends FileSetup {
  /** Whether it is a later part of a table that was cut into files. */
  readonly continues?: boolean | undefined;
  /** Whether such a part with more lines follows it. */
  readonly isContinued?: boolean | undefined;
}

export interface SourceFile extends SampledFile {
  /** With the columns that every format has. Files with equal layouts share the object. */
  readonly layout: Layout;
  readonly setup: PartSetup;
}
