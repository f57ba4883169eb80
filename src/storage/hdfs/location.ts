// Finds the name nodes behind a URL, in the user's own Hadoop configuration.

import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { InputError } from '../input-file.ts';

interface Location {
  /** The scheme and the authority, with the default file system filled in. */
  readonly root: string;
  /** As in Hadoop, it is taken as written: `%20` is three characters. */
  readonly path: string;
  /** The web addresses of the name nodes, of which one is active. */
  readonly nameNodes: readonly string[];
}

type Site = ReadonlyMap<string, string>;

const DEFAULT_PORTS = { http: 9870, https: 9871 };

let loaded: Promise<Site> | undefined;

async function loadSite(): Promise<Site> {
  const { HADOOP_CONF_DIR, HADOOP_HOME } = process.env;
  const folder = HADOOP_CONF_DIR || (HADOOP_HOME ? join(HADOOP_HOME, 'etc/hadoop') : '/etc/hadoop/conf');
  const { XMLParser } = await import('fast-xml-parser');
  const parser = new XMLParser({ parseTagValue: false, isArray: (tag) => tag === 'property' });
  const properties: { name: string; value?: string }[] = ['core-site.xml', 'hdfs-site.xml']
    .map((name) => join(folder, name))
    .filter((file) => existsSync(file))
    .flatMap((file) => parser.parse(readFileSync(file)).configuration?.property ?? []);
  const site = new Map(properties.map(({ name, value = '' }) => [name, value]));
  const expanded = (value: string) => value.replace(/\$\{([^}]+)\}/g, (whole, name) => site.get(name) ?? whole);
  return new Map([...site].map(([name, value]) => [name, expanded(value)]));
}

const hostOf = (authority: string) => authority.replace(/:\d+$/, '');

function nameNodesOf(scheme: string, authority: string, site: Site): string[] {
  const isSecure = scheme === 'swebhdfs' || (scheme === 'hdfs' && site.get('dfs.http.policy') === 'HTTPS_ONLY');
  const protocol = isSecure ? 'https' : 'http';
  const key = `dfs.namenode.${protocol}-address`;
  const members = site.get(`dfs.ha.namenodes.${authority}`)?.split(',') ?? [];
  const listed = [...members.map((id) => `.${id.trim()}`), ''].flatMap(
    (id) => site.get(`${key}.${authority}${id}`) ?? [],
  );
  const host = hostOf(authority);
  // The port of an hdfs:// URL is that of Hadoop's own protocol.
  const port = (scheme === 'hdfs' ? site.get(key) : authority)?.match(/:(\d+)$/)?.[1] ?? DEFAULT_PORTS[protocol];
  return (listed.length > 0 ? listed : [`${host}:${port}`]).map((address) => `${protocol}://${address}`);
}

export async function locate(url: string): Promise<Location> {
  loaded ??= loadSite();
  const site = await loaded;
  const [, scheme = '', given, path] = /^(\w+):\/\/([^/]*)(.*)$/s.exec(url) ?? [];
  const usual = /^hdfs:\/\/([^/]+)/.exec(site.get('fs.defaultFS') ?? '')?.[1];
  const authority = given || (scheme === 'hdfs' ? usual : usual && hostOf(usual));
  if (!authority) {
    throw new InputError(
      `${url} names no name node, and fs.defaultFS is not HDFS. Set HADOOP_CONF_DIR, or write ${scheme}://HOST${path}.`,
    );
  }
  return {
    root: `${scheme}://${authority}`,
    path: posix.join('/', path ?? '').replace(/(?<=.)\/$/, ''),
    nameNodes: nameNodesOf(scheme, authority, site),
  };
}
