// The fields of an .xdb file's regions. A file has one layout, and its header does not say which.

import { findCountryCode, findProvince, type WrittenPlace } from './names.ts';

type Field = keyof WrittenPlace | 'area' | 'isp';
type Layout = readonly Field[];

/** As ip2region has published them, oldest first. Users may append fields of their own. */
const LAYOUTS: readonly Layout[] = [
  ['country', 'area', 'province', 'city', 'isp'],
  ['country', 'province', 'city', 'isp'],
  ['country', 'province', 'city', 'isp', 'country_code'],
];

const NO_VALUE = /^(?:0|Reserved|内网IP|保留|保留地址|本机地址)$/;
const COUNTRY_CODE = /^[A-Z]{2}$/;

export function writtenPlace(region: string, layout: Layout): WrittenPlace {
  const values = region.split('|').map((value) => (NO_VALUE.test(value) ? '' : value));
  const [country, province, city, code] = (['country', 'province', 'city', 'country_code'] as const).map(
    (field) => values[layout.indexOf(field)],
  );
  return country ? { country, province, city, country_code: COUNTRY_CODE.exec(code ?? '')?.[0] } : {};
}

/** An ISP may be named with two capitals too, so a code speaks for a layout only if it is that country's. */
function codeEvidence({ country = '', country_code, province }: WrittenPlace): number {
  if (!country_code) return -2;
  const known = findCountryCode(country);
  if (known) return known === country_code ? 2 : -2;
  // The oldest layout has its area where the newest has the province, and that is nearly always blank.
  return province ? 1 : -1;
}

/** How much a region speaks for a layout, or against it. */
function evidence(region: string, layout: Layout): number {
  const place = writtenPlace(region, layout);
  const extraFields = region.split('|').length - layout.length;
  if (extraFields < 0) return -4;
  return (
    (extraFields === 0 ? 1 : 0) +
    (findProvince(place.province ?? '') ? 3 : 0) +
    (place.country && layout.includes('country_code') ? codeEvidence(place) : 0)
  );
}

export function layoutOf(regions: readonly string[]): Layout {
  const scores = LAYOUTS.map((layout) => regions.reduce((sum, region) => sum + evidence(region, layout), 0));
  return LAYOUTS[scores.indexOf(Math.max(...scores))] as Layout;
}
