import { Reader, type Response } from 'mmdb-lib';
import { RunError } from '../../base/errors.ts';
import { addressBytes } from '../address.ts';
import { type Language, MOST_RECENT_RECORDS, numberPlaces, type PlaceDatabase } from './database.ts';
import { standardPlace, type WrittenPlace } from './names.ts';

/** As MaxMind and DB-IP's own downloads nest it. */
interface Named {
  readonly iso_code?: string;
  readonly names?: Readonly<Record<string, string>>;
}

/** The nested fields, and the flat ones of the ip-location-db packages and of IPinfo. */
export interface MmdbRecord {
  readonly country?: Named | string;
  readonly subdivisions?: readonly Named[];
  readonly city?: Named | string;
  readonly country_code?: string;
  readonly state1?: string;
  readonly region?: string;
}

function writtenPlace(record: MmdbRecord, language: Language): WrittenPlace {
  const nameOf = (field: Named | string | undefined) =>
    typeof field === 'string' ? field : (language === 'zh' && field?.names?.['zh-CN']) || field?.names?.en;
  const { country } = record;
  const code = typeof country === 'string' ? /^[A-Z]{2}$/.exec(country)?.[0] : country?.iso_code;
  return {
    country_code: record.country_code ?? code,
    country: nameOf(country),
    province: nameOf(record.subdivisions?.[0] ?? record.state1 ?? record.region),
    city: nameOf(record.city),
  };
}

/** The members that mmdb-lib does not declare, which are the only way to list a file's records. */
interface Tree {
  readonly walker: { left(offset: number): number; right(offset: number): number };
  resolveDataPointer(pointer: number): MmdbRecord;
}

export function treeOf(reader: Reader<Response>): Tree {
  return reader as unknown as Tree;
}

const SAMPLED_RECORDS = 1000;

/** Vendors name their types freely, so the records decide whether a file holds places. */
function holdsPlaces(reader: Reader<Response>): boolean {
  const { nodeCount, nodeByteSize } = reader.metadata;
  const tree = treeOf(reader);
  let sampled = 0;
  for (let node = 0; node < nodeCount && sampled < SAMPLED_RECORDS; node++) {
    for (const pointer of [tree.walker.left(node * nodeByteSize), tree.walker.right(node * nodeByteSize)]) {
      if (pointer <= nodeCount) continue;
      if (standardPlace(writtenPlace(tree.resolveDataPointer(pointer), 'en'), 'en')) return true;
      sampled++;
    }
  }
  return false;
}

export function openMmdb(bytes: Buffer, path: string, language: Language): PlaceDatabase {
  const cache = new Map<string | number, unknown>();
  const reader = new Reader(bytes, { cache });
  if (!holdsPlaces(reader)) {
    throw new RunError(
      `${path} is a database of the kind ${JSON.stringify(reader.metadata.databaseType)}, which holds no places. Give --geo a City or Country database.`,
    );
  }
  return numberPlaces(
    (address) => {
      // The reader would answer with the place of the address's first 32 bits.
      if (typeof address === 'bigint' && reader.metadata.ipVersion === 4) return null;
      if (cache.size >= MOST_RECENT_RECORDS) cache.clear();
      const written = addressBytes(address);
      const text = written.length === 4 ? written.join('.') : written.toString('hex').replace(/.{4}(?!$)/g, '$&:');
      return reader.get(text) as MmdbRecord | null;
    },
    (record) => standardPlace(writtenPlace(record, language), language),
  );
}
