// The library's entry point. The build adds the names that it exports.

import { createRequire } from 'node:module';
import { nodeVersionFault } from '../base/node-version.ts';
import { loadProgram } from './load-program.ts';

const fault = nodeVersionFault();
if (fault) throw new Error(`logfold: ${fault}`);

export const library = loadProgram(import.meta.dirname, createRequire(import.meta.url)).program.library();
