import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const example = (name) => fileURLToPath(new URL(`../../examples/logs/${name}`, import.meta.url));

export const overviewIn = (page) =>
  JSON.parse(/type="application\/json">(.*)<\/script>/s.exec(readFileSync(page, 'utf8'))[1]);

export const HOSTILE = [
  '</script><script>window.hacked=1</script>',
  '<img/src=x/onerror=window.hacked=1>',
  '<!--<script>',
  '<svg/onload=window.hacked=1>',
  "=HYPERLINK('https://example.com')",
  '{a|b}$&$`#',
];

export function accessLine({
  time = Date.UTC(2026, 2, 9, 10),
  ip = '192.0.2.1',
  path = '/',
  status = 200,
  referer = '-',
  agent = 'Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0',
}) {
  const [, day, month, year, clock] = new Date(time).toUTCString().split(' ');
  return `${ip} - - [${day}/${month}/${year}:${clock} +0000] "GET ${path} HTTP/1.1" ${status} 10 "${referer}" "${agent}"\n`;
}
