// Groups, rows that wait for a sort, and the keys of a dictionary are all records:
//
//   | size: u32 | key bytes: u32 | cells, 8 bytes each | key, in whole words |
//
// In a store, text cells point at copies in the store's arena, and `size` is free for other use. In a run, the text
// follows the key, its cells count from the record's start, and `size` covers it all. There a group is followed by its
// distinct values, set by set and in order. Texts are a record each, and values of eight bytes are packed:
//
//   | size | key bytes, DISTINCT_FLAG | how often it came: i64 | set: u16, big-endian, in a word | the value, as a key |
//   | size | set × 4, DISTINCT_FLAG, PACKED_FLAG | entries of | the value, as a word: u64 | how often it came: u32 |

export const HEADER_BYTES: usize = 8;
export const DISTINCT_FLAG: usize = 1;
export const PACKED_FLAG: usize = 2;
export const DISTINCT_KEY_OFFSET: usize = HEADER_BYTES + 8;
/** So that a record fits the smallest buffer of a merge. */
export const MOST_PACKED_VALUES: usize = 256;

// @inline
export function sizeOf(record: usize): usize {
  return load<usize>(record);
}

// @inline
export function keyBytesOf(record: usize): usize {
  return load<usize>(record, 4) & ~DISTINCT_FLAG;
}

// @inline
export function cellsOf(record: usize): usize {
  return record + HEADER_BYTES;
}
