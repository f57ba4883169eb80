// Where a row's group follows from a dictionary-coded value, the group is found once for each code.

import type { RecordListHandle } from '../kernel/kernel.ts';
import type { Batch, Node } from './batch.ts';
import type { Dictionaries } from './expressions/dictionaries.ts';
import type { Dependent, Dictionary } from './expressions/dictionary.ts';

export class CodedGroups {
  private readonly dictionaries: Dictionaries;
  /** One for each pipeline, since each has keys of its own. */
  private readonly dependents = new Map<object, Dependent>();
  private readonly used = new Set<Dictionary>();
  private generation = 0;

  constructor(dictionaries: Dictionaries) {
    this.dictionaries = dictionaries;
  }

  /**
   * Gives each row's record, or nothing where no codes settle `basis`. `generation` must change whenever the table of
   * groups is emptied.
   */
  find(
    batch: Batch,
    basis: Node | undefined,
    pipeline: object,
    generation: number,
    findRecords: (batch: Batch) => RecordListHandle,
  ): RecordListHandle | undefined {
    const { dictionaries } = this;
    const dictionary = dictionaries.coding(batch, basis) ?? (basis && dictionaries.remembering.get(basis));
    if (!dictionary || batch.codes(dictionary) === undefined) return undefined;
    if (generation !== this.generation) this.forget();
    this.generation = generation;
    this.used.add(dictionary);
    const { call } = batch.kernel;
    const dependent = this.dependents.getOrInsertComputed(pipeline, () => ({
      type: 'integer',
      compute: (part) => call.cellsOfRecords(findRecords(part), part.rows),
    }));
    return call.recordsOfCells(dictionary.evaluate(dependent, batch), batch.rows);
  }

  forget(): void {
    for (const dictionary of this.used) for (const dependent of this.dependents.values()) dictionary.forget(dependent);
  }
}
