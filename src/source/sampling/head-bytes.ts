// Collects an input's first bytes, and cuts them to whole lines.

import { MAX_LINE_BYTES } from '../../kernel/assembly/codes.ts';
import type { ArchiveKind } from '../../storage/archive-kind.ts';
import type { Compression } from '../../storage/compression.ts';
import type { InputFile } from '../../storage/input-file.ts';
import { LONG_START_BYTES, opensAsJson, showsDocument } from './json-document.ts';

export interface Head extends Pick<InputFile, 'encoding' | 'isDocument'> {
  /** Whole lines, unpacked and in UTF-8. */
  readonly bytes: Buffer;
  readonly isWhole: boolean;
  /** Whether the file's bytes are its text, so that it can be read in ranges. */
  readonly isPlain: boolean;
  readonly compression?: Compression | undefined;
  /** About how much memory its decoder will need. */
  readonly windowBytes?: number;
  /** Where it is to be read as a folder. It then has no lines. */
  readonly archive?: ArchiveKind;
  /** Whether it is short because a pipe fell silent. */
  readonly isCutShort?: boolean;
  /** All of a pipe, from its start. */
  readonly stream?: AsyncGenerator<Uint8Array>;
}

/** Short lines would otherwise make a sample of a wide table's width times tens of thousands of rows. */
const MOST_LINES = 1000;
/** So few cannot hold many more lines than that. */
const FEW_BYTES = 4096;
const LF = 0x0a;
const CR = 0x0d;

/** The end of the first MOST_LINES lines that are not empty, if there are more. */
function endOfMostLines(bytes: Buffer): number | undefined {
  if (bytes.length <= FEW_BYTES) return undefined;
  const lineStart = /[\r\n][^\r\n]/g;
  const text = bytes.toString('latin1');
  for (let line = 0; line < MOST_LINES; line++) if (!lineStart.test(text)) return undefined;
  return lineStart.lastIndex - 1;
}

function afterLastLineEnd(bytes: Buffer, limit: number): number {
  let end = Math.min(limit, bytes.length);
  while (end > 0 && bytes[end - 1] !== LF && bytes[end - 1] !== CR) end--;
  return end;
}

/** Collects bytes until there are enough, in at least two lines. */
export class HeadBytes {
  private readonly wanted: number;
  private readonly isPlain: boolean;
  private readonly seeksDocument: boolean;
  private readonly pieces: Uint8Array[] = [];
  length = 0;
  private lineEnds = 0;
  /** The length of the first two lines, or of as much as there is of them. */
  private startBytes = 0;

  constructor(wanted: number, isPlain: boolean, seeksDocument: boolean) {
    this.seeksDocument = seeksDocument;
    this.wanted = wanted;
    this.isPlain = isPlain;
  }

  get isEnough(): boolean {
    return this.length >= (this.lineEnds >= 2 ? this.wanted : 2 * MAX_LINE_BYTES) || this.isLongDocument;
  }

  get isUsable(): boolean {
    return this.lineEnds > 0;
  }

  add(piece: Uint8Array): void {
    let start = 0;
    if (this.length === 0) while (piece[start] === 0) start++;
    if (start < piece.length) this.pieces.push(start > 0 ? piece.subarray(start) : piece);
    this.length += piece.length - start;
    for (let at = start; at < piece.length && this.lineEnds < 2; at++, this.startBytes++)
      if (piece[at] === LF || piece[at] === CR) this.lineEnds++;
  }

  /** That of a document is not yet its head, and only tells that it is one. */
  head(isAtEnd: boolean): Head {
    const head = this.firstLines(isAtEnd);
    const isDocument = this.isLongDocument || (this.isJson && showsDocument(head.bytes, head.isWhole));
    return isDocument ? { ...head, isDocument } : head;
  }

  private get isJson(): boolean {
    return this.seeksDocument && opensAsJson(this.pieces, this.length);
  }

  private get isLongDocument(): boolean {
    return this.startBytes >= LONG_START_BYTES && this.isJson;
  }

  private firstLines(isAtEnd: boolean): Head {
    const pieces = isAtEnd && this.length > 0 ? [...this.pieces, Buffer.of(LF)] : this.pieces;
    // A stream's pieces may be large, and a pipe's are freed by its scan.
    const all = this.isPlain && pieces.length === 1 && pieces[0] instanceof Buffer ? pieces[0] : Buffer.concat(pieces);
    const isWhole = isAtEnd && this.length <= this.wanted;
    const lines = isWhole ? all : this.wantedLines(all);
    const end = endOfMostLines(lines);
    const { isPlain } = this;
    return end === undefined
      ? { bytes: lines, isWhole, isPlain }
      : { bytes: lines.subarray(0, end), isWhole: false, isPlain };
  }

  private wantedLines(all: Buffer): Buffer {
    // How the bytes arrived must not change what is detected.
    const usualEnd = afterLastLineEnd(all, this.wanted);
    const end = usualEnd > this.wanted / 2 ? usualEnd : afterLastLineEnd(all, all.length);
    return end > 0 ? all.subarray(0, end) : Buffer.concat([all.subarray(0, this.wanted), Buffer.of(LF)]);
  }
}
