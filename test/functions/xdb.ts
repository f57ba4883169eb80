/** `segments` has a first address and a last one in hex, and a region, in ascending order. */
export function xdb(structure, version, segments) {
  const head = Buffer.alloc(256 + 65_536 * 8);
  const regions = segments.map(([, , region]) => Buffer.from(region));
  const address = (hex) => (version === 4 ? Buffer.from(hex, 'hex').reverse() : Buffer.from(hex, 'hex'));
  let regionAt = head.length;
  let segmentAt = regionAt + Buffer.concat(regions).length;
  head.writeUInt16LE(structure, 0);
  head.writeUInt32LE(segmentAt, 8);
  if (structure === 3) head.writeUInt16LE(version, 16);
  const index = segments.map(([first, last], at) => {
    const segment = Buffer.concat([address(first), address(last), Buffer.alloc(6)]);
    segment.writeUInt16LE(regions[at].length, segment.length - 6);
    segment.writeUInt32LE(regionAt, segment.length - 4);
    const vector = 256 + Number.parseInt(first.slice(0, 4), 16) * 8;
    if (head.readUInt32LE(vector) === 0) head.writeUInt32LE(segmentAt, vector);
    head.writeUInt32LE(segmentAt + segment.length, vector + 4);
    head.writeUInt32LE(segmentAt, 12);
    regionAt += regions[at].length;
    segmentAt += segment.length;
    return segment;
  });
  return Buffer.concat([head, ...regions, ...index]);
}
