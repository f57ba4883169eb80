import type { Language, Place, PlaceDatabase } from './database.ts';
import { gazetteer, standardPlace } from './names.ts';
import { findIpv4, findIpv6, type RangeTable } from './range-table.ts';
import { openTable } from './table-file.ts';

let ipv4: RangeTable | undefined;
let ipv6: RangeTable | undefined;

/** DB-IP Lite, as scripts/refresh-places.ts cuts it down. Each table is opened when its first address comes. */
export function openBuiltIn(language: Language): PlaceDatabase {
  return {
    locate(address) {
      if (typeof address === 'number') {
        ipv4 ??= openTable(4);
        return findIpv4(ipv4, address);
      }
      ipv6 ??= openTable(6);
      return findIpv6(ipv6, address);
    },
    describe(place) {
      const [country_code, province, city] = gazetteer().places[place - 1] ?? [];
      return standardPlace({ country_code, province, city }, language) as Place;
    },
  };
}

/** The credit that the built-in database's licence asks for, wherever its results are shown. */
export function placeCredit(): { text: string; url: string; date: string } {
  return { text: 'IP Geolocation by DB-IP', url: 'https://db-ip.com', date: gazetteer().date };
}
