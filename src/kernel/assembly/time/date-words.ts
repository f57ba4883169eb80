// The names of months and weekdays, as locales write them: whole, or cut after three letters or more.

import { byteAt, isLetter } from '../base/ascii';
import { bitsPast, hasText } from '../base/search';

export const NO_DATE_WORD = 0;
/** The months are 1 to 12. */
export const WEEKDAY = 13;

/**
 * A row for each month, and one for all weekdays. The first row that fits holds, so `mar` is March, though it also begins
 * Finnish November and French Tuesday. Slavic, Greek and Finnish months are here as they stand alone and after a day.
 */
const NAMES: StaticArray<string> = [
  'january januar január jänner janvier enero gennaio janeiro januari ianuarie tammikuuta styczeń stycznia leden ledna ocak январь января січень січня ιανουάριος ιανουαρίου 一月',
  'february februar február février fevrier febrero febbraio fevereiro februari februarie helmikuuta luty lutego únor února şubat февраль февраля лютий лютого φεβρουάριος φεβρουαρίου 二月',
  'march märz mrz mars marzo março maart mrt marts martie március maaliskuuta marzec marca březen března bře mart марта березень березня μάρτιος μαρτίου 三月',
  'april avril abril aprile aprilie április huhtikuuta kwiecień kwietnia duben dubna nisan апрель апреля квітень квітня απρίλιος απριλίου 四月',
  'may mai mayo maggio maio mei maja május toukokuuta květen května mayıs май мая травень травня μάιος μαΐου μαϊ 五月',
  'june juni juin junio giugno junho iunie június kesäkuuta czerwiec czerwca červen června čvn haziran июнь июня червень червня ιούνιος ιουνίου 六月',
  'july juli juillet julio luglio julho iulie július heinäkuuta lipiec lipca červenec července čvc temmuz июль июля липень липня ιούλιος ιουλίου 七月',
  'august août aout agosto augustus augusti augusztus elokuuta sierpień sierpnia srpen srpna ağustos августа серпень серпня αύγουστος αυγούστου 八月',
  'september septembre septiembre settembre setembro septembrie szeptember syyskuuta wrzesień września září eylül сентябрь сентября вересень вересня σεπτέμβριος σεπτεμβρίου 九月',
  'october oktober octobre octubre ottobre outubro octombrie október lokakuuta październik października říjen října ekim октябрь октября жовтень жовтня οκτώβριος οκτωβρίου 十月',
  'november novembre noviembre novembro noiembrie marraskuuta listopada listopadu kasım ноябрь ноября нояб листопада νοέμβριος νοεμβρίου 十一月',
  'december dezember décembre decembre diciembre dicembre dezembro decembrie desember joulukuuta grudzień grudnia prosinec prosince aralık декабрь декабря грудень грудня δεκέμβριος δεκεμβρίου 十二月',
  'monday tuesday wednesday thursday friday saturday sunday mo di mi do fr sa so montag dienstag mittwoch donnerstag freitag samstag sonntag lundi mardi mercredi jeudi vendredi samedi dimanche lunes martes miércoles jueves viernes sábado domingo lunedì martedì mercoledì giovedì venerdì sabato domenica seg ter qua qui sex ma wo vr za zo пн вт ср чт пт сб вс',
];
const FEWEST_LETTERS = 3;
const NAME_END: u32 = 0x20;

/** Words come again and again, and the search takes long. A slot is | the word, 16 bytes | length: u32 | meaning: i32 | */
const SLOT_BYTES: usize = 32;
const SLOT_BITS = 6;
const KNOWN_WORDS = memory.data((<i32>SLOT_BYTES) << SLOT_BITS, 16);

// Three bytes of UTF-8 as little-endian words.
export const YEAR_SIGN: u32 = 0xb4b9e5;
export const MONTH_SIGN: u32 = 0x889ce6;
export const DAY_SIGN: u32 = 0xa597e6;

// @inline
export function signAt(at: usize): u32 {
  return load<u32>(at) & 0xffffff;
}

/** The end of a run of letters, in any script. */
export function skipLetters(from: usize, end: usize): usize {
  let at = from;
  while (at < end && (isLetter(byteAt(at)) || byteAt(at) >= 0x80)) at++;
  return at;
}

/** A month's number, WEEKDAY or NO_DATE_WORD. */
export function meaningOfDateWord(start: usize, end: usize): i32 {
  const length = end - start;
  if (length === 0) return NO_DATE_WORD;
  if (length > 16) return searchNames(start, end);
  const opening = load<u64>(start) << (64 - <u64>min<usize>(length, 8) * 8);
  const slot =
    KNOWN_WORDS + <usize>(((opening ^ (opening >>> 32)) * 0x9e3779b97f4a7c15) >>> (64 - SLOT_BITS)) * SLOT_BYTES;
  if (load<usize>(slot, 16) !== length || !hasText(start, v128.load(slot), bitsPast(length))) {
    v128.store(slot, v128.load(start));
    store<usize>(slot, length, 16);
    store<i32>(slot, searchNames(start, end), 20);
  }
  return load<i32>(slot, 20);
}

function searchNames(start: usize, end: usize): i32 {
  for (let row = 0; row < NAMES.length; row++) {
    const names = NAMES[row];
    for (let name = 0; name < names.length; name++) {
      if (begins(start, end, names, name)) return row + 1;
      while (unitOf(names, name) !== NAME_END) name++;
    }
  }
  return NO_DATE_WORD;
}

// @inline
function unitOf(names: string, index: i32): u32 {
  return index < names.length ? load<u16>(changetype<usize>(names) + index * 2) : NAME_END;
}

/** Whether the word is the name that starts at this index, or enough of it. */
function begins(start: usize, end: usize, names: string, name: i32): bool {
  let index = name;
  for (let at = start; at < end; index++) {
    let character = byteAt(at++);
    if (character >= 0xe0) character = ((character & 0xf) << 12) | ((byteAt(at++) & 0x3f) << 6) | (byteAt(at++) & 0x3f);
    else if (character >= 0xc0) character = ((character & 0x1f) << 6) | (byteAt(at++) & 0x3f);
    if (!isInEitherCase(character, unitOf(names, index))) return false;
  }
  return index - name >= FEWEST_LETTERS || unitOf(names, index) === NAME_END;
}

/** A capital comes just before its small letter in Latin Extended-A, and 32 before it in the other alphabets. */
// @inline
function isInEitherCase(character: u32, small: u32): bool {
  return small !== NAME_END && (character === small || character + (small >>> 7 === 2 ? 1 : 32) === small);
}
