// The form in which a job and its tasks' reports cross machines, whose versions of Node may differ.
//
// It is a JSON list of objects, each as `[KIND, ...members]`, and the first is an array that holds the value. A member
// that JSON can carry stands for itself. Any other is `[KIND, TEXT]`, or `[INDEX]` for an object of the list. So the
// parts that expressions share stay shared, and no depth overflows the stack. Rows and runs travel raw, beside this.

type Member = string | number | boolean | null | [index: number] | [kind: keyof typeof SCALARS, text: string];
type Entry = [kind: string, ...members: Member[]];

interface Kind<Value> {
  membersOf(value: Value): Iterable<unknown>;
  /** The members that are objects are not there yet. */
  create(members: unknown[]): Value;
  /** For a kind that can hold objects. */
  fill?(value: Value, members: unknown[]): void;
}

const SCALARS = { undefined: () => undefined, number: Number, bigint: BigInt };

const NUMBER_ARRAYS = [
  ...[Int8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array],
  ...[Float16Array, Float32Array, Float64Array, BigInt64Array, BigUint64Array],
];

function eachPair(members: unknown[], take: (key: unknown, value: unknown) => void): void {
  for (let at = 0; at < members.length; at += 2) take(members[at], members[at + 1]);
}

const kind = <Value>(definition: Kind<Value>) => definition as Kind<unknown>;

const KINDS: Readonly<Record<string, Kind<unknown>>> = {
  Object: kind<Record<string, unknown>>({
    membersOf: (object) => Object.entries(object).flat(),
    create: () => ({}),
    fill: (object, members) =>
      eachPair(members, (key, value) => {
        // Assigning to this name would set the prototype.
        if (key === '__proto__')
          Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
        else object[key as string] = value;
      }),
  }),
  Array: kind<unknown[]>({
    membersOf: (array) => array,
    create: () => [],
    fill(array, members) {
      for (const member of members) array.push(member);
    },
  }),
  Map: kind<Map<unknown, unknown>>({
    membersOf: (map) => [...map].flat(),
    create: () => new Map(),
    fill: (map, members) => eachPair(members, (key, value) => map.set(key, value)),
  }),
  Set: kind<Set<unknown>>({
    membersOf: (set) => set,
    create: () => new Set(),
    fill(set, members) {
      for (const member of members) set.add(member);
    },
  }),
  Date: kind<Date>({ membersOf: (date) => [date.getTime()], create: ([time]) => new Date(time as number) }),
  RegExp: kind<RegExp>({
    membersOf: ({ source, flags }) => [source, flags],
    create: ([source, flags]) => new RegExp(source as string, flags as string),
  }),
  Uint8Array: kind<Uint8Array>({
    membersOf: (bytes) => [bytes.toBase64()],
    create: ([text]) => Uint8Array.fromBase64(text as string),
  }),
  // As numbers, since machines may order their bytes differently.
  ...Object.fromEntries(
    NUMBER_ARRAYS.map((type) => [
      type.name,
      kind<Iterable<unknown>>({ membersOf: (array) => array, create: (members) => Reflect.construct(type, [members]) }),
    ]),
  ),
};

function kindNamed(name: string): Kind<unknown> {
  if (!Object.hasOwn(KINDS, name)) throw new TypeError(`a value of type ${name} cannot cross machines`);
  return KINDS[name] as Kind<unknown>;
}

/** The text is well-formed, since JSON escapes lone surrogates. A Buffer arrives as a Uint8Array. */
export function encode(value: unknown): Buffer {
  const indexes = new Map<unknown, number>([[[value], 0]]);
  const memberOf = (member: unknown): Member => {
    if (member === null || typeof member === 'string' || typeof member === 'boolean') return member;
    if (Object.is(member, -0)) return ['number', '-0'];
    if (Number.isFinite(member)) return member as number;
    if ((typeof member) in SCALARS) return [typeof member as keyof typeof SCALARS, String(member)];
    return [indexes.getOrInsert(member, indexes.size)];
  };
  const entries: Entry[] = [];
  // The loop also reaches the objects that it adds.
  for (const object of indexes.keys()) {
    const name = Object.prototype.toString.call(object).slice('[object '.length, -1);
    entries.push([name, ...Array.from(kindNamed(name).membersOf(object), memberOf)]);
  }
  return Buffer.from(JSON.stringify(entries));
}

export function decode<Value>(bytes: Buffer): Value {
  const entries: Entry[] = JSON.parse(bytes.toString());
  const objects: unknown[] = [];
  const valueFor = (member: Member): unknown => {
    if (!Array.isArray(member)) return member;
    return member.length === 1 ? objects[member[0]] : SCALARS[member[0]](member[1]);
  };
  for (const [name, ...members] of entries) objects.push(kindNamed(name).create(members.map(valueFor)));
  for (const [index, [name, ...members]] of entries.entries())
    kindNamed(name).fill?.(objects[index], members.map(valueFor));
  return (objects[0] as [Value])[0];
}
