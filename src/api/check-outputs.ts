import { type BigIntStats, existsSync, fstatSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { UsageError } from '../base/errors.ts';
import { descriptorNamed, destinationOf } from '../output/whole-file.ts';
import { writing } from '../output/write-fully.ts';
import { identityOf } from '../storage/identity.ts';
import type { InputFile } from '../storage/input-file.ts';
import { lookUp } from '../storage/local.ts';
import { isLocal } from '../storage/schemes.ts';

/** The files that a run writes, by the option that names each. */
export type Outputs = Readonly<Record<string, string | undefined>>;

function named(outputs: Outputs): { option: string; path: string }[] {
  return Object.entries(outputs).flatMap(([option, path]) => (path === undefined ? [] : [{ option, path }]));
}

/** A path that cannot be followed has nothing behind it. Whoever opens it says why. */
function statsOf(path: string, descriptor: number | undefined): BigIntStats | undefined {
  if (descriptor !== undefined) return fstatSync(descriptor, { bigint: true });
  return existsSync(path) ? lookUp(path) : undefined;
}

const outputStats = (path: string) => statsOf(path, descriptorNamed(path));

function isSameFile(input: string, output: string, stats: BigIntStats): boolean {
  const inputStats = statsOf(input, input === '-' ? 0 : undefined);
  return inputStats !== undefined && identityOf(inputStats, input) === identityOf(stats, output);
}

function bothInputAnd(option: string, input: string, output: string, remedy: string): UsageError {
  return new UsageError(`${input === '-' ? output : input} is both an input and ${option}. ${remedy}`);
}

/** The ordinary file that is behind an output, if there is one already. */
function fileBehind(path: string): BigIntStats | undefined {
  const stats = outputStats(path);
  return stats?.isFile() ? stats : undefined;
}

/** Refuses outputs that would replace one another. Devices and descriptors may be shared. */
export function checkOutputsDiffer(outputs: Outputs): void {
  const places = new Map<string, string>();
  for (const { option, path } of named(outputs)) {
    if (path === '') throw new UsageError(`${option} is empty. Give it a name.`);
    if (!isLocal(path) && option === '--out-dir') continue;
    if (!isLocal(path)) throw new UsageError(`${option} must be a local file. Only --out-dir can be on HDFS.`);
    const file = writing(path, () => fileBehind(path));
    const isDescriptor = descriptorNamed(path) !== undefined;
    if (!file && (isDescriptor || existsSync(path))) continue;
    const newPlace = () => (existsSync(dirname(path)) ? destinationOf(path) : resolve(path));
    const place = file ? identityOf(file, path) : writing(path, newPlace);
    for (const [taken, other] of places) {
      if (place.startsWith(taken + sep)) throw new UsageError(`${path} is inside ${other}. Put it beside that folder.`);
      if (place === taken && !isDescriptor)
        throw new UsageError(`${option} and ${other} are both ${path}. Rename one.`);
    }
    places.set(place, option);
  }
}

/** Opening a pipe to write waits for a reader, so this cannot wait until the inputs are listed. */
export function checkPipesDiffer(outputs: Outputs, inputs: readonly string[]): void {
  for (const { option, path } of named(outputs)) {
    const output = outputStats(path);
    const input = output?.isFIFO() && inputs.find((input) => isSameFile(input, path, output));
    if (input) throw bothInputAnd(option, input, path, 'Write to another pipe.');
  }
}

/** Refuses to write over a file that the run reads, under whatever name. */
export function checkInputsAreSafe(
  outputs: Outputs,
  inputs: readonly Pick<InputFile, 'path' | 'named' | 'local'>[],
): void {
  for (const { option, path } of named(outputs)) {
    const output = fileBehind(path);
    if (!output) continue;
    const inode = Number(output.ino);
    for (const input of inputs) {
      // The listing spares thousands of files another look.
      if ((input.local && input.local.inode !== inode) || !isSameFile(input.path, path, output)) continue;
      if (input.named) throw bothInputAnd(option, input.path, path, 'Write to another file.');
      // `logfold status . > out.tsv` finds its own output, which the shell has just made and is still empty.
      if (output.size > 0n)
        throw bothInputAnd(option, input.path, path, 'Write elsewhere, or leave it out with --exclude.');
    }
  }
}
