// The words of the summary and the page, in English and Chinese, and how their numbers are written.

import { grainParts } from './grains.ts';
import type { Overview, PanelResult, Text } from './overview.ts';

type Pair = readonly [english: string, chinese: string];

const TITLES: Record<string, Pair> = {
  totals: ['Totals', '总计'],
  classes: ['Status classes', '状态类别'],
  traffic: ['Traffic', '流量'],
  week: ['Hour by weekday', '每周时段分布'],
  pages: ['Pages', '页面'],
  paths: ['Paths', '路径'],
  routes: ['Routes', '路由'],
  slowest: ['Routes by time spent', '耗时最多的路由'],
  missing: ['Not found (404)', '未找到（404）'],
  failing: ['Server errors (5xx)', '服务器错误（5xx）'],
  statuses: ['Statuses', '状态码'],
  clients: ['Clients', '客户端'],
  sites: ['Referring sites', '来源网站'],
  referrers: ['Referrers', '来源页面'],
  browsers: ['Browsers', '浏览器'],
  systems: ['Systems', '操作系统'],
  bots: ['Bots', '爬虫与程序'],
  provinces: ['Provinces and states', '省份'],
  countries: ['Countries and regions', '国家和地区'],
  phones: ['Heaviest phones', '流量最高的号码'],
  hosts: ['Hosts', '主机'],
  categories: ['Categories', '类别'],
  access_points: ['Access points', '接入点'],
  seen: ['Stations, first and last seen', '终端及其出现时间'],
  programs: ['Programs', '程序'],
  severities: ['Severities', '级别'],
  levels: ['Levels', '日志级别'],
  error_patterns: ['Error patterns', '错误模式'],
  patterns: ['All patterns', '全部模式'],
  exceptions: ['Exceptions', '异常'],
  loggers: ['Loggers', '日志记录器'],
  topics: ['Topic pages', '专题页面'],
};

const COLUMNS: Record<string, Pair> = {
  requests: ['Requests', '请求数'],
  visitors: ['Visitors', '访客数'],
  bytes: ['Bytes', '字节数'],
  records: ['Records', '记录数'],
  events: ['Events', '事件数'],
  stations: ['Stations', '终端数'],
  views: ['Views', '浏览量'],
  sessions: ['Sessions', '会话数'],
  shoppers: ['Shoppers', '用户数'],
  phones: ['Phones', '号码数'],
  down_bytes: ['Down', '下行'],
  up_bytes: ['Up', '上行'],
  seconds: ['Total time', '总耗时'],
  first_seen: ['First seen', '首次出现'],
  last_seen: ['Last seen', '最后出现'],
  period: ['Period', '时段'],
  weekday: ['Weekday', '星期'],
  hour: ['Hour', '小时'],
  path: ['Path', '路径'],
  route: ['Route', '路由'],
  status: ['Status', '状态码'],
  ip: ['Address', '地址'],
  site: ['Site', '网站'],
  referrer: ['Referrer', '来源'],
  browser: ['Browser', '浏览器'],
  os: ['System', '系统'],
  program: ['Program', '程序'],
  province: ['Name', '名称'],
  country: ['Name', '名称'],
  phone: ['Phone', '号码'],
  host: ['Host', '主机'],
  category: ['Category', '类别'],
  mac: ['MAC address', 'MAC 地址'],
  severity: ['Severity', '级别'],
  page_id: ['Page id', '页面编号'],
  errors: ['Errors', '错误数'],
  warnings: ['Warnings', '警告数'],
  no_level: ['No level', '无级别'],
  template: ['Template', '模板'],
  exception: ['Class', '类名'],
  logger: ['Logger', '记录器'],
};

/** What a figure means, where its name does not say. */
const DEFINITIONS: Record<string, Pair> = {
  visitors: [
    'A visitor is one address with one user agent on one day, counted at its first request. Requests that got a 4xx status are left out.',
    '同一天内地址和 User-Agent 都相同的请求算作一个访客，计入其首次请求的时段。状态码为 4xx 的请求不计。',
  ],
  stations: [
    'A station is a MAC address, counted at its first event of each day.',
    '终端即 MAC 地址，每天计入其首个事件的时段。',
  ],
  sessions: ['A session is counted at its first view.', '会话计入其首次浏览的时段。'],
  pages: [
    'Page views: GET requests, answered 2xx or 304, for no asset such as an image or a script, by no bot.',
    '只计页面浏览：状态码为 2xx 或 304 的 GET 请求，不含图片、脚本等静态资源，也不含爬虫与程序。',
  ],
  errors: ['Events of the levels ERROR and FATAL.', '级别为 ERROR 和 FATAL 的事件。'],
  error_patterns: [
    'The messages of ERROR and FATAL events, with <*> for the parts that vary.',
    'ERROR 和 FATAL 事件的消息，其中可变部分以 <*> 代替。',
  ],
  sites: ["Without the site's own hosts.", '不含本站域名。'],
  routes: ['Paths with :id in place of numbers and ids.', '路径中的数字和编号以 :id 代替。'],
  referrers: ['Without their query strings.', '不含查询参数。'],
  browsers: ['Without bots.', '不含爬虫与程序。'],
  systems: ['Without bots.', '不含爬虫与程序。'],
};

const PHRASES = {
  report: ['Log report', '日志报告'],
  moreFiles: ['# and # more', '# 及另外 # 个文件'],
  range: ['# to #', '# 至 #'],
  zone: ['Time zone', '时区'],
  format: ['Format', '格式'],
  files: ['Files', '文件'],
  filters: ['Filters', '筛选条件'],
  read: ['Read', '已读取'],
  lines: ['# lines, #: # records, # skipped, # blank, # header', '# 行，#：记录 #，跳过 #，空行 #，表头 #'],
  continued: ['; within events, # more', '；事件内另有 # 行'],
  skipped: ['# skipped', '跳过 # 行'],
  notes: ['Notes', '提示'],
  unlisted: ['Columns not shown', '未列出的列'],
  about: ['What was read', '读取情况'],
  peak: ['per #, peak #', '每 #，峰值 #'],
  highest: ['peak #', '峰值 #'],
  per: ['per #', '每 #'],
  minute: ['min', '分钟'],
  hour: ['h', '小时'],
  day: ['d', '天'],
  none: ['None', '无'],
  noMatch: ['No row here matches', '没有匹配的行'],
  cut: ['Cut to the top #', '仅保留前 # 项'],
  showAll: ['Show # rows', '显示 # 行'],
  showFewer: ['Show fewer', '收起'],
  search: ['Search', '搜索'],
  table: ['Table', '表格'],
  theme: ['Dark theme', '深色主题'],
  zoomIn: ['Zoom in', '放大'],
  zoomOut: ['Zoom out', '缩小'],
  earlier: ['Earlier', '前移'],
  later: ['Later', '后移'],
  reset: ['Show all', '全部'],
  overTime: ['Over time', '时间趋势'],
  top: ['Top values', '排行'],
  zoomHint: ['Drag across a chart to zoom', '在图表上拖动可放大'],
  borders: ['Map by Natural Earth', '地图来自 Natural Earth'],
  made: ['Made by logfold', '由 logfold 生成'],
  weekdays: ['Mon Tue Wed Thu Fri Sat Sun', '周一 周二 周三 周四 周五 周六 周日'],
} satisfies Record<string, Pair>;

const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB', 'PB', 'EB'];

function sizeText(bytes: number): string {
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.min(Math.max(Math.floor(Math.log10(rounded) / 3) || 0, 0), BYTE_UNITS.length - 1);
  return `${Number((rounded / 1000 ** power).toPrecision(3))} ${BYTE_UNITS[power]}`;
}

function secondsText(seconds: number): string {
  const [size, unit] =
    seconds < 1 ? [0.001, 'ms'] : seconds < 600 ? [1, 's'] : seconds < 36_000 ? [60, 'min'] : [3600, 'h'];
  return `${Number((seconds / size).toPrecision(3))} ${unit}`;
}

export function unitOf(column: string): 'bytes' | 'seconds' | 'time' | 'count' {
  if (column.endsWith('bytes')) return 'bytes';
  if (/^(?:p\d+|seconds)$/.test(column)) return 'seconds';
  return column.endsWith('_seen') ? 'time' : 'count';
}

/** A figure for people to read. Counts keep every digit. */
export function figureText(column: string, value: Text | number): string {
  if (value === null) return '-';
  switch (unitOf(column)) {
    case 'bytes':
      return sizeText(Number(value));
    case 'seconds':
      return secondsText(Number(value));
    case 'time':
      return String(value).slice(0, 19).replace('T', ' ');
    case 'count':
      return String(value).replace(/\B(?=(?:\d{3})+$)/g, ',');
  }
}

export function shareText(share: number): string {
  return share > 0 && share < 0.001 ? '<0.1%' : `${(share * 100).toFixed(1)}%`;
}

export type Words = ReturnType<typeof wordsIn>;

export function wordsIn(lang: Overview['lang']) {
  const pick = (pair: Pair | undefined) => pair?.[lang === 'zh' ? 1 : 0];
  const column = (name: string) => pick(COLUMNS[name]) ?? name;
  /** Each `#` takes the next value. */
  const say = (phrase: keyof typeof PHRASES, ...values: string[]) =>
    (pick(PHRASES[phrase]) as string).replace(/#/g, () => values.shift() ?? '');
  return {
    say,
    column,
    title: (panel: PanelResult) => panel.column ?? pick(TITLES[panel.id]) ?? column(panel.id),
    definition: ({ id }: PanelResult) => pick(DEFINITIONS[id]),
    grain(minutes: number) {
      const [count, unit] = grainParts(minutes);
      return `${count} ${say(unit)}`;
    },
    files({ files: [first = ''], fileCount }: Overview) {
      return fileCount > 1 ? say('moreFiles', first, figureText('files', fileCount - 1)) : first;
    },
    lines({ counters }: Overview) {
      const { input_lines, input_bytes, records, skipped_lines, blank_lines, header_lines } = counters;
      const counts = [records, skipped_lines, blank_lines, header_lines].map((count) => figureText('lines', count));
      const continued = counters.continued_lines ? say('continued', figureText('lines', counters.continued_lines)) : '';
      return say('lines', figureText('lines', input_lines), sizeText(input_bytes), ...counts) + continued;
    },
    zone: ({ zone }: Overview) => (zone === '+00:00' ? 'UTC' : /^[+-]/.test(zone) ? `UTC${zone}` : zone),
  };
}
