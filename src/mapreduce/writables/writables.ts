// The types of a job's keys and values. Each checks a value, and serializes and prints it as its Writable does.

import { inspect } from 'node:util';
import type { Column, Value, ValueType } from '../../plan/values.ts';
import { ByteReader, ByteWriter } from './bytes.ts';

export interface Writable<Type> {
  /** Throws if the value is not of the type, as `print` and `cells` do. */
  write(out: ByteWriter, value: Type): void;
  read(from: ByteReader): Type;
  /** Writes each field as text, with a tab after it. */
  print(out: ByteWriter, value: Type): void;
  /** The fields as the columns of a table, and a value as their cells. */
  columns(name: string): Column[];
  cells(value: Type, row: Value[]): void;
}

export type KeyPart = 'text' | 'int' | 'long' | 'double';

/** A type that can be a key: it sorts by its parts in turn. */
export interface WritableComparable<Type> extends Writable<Type> {
  readonly parts: readonly KeyPart[];
}

export type TypeOf<Of> = Of extends Writable<infer Type> ? Type : never;

const TAB = 0x09;

export function shown(value: unknown): string {
  return inspect(value, { breakLength: Number.POSITIVE_INFINITY, depth: 1, maxArrayLength: 8, maxStringLength: 60 });
}

/** A value that its type cannot hold. */
export class Misfit extends TypeError {}

function refuse(value: unknown, wanted: string): never {
  throw new Misfit(`${shown(value)} is not ${wanted}`);
}

function checkText(value: string): string {
  return typeof value === 'string' ? value : refuse(value, 'text');
}

function checkInt(value: number): number {
  return typeof value === 'number' && (value | 0) === value
    ? value
    : refuse(value, 'an int, a whole number of 32 bits');
}

function checkLong(value: number): number {
  if (Number.isSafeInteger(value)) return value;
  const needsMore = Number.isInteger(value) || typeof value === 'bigint';
  return refuse(value, `a long, a whole number below 2^53${needsMore ? '; bigLong holds 64 bits' : ''}`);
}

function checkBigLong(value: bigint): bigint {
  const fits = typeof value === 'bigint' && BigInt.asIntN(64, value) === value;
  return fits ? value : refuse(value, 'a bigLong, a bigint of 64 bits');
}

function checkDouble(value: number): number {
  return typeof value === 'number' ? value : refuse(value, 'a double');
}

/** As Java's `Double.toString`: `1.0`, `0.001`, `1.0E7`. */
function javaDouble(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (Object.is(value, -0)) return '-0.0';
  const isPlain = value === 0 || (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7);
  const [digits = '', exponent] = (isPlain ? String(value) : value.toExponential()).split('e');
  return `${digits}${digits.includes('.') ? '' : '.0'}${exponent ? `E${Number(exponent)}` : ''}`;
}

function oneColumn<Type extends Value>(part: KeyPart, type: ValueType, check: (value: Type) => Type) {
  return {
    parts: [part],
    columns: (name: string) => [{ name, type }],
    cells: (value: Type, row: Value[]) => void row.push(check(value)),
  };
}

/** Hadoop's Text. It sorts by its UTF-8 bytes. */
export const text: WritableComparable<string> = {
  ...oneColumn('text', 'text', checkText),
  write: (out, value) => out.text(checkText(value)),
  read: (from) => from.text(),
  print(out, value) {
    out.characters(checkText(value));
    out.byte(TAB);
  },
};

/** Hadoop's IntWritable. */
export const int: WritableComparable<number> = {
  ...oneColumn('int', 'integer', checkInt),
  write: (out, value) => out.int(checkInt(value)),
  read: (from) => from.int(),
  print: (out, value) => long.print(out, checkInt(value)),
};

/** Hadoop's LongWritable, as a `number`. From 2^53 on, where a number is no longer exact, it fails the job. */
export const long: WritableComparable<number> = {
  ...oneColumn('long', 'integer', checkLong),
  write: (out, value) => out.long(checkLong(value)),
  read: (from) => from.long(),
  print(out, value) {
    out.digits(checkLong(value));
    out.byte(TAB);
  },
};

/** Hadoop's LongWritable, as a `bigint`. */
export const bigLong: WritableComparable<bigint> = {
  ...oneColumn('long', 'integer', checkBigLong),
  write: (out, value) => out.bigLong(checkBigLong(value)),
  read: (from) => from.bigLong(),
  print: (out, value) => text.print(out, String(checkBigLong(value))),
};

/** Hadoop's DoubleWritable. */
export const double: WritableComparable<number> = {
  ...oneColumn('double', 'float', checkDouble),
  write: (out, value) => out.double(checkDouble(value)),
  read: (from) => from.double(),
  print: (out, value) => text.print(out, javaDouble(checkDouble(value))),
};

function checkNone(_out: unknown, value: null): void {
  if (value !== null && value !== undefined) refuse(value, 'null, the one value of none');
}

/** Hadoop's NullWritable. Its value is `null`, and the output leaves it out together with its tab. */
export const none: WritableComparable<null> = {
  parts: [],
  write: checkNone,
  read: () => null,
  print: checkNone,
  columns: () => [],
  cells: (value, row) => checkNone(row, value),
};

export function isWritable(type: unknown): type is Writable<unknown> {
  return typeof (type as Writable<unknown> | undefined)?.columns === 'function';
}

function checkArray<Item>(value: Item[]): Item[] {
  return Array.isArray(value) ? value : refuse(value, 'an array');
}

/** Hadoop's ArrayWritable. It prints with tabs between its items, and is one column of JSON text in a table. */
export function array<Item>(item: Writable<Item>): Writable<Item[]> {
  if (!isWritable(item)) refuse(item, 'a type, as in array(long)');
  const digitsOfBigint = (_name: string, part: unknown) => (typeof part === 'bigint' ? String(part) : part);
  const type: Writable<Item[]> = {
    write(out, value) {
      out.int(checkArray(value).length);
      for (const element of value) item.write(out, element);
    },
    read(from) {
      const items: Item[] = [];
      for (let left = from.int(); left > 0; left--) items.push(item.read(from));
      return items;
    },
    print(out, value) {
      for (const element of checkArray(value)) item.print(out, element);
      if (value.length === 0) out.byte(TAB);
    },
    columns: (name) => [{ name, type: 'text' }],
    cells: (value, row) => void row.push(JSON.stringify(deserialize(type, serialize(type, value)), digitsOfBigint)),
  };
  return type;
}

/** The bytes that Hadoop's `Writable.write` gives for the value. */
export function serialize<Type>(type: Writable<Type>, value: Type): Uint8Array {
  const out = new ByteWriter();
  type.write(out, value);
  return out.bytes.subarray(0, out.length);
}

export function deserialize<Type>(type: Writable<Type>, bytes: Uint8Array): Type {
  const from = new ByteReader().moveTo(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), 0);
  const value = type.read(from);
  if (from.at !== bytes.length) throw new RangeError(`the value has ${from.at} bytes, not ${bytes.length}`);
  return value;
}
