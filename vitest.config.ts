import { readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

/** For the tests that import the source: the build gives a .wasm file as its bytes. */
const wasmAsBytes = {
  name: 'wasm-as-bytes',
  enforce: 'pre',
  load: (id) =>
    id.endsWith('.wasm') ? `export default Buffer.from('${readFileSync(id, 'base64')}', 'base64');` : null,
};

export default defineConfig({
  plugins: [wasmAsBytes],
  test: {
    include: ['test/**/*.test.ts'],
    // These need Java, and have a command of their own.
    exclude: ['test/cluster/**'],
    // Times with no offset are read in the machine's zone.
    env: { TZ: 'UTC' },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The tests use the built package just as Node loads it.
    server: { deps: { external: [/\/dist\//] } },
  },
});
