// What a name after a time means, as in `10:00:00 CEST`. The abbreviations are those that the IANA database has in use.

import { findZone, Zone } from './zone.ts';

/** Hours east of UTC. The first meaning is the usual one, and another holds only where the local zone has that offset. */
const ABBREVIATIONS: Readonly<Record<string, readonly number[]>> = {
  ACDT: [10.5],
  ACST: [9.5],
  ADT: [-3],
  AEDT: [11],
  AEST: [10],
  AKDT: [-8],
  AKST: [-9],
  AST: [-4, 3],
  AWST: [8],
  BST: [1, 6],
  CAT: [2],
  CDT: [-5, -4],
  CEST: [2],
  CET: [1],
  CHST: [10],
  EAT: [3],
  EDT: [-4],
  EEST: [3],
  EET: [2],
  EST: [-5],
  GMT: [0],
  HDT: [-9],
  HKT: [8],
  HST: [-10],
  IDT: [3],
  JST: [9],
  KST: [9],
  MDT: [-6],
  MEST: [2],
  MET: [1],
  MSK: [3],
  MST: [-7],
  NDT: [-2.5],
  NST: [-3.5],
  NZDT: [13],
  NZST: [12],
  PDT: [-7],
  PKT: [5],
  PST: [-8, 8],
  SAST: [2],
  SGT: [8],
  SST: [-11, 8],
  UTC: [0],
  WAT: [1],
  WEST: [1],
  WET: [0],
  WIB: [7],
  WIT: [9],
  WITA: [8],
};

/** These have no usual meaning: Chicago, China or Cuba, and India, Ireland or Israel. */
const AMBIGUOUS = ['CST', 'IST'];

/** The offset that an abbreviation stands for on a wall clock's time, or undefined if it is no zone's. */
function abbreviatedOffset(name: string, wallSeconds: number, local: Zone): number | 'ambiguous' | undefined {
  if (!Object.hasOwn(ABBREVIATIONS, name)) return AMBIGUOUS.includes(name) ? 'ambiguous' : undefined;
  const offsets = (ABBREVIATIONS[name] as number[]).map((hours) => hours * 3600);
  return offsets.find((offset, index) => index > 0 && offset === local.offsetAt(wallSeconds)) ?? offsets[0];
}

const MOST_KEPT_ZONES = 1000;
const zones = new Map<string, Zone | undefined>();

/** The same for an abbreviation, an IANA name or an offset. */
export function namedOffset(name: string, wallSeconds: number, local: Zone): number | 'ambiguous' | undefined {
  const abbreviated = abbreviatedOffset(name.toUpperCase(), wallSeconds, local);
  if (abbreviated !== undefined) return abbreviated;
  if (zones.size >= MOST_KEPT_ZONES) zones.clear();
  const zone = zones.getOrInsertComputed(name, () => {
    const found = findZone(name);
    return found === undefined ? undefined : new Zone(found);
  });
  return zone && wallSeconds - zone.toUtc(wallSeconds);
}
