// The kernel: all work on bytes, in AssemblyScript, compiled to WebAssembly with SIMD. It knows no SQL.
//
//   base/      cells, memory, and the searches and readers that the rest is made of
//   regex/     the search for a regular expression
//   time/      calendars, zones, and times as logs spell them
//   scan/      a chunk of lines to columns of fields
//   columns/   operations on whole columns
//   records/   keys, hash tables, sorting, runs and their merge
//   write/     columns to output bytes
//
// What must outlive a call is in a struct whose handle the host holds: a Store, a Merge, a RunWriter, a Scanner, an
// Output. Globals are for caches, for a second result, and for what all of them share: scratch space and the clock.
//
// A function with `// @inline` above it is inlined by the build; the decorator itself is not TypeScript.

export { setBatchRows } from './base/batch-size';
export {
  allocate,
  clearScratch,
  markScratch,
  newColumn,
  reallocate,
  release,
  rewindScratch,
  scratch,
  scratchBytes,
} from './base/memory';
export { findPlaces, readAddresses } from './columns/address-ranges';
export { calculate, floatsAmong, integersAmong, interpolate, joinNumberParts } from './columns/arithmetic';
export { selectProxied, withoutUpstreams } from './columns/clients';
export { addToSums } from './columns/column-sums';
export { asShortIntegers, convert } from './columns/convert';
export { cutText } from './columns/cut-text';
export { fingerprints } from './columns/fingerprint';
export { applyFunction, concatenate } from './columns/functions';
export { levelOfText, levelsOfMessages, levelsOfValues } from './columns/levels';
export { like } from './columns/like';
export { compare, fillDown, joinTerm, negate, testNull } from './columns/logic';
export { blankAsNull, compareByValue } from './columns/loose-values';
export { maskValues } from './columns/mask';
export { md5Texts } from './columns/md5';
export { packNumerals } from './columns/numerals';
export { applyRegex } from './columns/regex';
export {
  copyColumn,
  gather,
  narrowSelection,
  newSelection,
  numberRows,
  repeatCell,
  scatter,
  selectRows,
} from './columns/select';
export { earliestBucket, fillRecordTimes, floorTimes, runningMaxima, wrappingTimes } from './columns/times';
export { aggregateRows, distinctPrefixes } from './records/aggregates';
export {
  cellsOfRecords,
  codesOf,
  createLookupTable,
  destroyLookupTable,
  lookUpCodes,
  lookupTableBytes,
  recordsOfCells,
  selectUnknown,
  setByCodes,
} from './records/dictionary';
export { findRecords, rowsWithNewRecords, setAppending } from './records/hash-table';
export { disableKeyCache } from './records/key-cache';
export { decodeKeys } from './records/keys';
export { addHolistic, addRun, createMerge, destroyMerge, mergeBatch, mergedColumn, stopMergeAt } from './records/merge';
export {
  addRows,
  clearStore,
  createLayout,
  createStore,
  destroyStore,
  keepFirst,
  recordBytes,
  recordCount,
  runBytes,
  setFootprint,
  sortStore,
} from './records/store';
export { floatsOfSums, numbersOfSums } from './records/sums';
export { keepPartitions, partitionMaxima } from './records/top-k';
export {
  createRunWriter,
  destroyRunWriter,
  firstKey,
  firstKeyBytes,
  runBlock,
  writeRunBlock,
} from './records/write-run';
export { configureEvents, firstEvent } from './scan/events/events';
export { leadingTimes } from './scan/events/fields';
export { configureDelimited, pickCell, setHeaderLine } from './scan/formats/delimited';
export {
  addHeaderName,
  headerPosition,
  headerSeparator,
  headerWidth,
  readHeader,
} from './scan/formats/header-names';
export { addPattern, addPatternStep } from './scan/formats/pattern';
export { configureRegex } from './scan/formats/regex';
export { configureTelecom } from './scan/formats/telecom';
export { keyWasSeen, otherKeyEnd, otherKeyStart, wantKey, watchOtherKeys } from './scan/formats/wanted-keys';
export { innerField } from './scan/inner-field';
export { scanBatch } from './scan/lines';
export { createScanner, destroyScanner, keepOtherLines, scannedField, skippedLines, wantField } from './scan/scanner';
export { afterLastLineEnd, firstLineEnd } from './scan/state';
export { scanTally } from './scan/tally';
export { setLatestTime } from './scan/years';
export { forgetTimes, hadOffset } from './time/read-time';
export { timeOfValue } from './time/time-of-text';
export { forgetClock, timeSightings } from './time/zones';
export { packColumn, textBytes, unpackColumn } from './write/columns';
export { rangeOfColumn, writeBooleans, writeDictionaryPlaces, writeLevels, writePlainValues } from './write/parquet';
export { printColumn } from './write/print';
export {
  checkParts,
  clearOutput,
  createOutput,
  groupByPart,
  hadoopParts,
  outputLength,
  outputStart,
  writeRows,
} from './write/rows';
export { compressSnappy } from './write/snappy';
