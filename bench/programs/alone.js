// Usage: node alone.js LIBRARY FILE. Passes a file through one library, and drops what that gives.
import { createReadStream, readFileSync } from 'node:fs';
import { createZstdDecompress } from 'node:zlib';

const CHUNK_BYTES = 1 << 20;
const path = process.argv.at(-1);
const chunks = () => createReadStream(path, { highWaterMark: CHUNK_BYTES });

const LIBRARIES = {
  zstd: () => chunks().pipe(createZstdDecompress({ chunkSize: CHUNK_BYTES })),
  bzip2: async () => [(await import('seek-bzip')).default.decode(readFileSync(path))],
  async *gbk() {
    const decoder = new TextDecoder('gbk');
    for await (const chunk of chunks()) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  },
};

for await (const _block of await LIBRARIES[process.argv[2]]());
