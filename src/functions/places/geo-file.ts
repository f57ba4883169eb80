import { LogfoldError, RunError } from '../../base/errors.ts';
import { reasonOf } from '../../base/system-error.ts';
import type { Language, PlaceDatabase } from './database.ts';
import { isXdb, openXdb } from './xdb.ts';

const MMDB_MARKER = Buffer.from('\xab\xcd\xefMaxMind.com', 'latin1');
/** The format puts the marker within this many bytes of the end. */
const MMDB_METADATA_BYTES = 128 * 1024;

/** Opens a user's IP database, which is known by its content. */
export async function openGeoFile(path: string, language: Language): Promise<PlaceDatabase> {
  // Loaded here, so that other runs do without it.
  const { readFile } = await import('node:fs/promises');
  const bytes = await readFile(path).catch((error) => {
    throw new RunError(`Cannot read the IP database ${path}: ${reasonOf(error)}. Check the path given to --geo.`);
  });
  const explain = (error: unknown) =>
    error instanceof LogfoldError
      ? error
      : new RunError(`The IP database ${path} is cut short or damaged. Download it again.`, { cause: error });

  try {
    const { locate, describe } = await openByContent(bytes, path, language);
    return {
      describe,
      locate(address) {
        try {
          return locate(address);
        } catch (error) {
          throw explain(error);
        }
      },
    };
  } catch (error) {
    throw explain(error);
  }
}

async function openByContent(bytes: Buffer, path: string, language: Language): Promise<PlaceDatabase> {
  if (bytes.subarray(-MMDB_METADATA_BYTES).includes(MMDB_MARKER))
    return (await import('./mmdb.ts')).openMmdb(bytes, path, language);
  if (isXdb(bytes)) return openXdb(bytes, language);
  throw new RunError(
    `${path} is not a whole .mmdb or .xdb file. Give --geo a MaxMind, DB-IP or ip2region database, unpacked.`,
  );
}

/** Fails with a `RunError` unless the file is an IP database that holds places. */
export async function checkGeoFile(path: string): Promise<void> {
  await openGeoFile(path, 'en');
}
