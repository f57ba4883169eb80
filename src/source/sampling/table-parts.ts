// A table may be cut into files, of which only the first has the header. The others take their columns from it.

import { basename, dirname } from 'node:path';
import { beginsWithRow, csv } from '../../formats/definitions/csv.ts';
import { lines } from '../../formats/definitions/lines.ts';
import { type Fit, fitFormat, GOOD_SHARE, readsAnyText } from '../../formats/detect/detect.ts';
import type { Layout } from '../../formats/format.ts';
import { tableOf } from '../../formats/scanner/setup.ts';
import { withoutArchiveEnding } from '../listing/rotation-order.ts';
import { type SampledFile, withFit } from './sample-inputs.ts';
import type { SampleStore } from './sample-store.ts';

/** What `split` or Hadoop counts its first part by: `xaa`, `x0`, `x01`, `part-00000.csv`. */
const FIRST_COUNT = /^(.*?)(?:(?:a+|0+1?)|(?:a{2,}|0{2,}1?)([-._]\D.*))$/;

/** Tells the later parts of a file by their names, if it is named as a first part is. */
function partNamesAfter(firstPath: string): ((path: string) => boolean) | undefined {
  const nameOf = (path: string) => withoutArchiveEnding(basename(path));
  const [first, prefix, suffix = ''] = FIRST_COUNT.exec(nameOf(firstPath)) ?? [];
  if (first === undefined || prefix === undefined) return undefined;
  return (path) => {
    const name = nameOf(path);
    const count = name.slice(prefix.length, name.length - suffix.length);
    // split widens its count when it runs out: xyz is followed by xzaaa, and x89 by x9000.
    const isCount = /^(?:[a-z]+|[\da-f]+)$/.test(count) && (name.length === first.length || /^a*z|^0*9/.test(count));
    return isCount && name === prefix + count + suffix && dirname(path) === dirname(firstPath);
  };
}

function namesOf({ layout }: Fit): readonly string[] {
  return tableOf(layout.scanner)?.names.map((name) => name.toLowerCase()) ?? [];
}

/** Half of a header's names, or two of them, are no coincidence. */
function hasHeaderLike(own: Fit, first: Fit): boolean {
  const [names, known] = [new Set(namesOf(own)), new Set(namesOf(first))];
  known.delete('');
  return names.size > 0 && names.intersection(known).size >= Math.min(names.size / 2, 2);
}

function asPart({ sample }: SampledFile, { format, layout, trial, sample: { wrapper } }: Fit): Fit {
  const { directive } = trial;
  const part: Layout = { ...layout, headerLines: 0, isHeaderGuessed: false, isDoubtful: false, part: { directive } };
  const inside = sample.unwrapped(wrapper);
  return { format, sample: inside, layout: part, trial: inside.trial(part.scanner, 0, directive) };
}

function widthOf({ layout: { scanner } }: Fit): number | undefined {
  return scanner.kind === 'delimited' && scanner.table ? scanner.cells.length : undefined;
}

/** A file that is not named as a part must look like one. It may have a separator of its own. */
function continuation(sampled: SampledFile, before: Fit, first: Fit): Fit | undefined {
  const { fit } = sampled;
  const [own, known] = [fit.layout.scanner, before.layout.scanner];
  if (own.kind !== 'delimited' || known.kind !== 'delimited' || widthOf(fit) !== widthOf(before)) return undefined;
  if (own.table?.header !== undefined && !beginsWithRow(fit.sample, first.sample)) return undefined;
  const scanner = own.dialect.separator === known.dialect.separator ? known : { ...known, dialect: own.dialect };
  const part = asPart(sampled, { ...before, layout: { ...before.layout, scanner } });
  return part.trial.share >= GOOD_SHARE ? part : undefined;
}

/** A part may be one row, all words, or no more than a stray line, so what it looks like alone says little. */
function namedPart(sampled: SampledFile, before: Fit): Fit | undefined {
  const { fit, sample } = sampled;
  const isOtherTable = namesOf(fit).length > 1 && fit.trial.records > 0 && widthOf(fit) !== widthOf(before);
  if (isOtherTable || (fit.layout.scanner.kind === 'w3c' && sample.firstLines()[0]?.startsWith('#'))) return undefined;
  const part = asPart(sampled, before);
  return part.trial.share >= GOOD_SHARE || readsAnyText(fit.format) || widthOf(fit) !== undefined ? part : undefined;
}

/** The fit that later parts can take, which for a header alone is not the one that was detected. */
function asFirstPart({ file, fit, sample }: SampledFile, isDetected: boolean): Fit | undefined {
  if (widthOf(fit) !== undefined || fit.layout.scanner.kind === 'w3c') return fit;
  if (!isDetected || fit.format !== lines || !sample.isWhole || !partNamesAfter(file.path)) return undefined;
  const table = fitFormat(csv, sample);
  return table.layout.isDoubtful || namesOf(table).length === 0 ? undefined : table;
}

/** With `hasHeader`, only its name can make a file a part. */
export function joinParts(
  files: readonly SampledFile[],
  store: SampleStore,
  isDetected: boolean,
  hasHeader = false,
): SampledFile[] {
  const joined = [...files];
  let table: { first: Fit; last: Fit; index: number; isPartName: ReturnType<typeof partNamesAfter> } | undefined;
  for (const [index, sampled] of files.entries()) {
    const { file, fit, isEmpty } = sampled;
    const isNamed = table?.isPartName?.(file.path) === true;
    let part: Fit | undefined;
    if (table && isEmpty) {
      part = asPart(sampled, table.last);
    } else if (table && !hasHeaderLike(fit, table.first)) {
      if (isNamed) part = namedPart(sampled, table.last);
      else if (!hasHeader) part = continuation(sampled, table.last, table.first);
    }
    if (table && part) {
      joined[table.index] = withFit(files[table.index] as SampledFile, table.first);
      joined[index] = withFit(sampled, store.compact(part));
      table.last = part;
    } else {
      const first = isEmpty ? undefined : asFirstPart(sampled, isDetected);
      const isPartName = isNamed ? table?.isPartName : first && partNamesAfter(file.path);
      table = first && { first, last: first, index, isPartName };
    }
  }
  return joined;
}

/** Whether a later part of the same table has any line that is not blank. */
export function isContinued(files: readonly SampledFile[], index: number): boolean {
  for (let next = index + 1; files[next]?.fit.layout.part; next++) {
    const { sample, trial } = (files[next] as SampledFile).fit;
    if (!sample.isWhole || trial.records + trial.headers + trial.skipped > 0) return true;
  }
  return false;
}
