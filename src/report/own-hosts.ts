// Tells a site's own hosts from the sites that send it visitors. The signs are counts over the whole log, so the order
// of its lines does not matter.

import type { Text } from './overview.ts';

type Rows = readonly (readonly Text[])[];

const SIGNS = [
  // The hosts that answered requests, with a second count for assets.
  'served',
  // The hosts of the pages that loaded styles and scripts. Other sites embed images, but seldom these.
  'styled',
  'pages',
  'referrers',
] as const;

/** The id of a list of values and their counts. A log may have no such list. */
type Sign = (typeof SIGNS)[number];
export const SIGN_IDS: ReadonlySet<string> = new Set(SIGNS);

/** A scanner may name any host, and a server's default site answers it. */
const LEAST_SHARE_OF_REQUESTS = 0.01;
/** Caches and translators load a site's styles too, but seldom. */
const LEAST_SHARE_OF_STYLES = 0.1;
/** Any two sites may have one path in common, such as `/search`. */
const LEAST_COMMON_PATHS = 2;

const bare = (host: Text | undefined) => (host ?? '').replace(/^www\.|\.$/g, '');
const countOf = (row: Rows[number] | undefined, column = 1) => Number(row?.[column] ?? 0);

function servedHosts(served: Rows): string[] {
  const least = served.reduce((sum, row) => sum + countOf(row), 0) * LEAST_SHARE_OF_REQUESTS;
  return served.filter((row) => countOf(row) >= least || countOf(row, 2) > 0).map(([host]) => bare(host));
}

function styledHosts(styled: Rows): string[] {
  return styled.filter((row) => countOf(row) >= countOf(styled[0]) * LEAST_SHARE_OF_STYLES).map(([host]) => bare(host));
}

/** The hosts whose referring pages are mostly pages of this log. Every site has `/`, so that says nothing. */
function linkedHosts(pages: Rows, referrers: Rows): string[] {
  const served = new Set(pages.map(([path]) => path));
  const urls = referrers.flatMap(([url]) => URL.parse(url ?? '') ?? []).filter(({ pathname }) => pathname.length > 1);
  return [...Map.groupBy(urls, ({ hostname }) => bare(hostname))].flatMap(([host, ofHost]) => {
    const paths = new Set(ofHost.map(({ pathname }) => pathname));
    const common = paths.intersection(served).size;
    return common >= LEAST_COMMON_PATHS && common * 2 >= paths.size ? host : [];
  });
}

/** Which of the referring sites are the log's own. A vhost may be `_` or a backend's name, and then tells nothing. */
export function ownHosts(sites: readonly string[], rowsOf: (sign: Sign) => Rows): string[] {
  const among = (hosts: readonly string[]) => sites.filter((site) => hosts.includes(bare(site)));
  const named = among(servedHosts(rowsOf('served')));
  return named.length > 0
    ? named
    : among([...styledHosts(rowsOf('styled')), ...linkedHosts(rowsOf('pages'), rowsOf('referrers'))]);
}
