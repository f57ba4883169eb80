// The library's entry point. The build adds the names that it exports.

import { createRequire } from 'node:module';
import { nodeVersionFault } from '../base/node-version.ts';

const fault = nodeVersionFault();
if (fault) throw new Error(`logfold: ${fault}`);

// An import would be parsed before any of the above has run.
export const library: unknown = createRequire(import.meta.url)('./library.js');
