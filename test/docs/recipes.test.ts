import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { replay } from '../cli/shell.ts';

const PAGE = readFileSync(new URL('../../docs/recipes.md', import.meta.url), 'utf8');
const RECIPES = PAGE.split(/^### /m).slice(1);

test.each(RECIPES.map((recipe) => [recipe.split('\n')[0], recipe]))('%s', (_, recipe) => {
  const sessions = [...recipe.matchAll(/^```console\n(.*?)^```/gms)].map(([, session]) => session);
  const { shown, ...outcome } = replay(sessions.join(''));
  expect(shown).not.toBe('');
  expect(outcome).toEqual({ printed: shown, stderr: '', status: 0 });
});
