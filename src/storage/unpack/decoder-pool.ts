/** Instances of a decoder's WebAssembly module, one for each open stream. */
export class DecoderPool<Exports extends object> {
  private readonly bytes: Uint8Array<ArrayBuffer>;
  private compiled: WebAssembly.Module | undefined;
  /** An instance's memory is only freed by the collector, so the next file uses it again if it is still there. */
  private readonly idle: WeakRef<Exports>[] = [];

  constructor(bytes: Uint8Array<ArrayBuffer>) {
    this.bytes = bytes;
  }

  lease(): { readonly wasm: Exports } & Disposable {
    this.compiled ??= new WebAssembly.Module(this.bytes);
    const wasm = this.idle.pop()?.deref() ?? (new WebAssembly.Instance(this.compiled).exports as Exports);
    return { wasm, [Symbol.dispose]: () => void this.idle.push(new WeakRef(wasm)) };
  }
}
