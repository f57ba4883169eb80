// The root of the bundle that the command, the library and their worker threads all run. Each loads only its own part.

export const command = () => import('../cli/main.ts');
export const worker = () => import('../runners/threads/worker.ts');
/** Not a promise, so that `require('logfold')` works too. */
export const library = (): unknown => require('../index.ts');
