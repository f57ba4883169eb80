// What `map` is called with. A record is one object whose getters read the row at hand, so a field that the job does
// not touch is never computed.

import { isAscii } from 'node:buffer';
import type { Batch, Node } from '../exec/batch.ts';
import { cellReader } from '../kernel/cells.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { isText, type Value } from '../plan/values.ts';
import type { LateKeys } from './late-keys.ts';
import { decodeText } from './writables/lossless-text.ts';
import { Misfit } from './writables/writables.ts';

/** Small enough for V8 to keep among its short-lived objects. */
const WINDOW_BYTES = 32 << 10;

function hasWideByte(words: Int32Array, start: number, end: number): boolean {
  let bits = (words[start >>> 2] as number) & (-1 << (start << 3));
  for (let index = (start >>> 2) + 1; index << 2 < end; index++) {
    if ((bits & 0x80808080) !== 0) return true;
    bits = words[index] as number;
  }
  return (bits & (0x80808080 >>> (-end << 3))) !== 0;
}

/** Decodes a stretch of memory in one call, and cuts the ASCII texts of a column from that. */
class TextWindow {
  private text = '';
  private start = 0;
  private end = 0;
  private isAscii = false;

  close(): void {
    this.start = this.end = 0;
  }

  read(kernel: Kernel, start: number, end: number): string {
    const { bytes } = kernel;
    // The texts of a column nearly always lie in the order of their rows. One that lies apart is decoded alone.
    const follows = this.end === 0 || (start >= this.start && start < this.end + WINDOW_BYTES / 8);
    if (!follows || end - start > WINDOW_BYTES / 2) return decodeText(bytes, start, end);
    if (end > this.end) this.moveTo(bytes, start);
    if (!this.isAscii && hasWideByte(kernel.words, start, end)) return decodeText(bytes, start, end);
    return this.text.slice(start - this.start, end - this.start);
  }

  private moveTo(bytes: Buffer, start: number): void {
    this.start = start;
    this.end = Math.min(start + WINDOW_BYTES, bytes.length);
    this.text = bytes.toString('latin1', start, this.end);
    this.isAscii = isAscii(bytes.subarray(start, this.end));
  }
}

class Field {
  private readonly name: string;
  private readonly cursor: InputRecord;
  private readonly window = new TextWindow();
  private node: Node | undefined;
  private holdsText = false;
  private holdsInteger = false;
  /** The column as an index of words, or 0 until the job asks for it. */
  private first = 0;
  gaveTime = false;
  private readCell: (row: number) => Value = () => null;

  constructor(name: string, cursor: InputRecord) {
    this.name = name;
    this.cursor = cursor;
  }

  open(node: Node): void {
    this.node = node;
    this.holdsText = isText(node.type);
    this.holdsInteger = node.type === 'integer';
    this.first = 0;
    this.window.close();
  }

  read(): unknown {
    const { kernel, row } = this.cursor;
    if (this.first === 0) this.compute();
    const { words } = kernel;
    const low = words[this.first + row * 2] as number;
    const high = words[this.first + row * 2 + 1] as number;
    // A span's second word is its length, and NULL's is negative.
    if (this.holdsText) return high < 0 ? null : this.window.read(kernel, low, low + high);
    return this.holdsInteger && high === low >> 31 ? low : this.readOther(row);
  }

  private compute(): void {
    const batch = this.cursor.batch as Batch;
    const node = this.node as Node;
    this.cursor.guarded(() => {
      this.gaveTime = node.type === 'time';
      this.first = batch.column(node) >>> 2;
      this.readCell = cellReader(batch.kernel, node.type, batch.column(node), batch.rows);
    });
  }

  private readOther(row: number): unknown {
    const value = this.readCell(row);
    if (typeof value === 'bigint')
      throw new Misfit(`${this.name} is ${value}, too large for a number. Take it from the record's line as a bigint.`);
    return this.node?.type === 'time' && value !== null ? new Date(Math.floor(Number(value) / 1000)) : value;
  }
}

/** The end of a record's prototype chain, so that no name is `undefined` only because the scan did not know of it. */
function answeringOtherNames(read: (name: string) => unknown): object {
  return new Proxy(
    {},
    {
      get: (plain, name) =>
        typeof name === 'symbol' || name in plain || name === 'toJSON' ? Reflect.get(plain, name) : read(name),
    },
  );
}

export class InputRecord {
  readonly kernel: Kernel;
  readonly guarded: (step: () => void) => void;
  batch: Batch | undefined;
  row = 0;
  private readonly fields: readonly Field[];
  private readonly record: object | undefined;
  private readonly names: readonly string[];
  private readonly lateKeys: LateKeys | undefined;
  private columns: readonly Node[] = [];

  /** With no names, the input is the text of the one column. */
  constructor(
    kernel: Kernel,
    names: readonly string[] | undefined,
    guarded: (step: () => void) => void,
    lateKeys: LateKeys | undefined,
  ) {
    this.kernel = kernel;
    this.guarded = guarded;
    this.lateKeys = lateKeys;
    this.names = names ?? ['line'];
    this.fields = this.names.map((name) => new Field(name, this));
    this.record = names && Object.create(answeringOtherNames((name) => this.readOtherName(name)));
    for (const [index, name] of (names ?? []).entries()) {
      const field = this.fields[index] as Field;
      Object.defineProperty(this.record, name, { get: () => field.read(), enumerable: true });
    }
  }

  open(batch: Batch, columns: readonly Node[]): void {
    this.batch = batch;
    this.columns = columns;
    this.lateKeys?.nextBatch();
    for (const [index, field] of this.fields.entries()) field.open(columns[index] as Node);
  }

  get gaveTime(): boolean {
    return this.fields.some((field) => field.gaveTime);
  }

  at(row: number): unknown {
    this.row = row;
    return this.record ?? (this.fields[0] as Field).read();
  }

  private readOtherName(name: string): unknown {
    const { lateKeys, names } = this;
    if (!lateKeys)
      throw new Misfit(`the record has no '${name}'. Add it to the job's fields, or use: ${names.join(', ')}.`);
    const line = names.indexOf('line');
    const get = () => lateKeys.read(name, this.row, this.batch as Batch, this.columns[line] as Node);
    // A getter is many times quicker than the proxy.
    Object.defineProperty(this.record, name, { get });
    return get();
  }
}
