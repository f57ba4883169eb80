// What the samples say a user should know before trusting a query's answer.

import type { QueryOptions } from '../api/options.ts';
import { jsonDocumentRemedy } from '../formats/detect/detect.ts';
import { displayName } from '../storage/input-file.ts';
import type { Survey } from './open-source.ts';

const MOST_NAMED_FILES = 20;

export function adviceOn(
  { choice, copies, files }: Survey,
  options: QueryOptions & { requestsOnly?: boolean },
): string[] {
  const leftOut = [
    ...copies.map(({ file, of }) => `left out ${file.path}: its lines are all in ${of.path}, which is read.`),
    ...choice.leftOut.map(({ path, kind }) => `left out ${path}: it is ${kind}, and this run reads ${choice.name}.`),
  ];
  const advice = leftOut.slice(0, MOST_NAMED_FILES);
  if (leftOut.length > MOST_NAMED_FILES)
    advice.push(`left out ${leftOut.length - MOST_NAMED_FILES} more files; logfold inspect lists them.`);
  if (choice.name === 'lines' && options.format === undefined && options.requestsOnly) {
    advice.push('no log format fits the input, so every line counts. Give --pattern or --regex to read it as a log.');
  }
  const [first] = files;
  const remedy = choice.name === 'lines' && options.format === undefined && first && jsonDocumentRemedy(first.sample);
  if (remedy) advice.push(`${displayName(first.file)} is read as plain lines. ${remedy}`);
  const guessed = files.find(({ fit }) => fit.layout.isHeaderGuessed);
  if (guessed)
    advice.push(
      `the first row of ${displayName(guessed.file)} is taken for a header. Say so with --header, or --no-header.`,
    );
  return advice;
}
