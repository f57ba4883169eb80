/** A run's wall clock, as far as the log has shown it. A zone is an IANA name, or a fixed offset as `+08:00`. */
export interface ClockState {
  readonly zone: string;
  /** The records that have set and moved it: none before the first. Absent where it cannot move. */
  readonly sightings?: readonly (readonly [utcSeconds: number, offset: number])[] | undefined;
}

/** A log's templates, by the pattern of words that leads to each. */
export type Templates = ReadonlyMap<string, string>;

/** What is settled before a run starts, so that every task reads and computes alike. */
export interface Settings {
  readonly clock: ClockState;
  /** The zone of the records whose time has no offset. */
  readonly localZone: string;
  /** When the run began, in microseconds since 1970. */
  readonly now: number;
  /** The path of an .mmdb or .xdb file to use in place of the built-in IP database. */
  readonly geo?: string;
  /** The language of place names, English by default. */
  readonly lang?: 'en' | 'zh';
  /** Set for a run that uses them. */
  readonly templates?: Templates | undefined;
}
