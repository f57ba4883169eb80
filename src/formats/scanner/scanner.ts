// Sets up the kernel's scanner from a layout, and scans batches of lines with it.

import * as codes from '../../kernel/assembly/codes.ts';
import { type Address, type ColumnHandle, type Kernel, NONE, type ScannerHandle } from '../../kernel/kernel.ts';
import { dialectOf, forRows } from '../definitions/table-dialect.ts';
import { type Cell, type Dialect, type ScannerSetup, tableOf, yearlessTimeField } from './setup.ts';
import { directivesAfter, w3cDirective } from './w3c-directives.ts';

/** What differs between files of one layout. */
export interface FileSetup {
  readonly wrapper: number;
  readonly headerLines: number;
  /** The last second on the wall clock that a time with no year may be. */
  readonly years?: { readonly latest: number; readonly isGuessed: boolean } | undefined;
  /** What names the cells where the scan begins: a W3C log's directives, or a table's later header. */
  readonly directive?: string | undefined;
  /** Whether all cells or keys are read, wanted or not. */
  readonly fillsEveryCell?: boolean | undefined;
}

export interface SkippedLine {
  readonly start: Address;
  readonly end: Address;
  readonly reason: number;
  /** Bytes into the line. */
  readonly position: number;
  /** Lines into the batch. */
  readonly line: number;
}

export interface ScannedBatch {
  readonly records: number;
  /** As an editor counts them, so more than the rest adds up to where records span lines. */
  readonly lines: number;
  readonly blank: number;
  readonly headers: number;
  readonly skipped: number;
  readonly indented: number;
  readonly cursor: Address;
  /** Whether the record at the cursor goes on past the chunk. */
  readonly needsMore: boolean;
  /** Whether lines after the cursor were joined to a record, so that the scan must go on even past `stop`. */
  readonly mustGoOn: boolean;
}

const SCANNERS: Readonly<Record<ScannerSetup['kind'], number>> = {
  lines: codes.SCAN_LINES,
  everyLine: codes.SCAN_EVERY_LINE,
  events: codes.SCAN_EVENTS,
  access: codes.SCAN_ACCESS,
  telecom: codes.SCAN_TELECOM,
  syslog: codes.SCAN_SYSLOG,
  delimited: codes.SCAN_DELIMITED,
  w3c: codes.SCAN_DELIMITED,
  pattern: codes.SCAN_PATTERN,
  json: codes.SCAN_JSON,
  logfmt: codes.SCAN_LOGFMT,
  regex: codes.SCAN_REGEX,
};

type DelimitedSetup = Extract<ScannerSetup, { kind: 'delimited' }>;

function fieldCountOf(setup: ScannerSetup): number {
  if ('keys' in setup) return codes.FIRST_FIELD + setup.keys.length;
  if ('cells' in setup) return codes.FIRST_FIELD + setup.cells.length;
  if ('fieldCount' in setup) return setup.fieldCount;
  return setup.kind === 'regex' ? codes.FIRST_FIELD + setup.groupCount : codes.FIXED_FIELDS;
}

export class Scanner {
  readonly kernel: Kernel;
  /** The directives or later header that hold at the cursor. */
  directive: string | undefined;
  readonly setup: ScannerSetup;
  private readonly wanted: ReadonlySet<number>;
  private readonly keepsOtherLines: boolean;
  private readonly texts = new Map<string | Uint8Array, [Address, Address]>();
  private readonly seenKeys = new Set<string>();
  private handle: ScannerHandle = NONE;
  private fillsEveryCell = false;

  /** `wanted` lists the fields that will be read; the others may be left unfilled. */
  constructor(kernel: Kernel, setup: ScannerSetup, wanted: Iterable<number>, keepsOtherLines = false) {
    this.kernel = kernel;
    this.setup = setup;
    this.wanted = new Set(wanted);
    this.keepsOtherLines = keepsOtherLines;
  }

  /** Starts on a file or a split, and ends the scan before. With `watchesKeys`, the first key that is not wanted is kept. */
  begin({ wrapper, headerLines, years, directive, fillsEveryCell }: FileSetup, watchesKeys = false): void {
    this[Symbol.dispose]();
    this.fillsEveryCell = fillsEveryCell === true;
    const { kernel, setup } = this;
    const fieldCount = fieldCountOf(setup);
    this.handle = kernel.call.createScanner(SCANNERS[setup.kind], wrapper, headerLines, fieldCount);
    for (let field = codes.FIRST_FIELD; field < fieldCount; field++) {
      if (fillsEveryCell || this.wanted.has(field)) kernel.call.wantField(this.handle, field);
    }
    if (this.keepsOtherLines) kernel.call.keepOtherLines(this.handle);
    if (watchesKeys) kernel.call.watchOtherKeys(this.handle);
    if (setup.kind === 'regex') kernel.call.configureRegex(this.handle, ...this.kept(setup.program));
    if (setup.kind === 'events') kernel.call.configureEvents(this.handle, setup.eventStart, setup.dateOrder);
    if (yearlessTimeField(setup)) this.setLatestTime(years?.latest ?? Date.now() / 1000);
    if (setup.kind === 'telecom') kernel.call.configureTelecom(this.handle, setup.separator.charCodeAt(0));
    if (SCANNERS[setup.kind] === codes.SCAN_DELIMITED) {
      for (const name of tableOf(setup)?.names ?? []) kernel.call.addHeaderName(this.handle, ...this.kept(name));
      this.followDirective(directive);
    }
    for (const { prefix, steps } of setup.kind === 'pattern' ? setup.patterns : []) {
      kernel.call.addPattern(this.handle, ...this.kept(prefix));
      for (const { field, kind, literal } of steps)
        kernel.call.addPatternStep(this.handle, field, kind, ...this.kept(literal));
    }
    for (const [key, field] of this.wantedKeys()) kernel.call.wantKey(this.handle, ...this.kept(key), field);
  }

  /** The last second on the wall clock that a time with no year may be. */
  setLatestTime(latest: number): void {
    this.kernel.call.setLatestTime(this.handle, latest);
  }

  /** Scans a batch of the lines that start before `stop`, in a chunk of whole lines. */
  scan(start: Address, stop: Address, end: Address, isLastChunk: boolean): ScannedBatch {
    const { kernel } = this;
    kernel.beginBatch();
    const records = kernel.call.scanBatch(this.handle, start, stop, end, isLastChunk);
    const tally = kernel.call.scanTally();
    const stoppedBy = kernel.word(tally, codes.TALLY_STOPPED_BY);
    if (stoppedBy === codes.DIRECTIVE) {
      // The directive lies where the next record would.
      const line = this.field(codes.LINE_FIELD) + records * 8;
      const text = kernel.text(kernel.word(line, 0), kernel.word(line, 0) + kernel.word(line, 1));
      this.followDirective(this.setup.kind === 'w3c' ? directivesAfter(this.directive, text) : text);
    }
    return {
      records,
      lines: kernel.word(tally, codes.TALLY_LINES),
      blank: kernel.word(tally, codes.TALLY_BLANK),
      headers: kernel.word(tally, codes.TALLY_HEADERS),
      skipped: kernel.word(tally, codes.TALLY_SKIPPED),
      indented: kernel.word(tally, codes.TALLY_INDENTED),
      cursor: kernel.word(tally, codes.TALLY_CURSOR),
      needsMore: stoppedBy === codes.UNFINISHED,
      mustGoOn: kernel.word(tally, codes.TALLY_IN_STRETCH) !== 0,
    };
  }

  /** The first line that starts before `stop` and is sure to begin an event; else the line after those. */
  firstEvent(start: Address, stop: Address, end: Address): Address {
    return this.kernel.call.firstEvent(this.handle, start, stop, end);
  }

  /** A field's column for the last batch. */
  field(index: number): ColumnHandle {
    return this.kernel.call.scannedField(this.handle, index);
  }

  /** A field of each of these texts, as if they were lines. */
  innerField(index: number, texts: ColumnHandle, rows: number): ColumnHandle {
    return this.kernel.call.innerField(this.handle, index, texts, rows);
  }

  /** Lines into the last batch. */
  lineOf(row: number): number {
    return this.kernel.word(this.field(codes.LINE_NUMBER_FIELD), row * 2);
  }

  skippedLine(index: number): SkippedLine {
    const word = (part: number) =>
      this.kernel.word(this.kernel.call.skippedLines(this.handle), index * codes.SKIP_WORDS + part);
    return {
      start: word(codes.SKIP_START),
      end: word(codes.SKIP_END),
      reason: word(codes.SKIP_REASON),
      position: word(codes.SKIP_POSITION),
      line: word(codes.SKIP_LINE),
    };
  }

  /** The wanted keys that some line has had. */
  keysSeen(): string[] {
    const seen = this.wantedKeys().filter((_key, index) => this.kernel.call.keyWasSeen(this.handle, index));
    return [...this.seenKeys, ...seen.map(([key]) => key)];
  }

  otherKey(): string | undefined {
    return (
      this.kernel.text(this.kernel.call.otherKeyStart(this.handle), this.kernel.call.otherKeyEnd(this.handle)) ||
      undefined
    );
  }

  /** Frees all that it has in the kernel. It may begin again. */
  [Symbol.dispose](): void {
    if (this.handle !== NONE) this.kernel.call.destroyScanner(this.handle);
    this.handle = NONE;
    for (const [start] of this.texts.values()) this.kernel.call.release(start);
    this.texts.clear();
  }

  private wantedKeys(): [key: string, field: number][] {
    if (this.setup.kind !== 'json' && this.setup.kind !== 'logfmt') return [];
    const keys = this.setup.keys.map((key, position): [string, number] => [key, codes.FIRST_FIELD + position]);
    return keys.filter(([, field]) => this.fillsEveryCell || this.wanted.has(field));
  }

  /** With no line, the cells lie as the setup has them. */
  private followDirective(line: string | undefined): void {
    const { setup } = this;
    if (setup.kind === 'w3c') {
      this.directive = line ?? '#Fields:';
      const { dialect, names, cells } = w3cDirective(this.directive, setup.keys);
      for (const name of names) this.seenKeys.add(name);
      this.pickCells(dialect, cells);
    } else if (setup.kind === 'delimited') {
      this.directive = line;
      this.followHeader(setup, line ?? setup.table?.header);
    }
  }

  private followHeader({ dialect, cells, table }: DelimitedSetup, line: string | undefined): void {
    const { call } = this.kernel;
    const placed = (positionOf: (index: number) => number) =>
      cells.map((kind, index) => ({ position: positionOf(index), kind }));
    if (table && line !== undefined && line !== table.header && call.readHeader(this.handle, ...this.kept(line))) {
      const [named, width] = [table.names.length, call.headerWidth()];
      // Columns that the first header has no name for stay behind the others.
      const own = dialectOf(String.fromCharCode(call.headerSeparator()), line);
      this.pickCells(
        forRows(own, dialect.fewestCells, Math.min(width + cells.length - named, codes.MAX_CELLS)),
        placed((index) => (index < named ? call.headerPosition(this.handle, index) : width + index - named)),
      );
    } else {
      this.pickCells(
        dialect,
        placed((index) => index),
      );
    }
    if (line !== undefined) call.setHeaderLine(this.handle, ...this.kept(line));
  }

  /** A cell that must hold an integer or a time is read for every query, since it decides what is a record. */
  private pickCells(dialect: Dialect, cells: readonly Cell[]): void {
    const hasDirectives = this.setup.kind === 'w3c';
    const { separator, quoting, nulls, fewestCells, mostCells, isPadded = false } = dialect;
    this.kernel.call.configureDelimited(
      this.handle,
      separator.charCodeAt(0),
      quoting,
      nulls,
      fewestCells,
      mostCells,
      hasDirectives,
      isPadded,
    );
    for (const [index, { position, kind }] of cells.entries()) {
      const field = codes.FIRST_FIELD + index;
      if (kind !== codes.ANY_TEXT || this.fillsEveryCell || this.wanted.has(field))
        this.kernel.call.pickCell(this.handle, position, field, kind);
    }
  }

  private kept(text: string | Uint8Array): [Address, Address] {
    const span = this.texts.get(text) ?? this.kernel.keep(text);
    this.texts.set(text, span);
    return span;
  }
}
