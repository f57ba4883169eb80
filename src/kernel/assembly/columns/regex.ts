// The regular expression functions. Each row may have a program of its own, but mostly all share one.

import { BACKSLASH, byteAt, ZERO } from '../base/ascii';
import { Column, ColumnList, cellAt, columnAt, endOf, lengthOf, NULL, setCell, span, startOf } from '../base/cells';
import { ByteList, copyBytes, newColumn } from '../base/memory';
import { find } from '../base/search';
import { newText } from '../base/text';
import {
  FAULT_LONG_TEXT,
  FAULT_SLOW_REPLACE,
  MAX_LINE_BYTES,
  REGEX_EXTRACT,
  REGEX_MATCHES,
  REGEX_REPLACE_ALL,
  REPLACE_SECONDS,
} from '../codes';
import { fail, seconds } from '../host';
import { GOLDEN_RATIO } from '../records/hashing';
import { characterEnd, loadProgram, Program } from '../regex/program';
import { groupFound, search } from '../regex/search';

/** Shorter texts cannot take long. */
const TIMED_BYTES: usize = 1024;

const built = new ByteList();

// Patterns from a column take turns, so a call keeps the programs that it has loaded, by a hash of their cells.
const KEPT_PROGRAMS = 256;
const SOURCES = memory.data(KEPT_PROGRAMS * 8, 8);
const SPACES = memory.data(KEPT_PROGRAMS * offsetof<ByteList>(), 4);

function programOf(source: i64): Program {
  const slot = <usize>((<u64>source * GOLDEN_RATIO) >>> 32) % KEPT_PROGRAMS;
  const space = changetype<ByteList>(SPACES + slot * offsetof<ByteList>());
  if (cellAt(SOURCES, slot) === source) return changetype<Program>(space.start);
  setCell(SOURCES, slot, source);
  return loadProgram(source, space);
}

/** Takes a list of texts, programs and, to replace, what to put in. A NULL in any gives NULL. */
export function applyRegex(code: i32, columns: ColumnList, columnCount: usize, rows: usize): Column {
  const result = newColumn(rows);
  memory.fill(SOURCES, 0, KEPT_PROGRAMS * 8);
  let loaded = NULL;
  let program = changetype<Program>(0);
  for (let row: usize = 0; row < rows; row++) {
    const text = cellAt(columnAt(columns, 0).cells, row);
    const source = cellAt(columnAt(columns, 1).cells, row);
    const last = cellAt(columnAt(columns, columnCount - 1).cells, row);
    let cell = NULL;
    if (text !== NULL && source !== NULL && last !== NULL) {
      if (source !== loaded) program = programOf(source);
      loaded = source;
      if (!search(program, startOf(text), startOf(text), endOf(text))) cell = withoutMatch(code, text);
      else if (code === REGEX_MATCHES) cell = 1;
      else if (code === REGEX_EXTRACT) cell = groupFound(0) === NULL ? withoutMatch(code, text) : groupFound(0);
      else cell = replaceMatches(program, text, last, code === REGEX_REPLACE_ALL, row);
    }
    setCell(result, row, cell);
  }
  return result;
}

// @inline
function withoutMatch(code: i32, text: i64): i64 {
  if (code === REGEX_MATCHES) return 0;
  return code === REGEX_EXTRACT ? span(startOf(text), startOf(text)) : text;
}

/** Starts from the match at hand. As in RE2, an empty match right after another match is passed over. */
function replaceMatches(program: Program, text: i64, replacement: i64, isAll: bool, row: usize): i64 {
  const end = endOf(text);
  // Each search is linear, but one for every match need not be: `a*b|a` reads to the end each time.
  const deadline = isAll && lengthOf(text) > TIMED_BYTES ? seconds() + REPLACE_SECONDS : Infinity;
  let copied = startOf(text);
  let isFirst = true;
  built.length = 0;
  while (true) {
    const match = groupFound(0);
    if (isFirst || endOf(match) !== copied) {
      append(span(copied, startOf(match)), row);
      appendReplacement(replacement, row);
      copied = endOf(match);
      isFirst = false;
    }
    if (!isAll || startOf(match) === end) break;
    if (deadline < Infinity && seconds() > deadline) fail(FAULT_SLOW_REPLACE, row);
    if (!search(program, startOf(text), lengthOf(match) > 0 ? endOf(match) : characterEnd(endOf(match), end), end))
      break;
  }
  append(span(copied, end), row);
  const result = newText(built.length, row);
  memory.copy(result, built.start, built.length);
  return span(result, result + built.length);
}

/** The host has checked that a backslash stands before another, or before the number of a group. */
function appendReplacement(replacement: i64, row: usize): void {
  const end = endOf(replacement);
  for (let at = startOf(replacement); at < end; ) {
    const mark = find(at, end, BACKSLASH);
    append(span(at, mark), row);
    if (mark < end)
      append(byteAt(mark + 1) === BACKSLASH ? span(mark, mark + 1) : groupFound(byteAt(mark + 1) - ZERO), row);
    at = mark + 2;
  }
}

function append(text: i64, row: usize): void {
  if (built.length + lengthOf(text) > <usize>MAX_LINE_BYTES) fail(FAULT_LONG_TEXT, row);
  if (lengthOf(text) > 0) copyBytes(built.append(lengthOf(text)), startOf(text), lengthOf(text));
}
