import { RunError } from '../base/errors.ts';
import { reasonOf } from '../base/system-error.ts';
import type { Compression } from './compression.ts';
import type { AccessPoint } from './unpack/archive.ts';

export interface InputFile {
  /** As the user would name it; `-` is standard input. */
  readonly path: string;
  /** A pipe can be read only once, from its start: standard input, a named pipe, a device. */
  readonly kind: 'file' | 'pipe';
  /** In bytes; 0 for a pipe. */
  readonly size: number;
  /** In milliseconds since 1970; the present for a pipe. */
  readonly modified: number;
  /** Whether it was named outright, and not found in a folder or by a glob. */
  readonly named: boolean;
  /** Differs once another file has taken its name, where the storage can tell. */
  readonly version?: string | undefined;
  /** For a file on this machine: which file it is, and a hash of its first bytes. */
  readonly local?: { readonly inode: number; readonly opening: number };
  /** Where it lies, if that is in a tar or zip file. */
  readonly member?: Member;

  // What its sample has shown.

  /** The one that its byte order mark picks. */
  readonly encoding?: string | undefined;
  /** Whether it is JSON that must first be made one object a line. */
  readonly isDocument?: boolean | undefined;
}

export interface Member {
  readonly archive: InputFile;
  /** Its place in the archive, once that is unpacked. */
  readonly start: number;
  /** How a zip stores it. Deflate goes by the name of gzip. */
  readonly zipped?: { readonly method: Compression | undefined; readonly crc: number; readonly size: number };
  /** Whether it can be reached only by unpacking the archive, from its start or from `accessPoint`. */
  readonly isBuried?: boolean;
  readonly accessPoint?: AccessPoint | undefined;
  /** Its bytes as they are kept in memory: all of them, or only the first if it is buried. */
  readonly kept?: readonly Uint8Array[];
}

export interface Listing {
  readonly file: InputFile;
  /** The same for all names of the file. */
  readonly identity: string;
  /** Of a file on this machine. They stay apart from the file, which is copied to every thread. */
  readonly firstBytes?: Buffer;
}

/** It names its file already. */
export class InputError extends RunError {}

export function changed(file: InputFile, how: string): RunError {
  return new InputError(`${file.path} was ${how} while it was being read. Run again.`);
}

export function unreadable(path: string, cause: unknown, remedy = '. Leave it out with --exclude.'): RunError {
  if (cause instanceof InputError) return cause;
  if (path === '-') return new InputError(`cannot read standard input: ${reasonOf(cause)}`, { cause });
  return new InputError(`cannot read ${path}: ${reasonOf(cause)}${remedy}`, { cause });
}

export function displayName({ path }: InputFile): string {
  return path === '-' ? 'standard input' : path;
}

/** Whether any range of its bytes can be read by itself. */
export function isSeekable({ kind, member }: InputFile): boolean {
  return kind === 'file' && !member?.zipped && !member?.isBuried;
}

/** The file or pipe that holds it, or else itself. */
export function outermost(file: InputFile): InputFile {
  return file.member ? outermost(file.member.archive) : file;
}
