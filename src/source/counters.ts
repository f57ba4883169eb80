/** How far a run has read. `totalBytes` is absent where an input is a pipe. */
export interface Progress {
  readonly bytes: number;
  readonly totalBytes?: number;
}

/** `input_lines = records + blank_lines + header_lines + skipped_lines`, on every run. */
export interface Counters {
  input_bytes: number;
  input_lines: number;
  records: number;
  blank_lines: number;
  header_lines: number;
  skipped_lines: number;
  /** The lines that were joined on to an earlier one, which `input_lines` leaves out. */
  continued_lines: number;
  output_rows: number;
}
