// The files that a page loads or offers, as against pages.

import { constant, type Expression, operation } from '../plan/expression.ts';
import { integer, text } from './family.ts';

const ENDINGS = {
  styles: 'css less scss xsl xslt',
  scripts: 'js mjs cjs jsx map wasm swf',
  images: 'png apng jpg jpeg jfif gif webp avif heic jxl svg svgz ico cur bmp tif tiff',
  fonts: 'woff woff2 ttf ttc otf eot',
  media: 'mp3 m4a aac ogg oga opus wav flac mp4 m4v m4s webm ogv mov avi mkv flv wmv mpg mpeg m3u8 mpd ts vtt srt',
  feeds: 'rss atom rdf xml json webmanifest manifest txt csv ics',
  documents: 'pdf doc docx xls xlsx ppt pptx odt epub',
  downloads: 'zip gz tgz bz2 xz zst tar rar 7z jar exe msi dmg pkg deb rpm apk iso bin',
};
const LIST = ` ${Object.values(ENDINGS).join(' ')} `;

/** Never NULL. A site has few endings, so each is looked for in the list only once. */
export function isAsset(path: Expression): Expression {
  const ending = operation('pathEnding', 'text', path);
  const word = operation('concatenate', 'text', text(' '), operation('lowerAscii', 'text', ending), text(' '));
  const isListed = operation('greater', 'boolean', operation('position', 'integer', text(LIST), word), integer(0));
  const answer = operation('coalesce', 'boolean', isListed, constant(false, 'boolean'));
  return operation('remembered', 'boolean', answer, ending);
}
