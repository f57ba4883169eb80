// The root of the bundle that the command and its worker threads both run. Each loads only its own part.

export const command = () => import('../cli/main.ts');
export const worker = () => import('../runners/threads/worker.ts');
