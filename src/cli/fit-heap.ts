const TIGHT_MEMORY = 384 << 20;
const TIGHTEST_MEMORY = 128 << 20;

/**
 * V8 sizes its heap by the machine: it lets garbage grow to several times what is alive, and its nursery to 32 MB.
 * That is too much of a small `--memory`. The flags hold for the whole process, so the library leaves them to its host.
 */
export function fitHeapTo(memory: number): void {
  if (memory >= TIGHT_MEMORY) return;
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString('--heap-growing-percent=25');
  // Garbage piles up while V8 marks, above all on a busy machine, so it must start well before the limit.
  setFlagsFromString('--incremental-marking-hard-trigger=30');
  setFlagsFromString('--semi-space-growth-factor=1');
  // V8's last tier for JavaScript may take 10 MB while it compiles one function.
  if (memory < TIGHTEST_MEMORY) setFlagsFromString('--no-turbofan');
}
