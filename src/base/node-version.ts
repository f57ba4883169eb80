// An older Node cannot even parse the program. So each entry point is a small file, built for any Node, that asks here first.

const LEAST_NODE = 26;

/** Why this Node cannot run logfold, if it cannot. */
export function nodeVersionFault(): string | undefined {
  if (Number.parseInt(process.versions.node, 10) >= LEAST_NODE) return undefined;
  return `Node.js ${LEAST_NODE} or newer is needed, but ${process.execPath} is ${process.version}.`;
}
