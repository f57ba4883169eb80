// Lines that a user's regular expression matches. Each group that its program keeps is a field.

import { span } from '../../base/cells';
import { FIRST_FIELD, NO_MATCH, RECORD } from '../../codes';
import { loadProgram, Program } from '../../regex/program';
import { groupFound, search } from '../../regex/search';
import { Scanner, scanner } from '../scanner';
import { refuse, setField } from '../state';

export function configureRegex(target: Scanner, source: usize, sourceEnd: usize): void {
  loadProgram(span(source, sourceEnd), target.program);
}

export function scanRegex(start: usize, end: usize, row: usize): i32 {
  const program = changetype<Program>(scanner.program.start);
  if (!search(program, start, start, end)) return refuse(NO_MATCH, start);
  for (let group: usize = 0; group * 2 < program.slotCount; group++)
    setField(row, FIRST_FIELD + <i32>group, groupFound(group));
  return RECORD;
}
