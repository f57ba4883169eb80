// Parts of URLs as logs have them: often relative, and often not valid, so they are cut up and never normalized.

import { operation } from '../plan/expression.ts';
import { isAsset } from './asset.ts';
import { computed, expanded, type Family, inKernel } from './family.ts';
import { lowered } from './text.ts';

/** A segment that is a number, a UUID or a long hexadecimal id, before any file ending. A host is no segment. */
const ID_SEGMENT =
  /(?<!:\/)\/(?:\d+|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{16,})(?=(?:\.[a-z][a-z\d]*)?(?:[/;#]|$))/gi;

export const urlFunctions: Family = {
  route_of: [computed(['text'], 'text', (path: string) => path.replace(ID_SEGMENT, '/:id'))],
  asset_of: [expanded(['text'], 'boolean', ([path]) => isAsset(path))],
  url_decode: [inKernel('urlDecode', ['text'], 'text')],
  url_param: [inKernel('urlParameter', ['text', 'text'], 'text')],
  url_host: [expanded(['text'], 'text', ([url]) => lowered(operation('urlHost', 'text', url)))],
};
