import { BATCH_ROWS } from '../codes';

/** About how many rows a scan or a merge puts in a batch. The host lowers it where each row takes much memory. */
export let batchRows: usize = BATCH_ROWS;

export function setBatchRows(rows: usize): void {
  batchRows = rows;
}
