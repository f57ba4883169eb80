import { callOf, type Expression, operation } from '../../plan/expression.ts';
import type { ComputedOverload } from '../definition.ts';
import { expanded, type Family } from '../family.ts';

/** A run that calls this must learn its templates first. */
export const FIND_TEMPLATE = '$template';

export const masked = (text: Expression) => operation('maskValues', 'text', text);

const findTemplate: ComputedOverload = {
  parameters: ['text'],
  returns: 'text',
  prepare: async ({ templates = new Map() }) => (await import('./templates.ts')).templateFinder(templates),
};

export const templateFunctions: Family = {
  [FIND_TEMPLATE]: [findTemplate],
  template_of: [expanded(['text'], 'text', ([text]) => callOf(FIND_TEMPLATE, 'text', [masked(text)]))],
};
