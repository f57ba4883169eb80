#!/usr/bin/env node
import { nodeVersionFault } from '../base/node-version.ts';
import { loadProgram } from './load-program.ts';

/** These run too little of the program for their bytecode to be of use. */
const READS_NO_LOG = /^(-h|--help|help|-V|--version|--show-sql|completion)$/;

const fault = nodeVersionFault();
if (fault) {
  console.error(`logfold: ${fault}`);
  process.exit(1);
}
const { program, keepBytecode } = loadProgram(__dirname, require);
if (!process.argv.some((arg) => READS_NO_LOG.test(arg))) keepBytecode();
void program.command();
