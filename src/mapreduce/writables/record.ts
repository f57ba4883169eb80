import { isWritable, Misfit, shown, type TypeOf, type Writable, type WritableComparable } from './writables.ts';

type Fields = Readonly<Record<string, Writable<unknown>>>;
type ValuesOf<Of extends Fields> = { -readonly [Name in keyof Of]: TypeOf<Of[Name]> };

/** A record can be a key if all of its fields can. */
export type RecordType<Of extends Fields> = { readonly fields: Of } & (Of[keyof Of] extends { parts: unknown }
  ? WritableComparable<ValuesOf<Of>>
  : Writable<ValuesOf<Of>>);

function checkRecord(value: unknown): void {
  if (typeof value !== 'object' || value === null) throw new Misfit(`${shown(value)} is not a record`);
}

function inField(name: string, error: unknown): unknown {
  if (error instanceof Misfit) error.message = `field ${name}: ${error.message}`;
  return error;
}

/**
 * A loop over the fields would look up each name and type anew for every value, which takes longer than all the rest
 * of a typical job. Written out once for each record type, the methods are plain code that V8 inlines.
 */
function unrolled(fields: Fields): Pick<Writable<unknown>, 'write' | 'read' | 'print' | 'cells'> {
  const names = Object.keys(fields).map((name) => JSON.stringify(name));
  const forEachField = (call: (field: string) => string) => `{
    checkRecord(value);
    let name;
    try {
      ${names.map((name, index) => `name = ${name}; type${index}.${call(`value[${name}]`)};`).join('\n')}
    } catch (error) {
      throw inField(name, error);
    }
  }`;
  const methods = `return {
    write(out, value) ${forEachField((field) => `write(out, ${field})`)},
    print(out, value) ${forEachField((field) => `print(out, ${field})`)},
    cells(value, row) ${forEachField((field) => `cells(${field}, row)`)},
    read: (from) => ({ ${names.map((name, index) => `${name}: type${index}.read(from)`)} }),
  }`;
  const make = new Function('checkRecord', 'inField', ...names.map((_name, index) => `type${index}`), methods);
  return make(checkRecord, inField, ...Object.values(fields));
}

/**
 * A custom Writable: named fields that are written, printed and compared in the order given.
 *
 * @example
 * const flow = record({ up: long, down: long });
 */
export function record<Of extends Fields>(fields: Of): RecordType<Of> {
  const entries = Object.entries(fields);
  for (const [name, type] of entries) {
    if (!isWritable(type)) throw new Misfit(`field ${name}: ${shown(type)} is not a type, such as text or long`);
    // JavaScript lists such names first, or takes them for something else.
    if (/^(\d+|__proto__)$/.test(name)) throw new Misfit(`a field cannot be called ${name}`);
  }
  const parts = entries.map(([, type]) => (type as Partial<WritableComparable<unknown>>).parts);
  const nameOf = (field: string, outer: string) => (outer === 'key' || outer === 'value' ? field : `${outer}.${field}`);
  return {
    ...unrolled(fields),
    fields,
    parts: parts.includes(undefined) ? undefined : parts.flat(),
    columns: (outer: string) => entries.flatMap(([name, type]) => type.columns(nameOf(name, outer))),
  } as unknown as RecordType<Of>;
}
