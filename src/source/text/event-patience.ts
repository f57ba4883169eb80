import type { InputFile } from '../../storage/input-file.ts';

/** A followed log's last event is taken to be whole after this much silence. Programs write one in far less time. */
const EVENT_PATIENCE_MS = 3000;

/** How much longer an event that ends here must wait. At the end of what was listed, the silence began before the run. */
export function patienceAt({ size, modified }: InputFile, position: number): number {
  const silentMs = position === size ? Math.max(Date.now() - modified, 0) : 0;
  return Math.max(EVENT_PATIENCE_MS - silentMs, 0);
}
