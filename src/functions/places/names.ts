// One spelling for countries and for China's provinces, in either language, whichever database placed the address.

import { readFileSync } from 'node:fs';
import type { Language, Place } from './database.ts';

type Names = readonly [english: string, chinese: string];

/** What data/places.json holds. A place's number is its index in `places`, plus one. */
export interface Gazetteer {
  /** When DB-IP's data was published, as YYYY-MM-DD. */
  readonly date: string;
  /** Kept here because Intl's names differ from one Node.js to the next. */
  readonly countries: Readonly<Record<string, Names>>;
  readonly places: readonly (readonly [countryCode: string, province: string, city: string])[];
}

let dataFolder: string | undefined;

/** For a task on a cluster, which has the files but not the package. */
export function readDataFrom(folder: string): void {
  dataFolder = folder;
}

export function dataFile(name: string): string | URL {
  return dataFolder ? `${dataFolder}/${name}` : new URL(`../data/${name}`, import.meta.url);
}

let loaded: Gazetteer | undefined;

export function gazetteer(): Gazetteer {
  loaded ??= JSON.parse(readFileSync(dataFile('places.json'), 'utf8')) as Gazetteer;
  return loaded;
}

const PROVINCES: readonly Names[] = [
  ['Anhui', '安徽省'],
  ['Beijing', '北京市'],
  ['Chongqing', '重庆市'],
  ['Fujian', '福建省'],
  ['Gansu', '甘肃省'],
  ['Guangdong', '广东省'],
  ['Guangxi', '广西壮族自治区'],
  ['Guizhou', '贵州省'],
  ['Hainan', '海南省'],
  ['Hebei', '河北省'],
  ['Heilongjiang', '黑龙江省'],
  ['Henan', '河南省'],
  ['Hubei', '湖北省'],
  ['Hunan', '湖南省'],
  ['Inner Mongolia', '内蒙古自治区'],
  ['Jiangsu', '江苏省'],
  ['Jiangxi', '江西省'],
  ['Jilin', '吉林省'],
  ['Liaoning', '辽宁省'],
  ['Ningxia', '宁夏回族自治区'],
  ['Qinghai', '青海省'],
  ['Shaanxi', '陕西省'],
  ['Shandong', '山东省'],
  ['Shanghai', '上海市'],
  ['Shanxi', '山西省'],
  ['Sichuan', '四川省'],
  ['Tianjin', '天津市'],
  ['Tibet', '西藏自治区'],
  ['Xinjiang', '新疆维吾尔自治区'],
  ['Yunnan', '云南省'],
  ['Zhejiang', '浙江省'],
  // ip2region lists these as provinces. The other databases give them country codes of their own.
  ['Hong Kong', '香港特别行政区'],
  ['Macao', '澳门特别行政区'],
  ['Taiwan', '台湾省'],
];

/** Databases differ in what follows the name, as in `Ningxia Hui Autonomous Region`, `北京` and `北京市`. */
export function findProvince(name: string): Names | undefined {
  return PROVINCES.find(([english, chinese]) => name.startsWith(english) || name.startsWith(chinese.slice(0, 2)));
}

/** A place as a database writes it. Empty text counts as absent. */
export type WrittenPlace = { readonly [Field in keyof Place]?: string };

export function findCountryCode(name: string): string | undefined {
  const { countries } = gazetteer();
  return Object.keys(countries).find((code) => countries[code]?.includes(name));
}

export function standardPlace(written: WrittenPlace, language: Language): Place | undefined {
  const { countries } = gazetteer();
  const code = written.country_code || findCountryCode(written.country ?? '');
  if (!code && !written.country && !written.province && !written.city) return undefined;
  const pick = (names: Names | undefined) => names?.[language === 'zh' ? 1 : 0];
  const province = code === 'CN' ? pick(findProvince(written.province ?? '')) : undefined;
  return {
    country_code: code ?? null,
    country: pick(countries[code ?? '']) || written.country || null,
    province: province || written.province || null,
    city: written.city || null,
  };
}
