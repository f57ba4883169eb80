// Writes the TypeScript declarations of a module's exports. The compiler's own make a `number` of every address. Here
// each class and each alias that a signature names is a branded handle, so the host cannot pass one for another.

import type { FunctionPrototype, NamedTypeNode, Program, TypeNode } from 'assemblyscript';

const PRIMITIVES: Readonly<Record<string, string>> = {
  void: 'void',
  bool: 'boolean',
  i32: 'number',
  u32: 'number',
  usize: 'number',
  f64: 'number',
  i64: 'bigint',
  u64: 'bigint',
};

const PREAMBLE = [
  'declare const kind: unique symbol;',
  'export type Handle<Kind> = number & { readonly [kind]: Kind };',
  'export declare const memory: WebAssembly.Memory;',
];

/** A transform for the compiler, which leaves the declarations in `text`. */
export class Declarations {
  text = '';
  private readonly entry: string;

  constructor(entry: string) {
    this.entry = entry;
  }

  afterInitialize(program: Program): void {
    const handles = new Set<string>();
    const hostType = (node: TypeNode) => {
      const name = (node as NamedTypeNode).name.identifier.text;
      if (!PRIMITIVES[name]) handles.add(`export type ${name}Handle = Handle<'${name}'>;`);
      return PRIMITIVES[name] ?? `${name}Handle`;
    };
    const functions = Array.from(program.filesByName.get(this.entry)?.exports ?? [], ([name, element]) => {
      const { parameters, returnType } = (element as FunctionPrototype).functionTypeNode;
      const list = parameters.map(({ name, type }) => `${name.text}: ${hostType(type)}`);
      return `export declare function ${name}(${list.join(', ')}): ${hostType(returnType)};`;
    });
    this.text = [...PREAMBLE, ...handles, ...functions, 'export {};', ''].join('\n');
  }
}
