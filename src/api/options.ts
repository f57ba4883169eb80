import type { ClusterOptions } from '../runners/cluster/options.ts';
import type { Progress } from '../source/counters.ts';

/** What to read, and how. */
export interface InputOptions {
  /** Files, folders, globs, `hdfs://` or `webhdfs://` URLs, or `-` for standard input. */
  readonly input: string | readonly string[];
  /** Globs of files to leave out. */
  readonly exclude?: readonly string[];
  /** The format's name. It is detected when none of `format`, `pattern` and `regex` is given. */
  readonly format?: string;
  /** An nginx `log_format` or Apache `LogFormat` text, or several for a log whose layout has changed. */
  readonly pattern?: string | readonly string[];
  /** A local configuration file of nginx or Apache, or several, whose log formats are the patterns. */
  readonly patternFile?: string | readonly string[];
  /** A regular expression whose named groups are the columns. */
  readonly regex?: string;
  /** Whether a CSV or TSV file has a header. It is guessed by default; giving it means that the input is a table. */
  readonly header?: boolean;
  /** The input's encoding. By default it is UTF-8, or UTF-16 where a byte order mark says so. */
  readonly encoding?: string;
  /**
   * `peer` makes `ip` the address that connected, and `forwarded` the first of `forwarded_for`. By default it is the
   * peer, or behind a private one the last public address that was forwarded.
   */
  readonly client?: 'peer' | 'forwarded';
  /** An IANA name, an offset or `local`. The default is the log's own clock, or the machine's if its times have no offset. */
  readonly tz?: string;
  /** The year of each file's first record, where times have none. */
  readonly year?: number;
  /** Told of what a user should know though the run goes on: skipped lines, files left out, a guessed year. */
  readonly onNotice?: (message: string) => void;
  readonly signal?: AbortSignal;
}

export interface QueryOptions extends InputOptions, ClusterOptions {
  /** A SQL condition on the records. */
  readonly where?: string;
  /** The first time to keep: a date, a time, `today`, `yesterday`, or a span back from now such as `24h`. */
  readonly since?: string;
  /** The first time to leave out, written as `since` is. */
  readonly until?: string;
  /** The least level to keep: `trace`, `debug`, `info`, `warn`, `error` or `fatal`, in any spelling. */
  readonly level?: string;
  /** How many lines may be skipped: a count, or a share of each file such as `'5%'`. The default is `'50%'`. */
  readonly maxSkipped?: number | `${number}%`;
  /** A file to write the skipped lines to. */
  readonly rejects?: string;
  /** Whether to read all input for exact counters, where a LIMIT would stop early or `since` pass over old files. */
  readonly counters?: boolean;
  /** The most threads to use. The default is one for each core. */
  readonly threads?: number;
  /** The most bytes that the process may use. The default is 1 GiB or half of what is available, whichever is less. */
  readonly memory?: number;
  /** An .mmdb or .xdb file to use in place of the built-in IP database. */
  readonly geo?: string;
  /** The language of place names. */
  readonly lang?: 'en' | 'zh';
  /** How many bytes to read at a time, and how many make one task. Results never depend on them. */
  readonly chunkBytes?: number;
  readonly splitBytes?: number;
  readonly onProgress?: (progress: Progress) => void;
}

/** What one query of a session may set for itself: all but what to read, and how. */
export type SessionQueryOptions = Omit<QueryOptions, keyof InputOptions | 'geo' | 'lang'> &
  Pick<InputOptions, 'onNotice' | 'signal'>;
