// The numbers that the kernel and its host agree on. This file is compiled into both.

/** The most rows in a batch: enough that the JavaScript around each call to the kernel never gets hot. */
export const BATCH_ROWS = 8192;
/** Bytes between a scanner's columns. The extra cache line keeps them from sharing cache sets. */
export const FIELD_STRIDE = BATCH_ROWS * 8 + 64;
export const MAX_LINE_BYTES = 16 * 1024 * 1024;
/** How many hash partitions the groups of a top-k query have. */
export const TOP_K_PARTITIONS = 2048;
export const MAX_JSON_DEPTH = 64;
export const MAX_CELLS = 4096;

// Types of cells. Those from NUMBER on are spans.
export const INTEGER = 0;
export const BOOLEAN = 1;
export const TIME = 2;
export const DATE = 3;
export const INTERVAL = 4;
export const FLOAT = 5;
export const NUMBER = 6;
export const TEXT = 7;
export const LOOSE = 8;

// Flags of a key column.
export const DESCENDING = 1;
export const NULLS_LAST = 2;

// The outcomes of a comparison, as bits: a comparison is the set of outcomes that make it true.
export const LESS = 1;
export const EQUAL = 2;
export const GREATER = 4;

// Arithmetic.
export const ADD = 0;
export const SUBTRACT = 1;
export const MULTIPLY = 2;
export const DIVIDE = 3;
export const REMAINDER = 4;

// Which rows to select.
export const IS_TRUE = 0;
export const IS_NOT_TRUE = 1;
export const IS_NOT_FALSE = 2;
export const IS_NULL = 3;
export const IS_NOT_NULL = 4;

// Cuts of text.
export const BEFORE = 0;
export const AFTER = 1;
export const REQUEST_METHOD = 2;
export const REQUEST_TARGET = 3;
export const REQUEST_PROTOCOL = 4;
export const FIRST_OF_LIST = 5;
export const FIRST_MAC = 6;
export const SQUEEZE_SPACES = 7;
export const DASH_AS_NULL = 8;
export const UNESCAPE_QUOTES = 9;
export const UNESCAPE_TSV = 10;
export const WITHOUT_PORT = 11;
export const WITHOUT_ORIGIN = 12;
export const PATH_ENDING = 13;
export const FORWARDED_CLIENT = 14;
export const FORWARDED_IN_LINE = 15;
export const WITHOUT_CLEAR_PORT = 16;
export const SUM_OF_TIMES = 17;
export const SPELLED_SECONDS = 18;
export const UNESCAPE_JSON = 19;
export const WITH_LINE_END = 20;

// Functions.
export const LENGTH = 0;
export const BYTE_LENGTH = 1;
export const SUBSTRING = 2;
export const LEFT = 3;
export const RIGHT = 4;
export const SPLIT_PART = 5;
export const POSITION = 6;
export const REPLACE = 7;
export const LOWER_ASCII = 8;
export const UPPER_ASCII = 9;
export const URL_DECODE = 10;
export const URL_PARAMETER = 11;
export const FLOOR = 12;
export const CEILING = 13;
export const EXPONENTIAL = 14;
export const LOGARITHM = 15;
export const LOGARITHM_2 = 16;
export const LOGARITHM_10 = 17;
export const SQUARE_ROOT = 18;
export const URL_HOST = 19;
export const URL_DIGITS = 20;
export const TRIM_START = 21;
export const TRIM_END = 22;
export const STARTS_WITH = 23;
export const ENDS_WITH = 24;
export const WITHOUT_PREFIX = 25;
export const PAIR_VALUE = 26;

// Functions of a regular expression.
export const REGEX_MATCHES = 0;
export const REGEX_EXTRACT = 1;
export const REGEX_REPLACE = 2;
export const REGEX_REPLACE_ALL = 3;
/** The longest that replacing every match in one text may take. */
export const REPLACE_SECONDS = 10;
export const MOST_GROUPS = 256;

// The steps of a regular expression.
export const TAKE = 0;
export const FORK = 1;
export const SAVE = 2;
export const CHECK = 3;
export const MATCH = 4;

// What a CHECK asks of a place, by RE2's numbers.
export const AT_LINE_START = 1;
export const AT_LINE_END = 2;
export const AT_TEXT_START = 4;
export const AT_TEXT_END = 8;
export const AT_WORD_EDGE = 16;
export const NOT_AT_WORD_EDGE = 32;

// What a cell of a group does with a new value.
export const COUNT = 0;
export const SUM = 1;
export const MIN = 2;
export const MAX = 3;
/** The two cells of an exact sum, which lie side by side. */
export const SUM_HEAD = 4;
export const SUM_BODY = 5;
/** The set of a group's values of eight bytes, and such a set that also counts how often each came. */
export const VALUE_SET = 6;
export const COUNTED_SET = 7;

// What is taken from a group's sorted distinct values.
export const DISTINCT_COUNT = 0;
export const DISCRETE_RANK = 1;
export const RANK_BELOW = 2;
export const RANK_ABOVE = 3;

// Levels, from the least to the gravest.
export const NO_LEVEL = -1;
export const LEVEL_TRACE = 0;
export const LEVEL_DEBUG = 1;
export const LEVEL_INFO = 2;
export const LEVEL_WARN = 3;
export const LEVEL_ERROR = 4;
export const LEVEL_FATAL = 5;
export const LEVEL_NAMES = 'TRACE DEBUG INFO WARN ERROR FATAL';

// The kinds of a level's spellings, as bits.
/** `warning` */
export const SPELLED_AS_NAME = 1;
/** `WRN` */
export const SPELLED_SHORT = 2;
/** `notice`, which some logs have beside `info`. */
export const SPELLED_AS_GRADE = 4;
/** `LOG` and `fine`, which are levels only where one is due. */
export const SPELLED_AS_EVERYDAY_WORD = 8;
/** `W` */
export const SPELLED_AS_LETTER = 16;
export const SPELLED_CLEARLY = SPELLED_AS_NAME | SPELLED_SHORT | SPELLED_AS_GRADE;
export const SPELLED_AS_WORD = SPELLED_CLEARLY | SPELLED_AS_EVERYDAY_WORD;
export const SPELLED_ANYHOW = SPELLED_AS_WORD | SPELLED_AS_LETTER;

// Whose numbers stand for levels. Those of syslog, pino and Monolog do not overlap, and so are read alike.
export const NO_NUMBERS = -1;
export const USUAL_NUMBERS = 0;
export const PYTHON_NUMBERS = 1;
export const OPENTELEMETRY_NUMBERS = 2;

// Encodings of rows.
export const TSV = 0;
export const CSV = 1;
export const JSON_ROWS = 2;
/** Text as it is. */
export const RAW = 3;

// Faults that fail a run.
export const FAULT_OVERFLOW = 0;
export const FAULT_SUM_OVERFLOW = 1;
export const FAULT_CONVERSION = 2;
export const FAULT_PART = 3;
export const FAULT_LONG_TEXT = 4;
export const FAULT_SLOW_REPLACE = 5;

// Scanners.
export const SCAN_LINES = 0;
export const SCAN_ACCESS = 1;
export const SCAN_TELECOM = 2;
export const SCAN_SYSLOG = 3;
export const SCAN_DELIMITED = 4;
export const SCAN_PATTERN = 5;
export const SCAN_JSON = 6;
export const SCAN_LOGFMT = 7;
export const SCAN_REGEX = 8;
/** As SCAN_LINES, but blank lines are records too. */
export const SCAN_EVERY_LINE = 9;
export const SCAN_EVENTS = 10;

// Which lines begin an event.
/** Those with a time at their start, or after a level or brackets. */
export const TIME_AT_START = 0;
/** Those with a time among their first words, be it a count since 1970. */
export const TIME_AMONG_WORDS = 1;
/** The comments above each query in MySQL's slow log. */
export const QUERY_COMMENTS = 2;

// What a container's runtime or a tool puts around a line, as bits.
export const WRAP_NONE = 0;
export const WRAP_DOCKER = 1;
export const WRAP_KUBERNETES = 2;
export const WRAP_COMPOSE = 4;
export const WRAP_KUBECTL = 8;
export const WRAP_NAME_AND_BAR = 16;
export const WRAP_GREP = 32;
export const WRAP_SYSLOG = 64;
export const WRAP_TIMESTAMP = 128;
export const WRAP_CERTAIN = WRAP_DOCKER | WRAP_KUBERNETES | WRAP_COMPOSE | WRAP_KUBECTL;
/** A log's own line may begin like these. */
export const WRAP_DOUBTFUL = WRAP_NAME_AND_BAR | WRAP_GREP | WRAP_SYSLOG | WRAP_TIMESTAMP;

// What a scanner makes of a line. From NO_TIME on, the line is skipped for that reason.
/** A later piece of a record that has been counted. */
export const PIECE = -1;
export const RECORD = 0;
export const BLANK = 1;
export const HEADER = 2;
/** A header that names the columns anew, which the host must see before the scan goes on. */
export const DIRECTIVE = 3;
/** The record goes on past the end of the chunk. */
export const UNFINISHED = 4;
export const NO_TIME = 5;
export const NO_CLIENT = 6;
export const NO_REQUEST = 7;
export const NO_STATUS = 8;
export const NO_SIZE = 9;
export const NO_PHONE = 10;
export const NO_COUNTER = 11;
export const NO_INTEGER = 12;
export const NO_MATCH = 13;
export const NO_PAIR = 14;
export const TOO_FEW_FIELDS = 15;
export const TOO_MANY_FIELDS = 16;
export const OPEN_QUOTE = 17;
export const BAD_JSON = 18;
export const TOO_DEEP = 19;
export const TOO_LONG = 20;

// Every scanner fills these fields, and numbers its own from FIRST_FIELD.
export const LINE_FIELD = 0;
export const LINE_NUMBER_FIELD = 1;
/** Set in that field for a line that does not fit, where the scanner keeps those as records. */
export const OTHER_LINE_BIT = 32;
/** The record's lines, with all that is wrapped around them. */
export const WRITTEN_FIELD = 2;
export const FIRST_FIELD = 3;

export const ACCESS_TIME = 3;
export const ACCESS_CLIENT = 4;
export const ACCESS_USER = 5;
export const ACCESS_VHOST = 6;
export const ACCESS_REQUEST = 7;
export const ACCESS_STATUS = 8;
export const ACCESS_BYTES = 9;
export const ACCESS_REFERER = 10;
export const ACCESS_AGENT = 11;
export const ACCESS_FORWARDED = 12;
/** What a server adds after the size and the quoted headers. */
export const ACCESS_TAIL = 13;

/** Which of several patterns a line has, from 0. */
export const PATTERN_NUMBER = 3;

export const TELECOM_PHONE = 3;
export const TELECOM_STATUS = 4;
export const TELECOM_DOWN_BYTES = 5;
export const TELECOM_UP_BYTES = 6;
export const TELECOM_DOWN_PACKETS = 7;
export const TELECOM_UP_PACKETS = 8;
export const TELECOM_TIME = 9;
export const TELECOM_MAC = 10;
export const TELECOM_SSID = 11;
export const TELECOM_IP = 12;
export const TELECOM_HOST = 13;
export const TELECOM_CATEGORY = 14;

export const SYSLOG_TIME_TEXT = 3;
export const SYSLOG_MESSAGE = 4;
export const SYSLOG_REPEATS = 5;
export const SYSLOG_HOST = 6;
export const SYSLOG_PROGRAM = 7;
export const SYSLOG_PID = 8;
export const SYSLOG_PRIORITY = 9;
export const SYSLOG_LEVEL = 10;
export const SYSLOG_TIME = 11;

// Of events. The scanners of plain lines fill the first three too.
export const EVENT_LEVEL = 3;
export const EVENT_TIME_TEXT = 4;
export const EVENT_TIME = 5;
export const EVENT_LOGGER = 6;
export const EVENT_THREAD = 7;
export const EVENT_MESSAGE = 8;
export const EVENT_EXCEPTION = 9;
export const EVENT_DURATION = 10;

/** Enough fields for any scanner with a fixed layout. */
export const FIXED_FIELDS = 15;

// What a field of a pattern or a delimited line must hold.
export const ANY_TEXT = 0;
export const AN_INTEGER = 1;
export const A_TIME = 2;
/** Text that may hold `, ` and ` : ` even where a space ends it, as nginx writes its upstream variables. */
export const A_LIST = 3;
/** Only in a pattern: a number, perhaps padded with spaces before it. */
export const A_DECIMAL = 4;

/** What may stand between a table's cells, the likeliest first. */
export const TABLE_SEPARATORS = ',;|\t\x01';

// How cells are quoted.
export const QUOTE_NEVER = 0;
/** RFC 4180: a quote is doubled, and a cell may span lines. */
export const QUOTE_CSV = 1;
/** As CSV within one line; a quote that does not close is text. */
export const QUOTE_TSV = 2;
export const QUOTE_BACKSLASH = 3;
/** As the last, but only three cells are quoted, and a quote in them may be bare. */
export const QUOTE_S3 = 4;

// How NULL is spelled in a cell, as bits.
export const NULL_IF_EMPTY = 1;
export const NULL_IF_DASH = 2;
export const NULL_IF_HIVE = 4;

// What a scan has come across, as bits.
export const SAW_OTHER_OFFSET = 1;
export const SAW_YEARLESS_TIME = 2;
export const SAW_AMBIGUOUS_ZONE = 4;

// These stand for the offset of a time that has none, of a name with several meanings, and of a word that is no zone's.
export const NO_OFFSET = 1 << 30;
export const AMBIGUOUS_OFFSET = NO_OFFSET + 1;
export const UNKNOWN_OFFSET = NO_OFFSET + 2;

// How to read a date such as 03/05/2026.
export const NO_DATE_ORDER = 0;
export const DAY_FIRST = 1;
export const MONTH_FIRST = 2;
/** As in Spark's 26/03/05. */
export const YEAR_FIRST = 4;

// The words of the scan's tally, and of each entry in its list of skipped lines.
export const TALLY_LINES = 0;
export const TALLY_BLANK = 1;
export const TALLY_HEADERS = 2;
export const TALLY_SKIPPED = 3;
export const TALLY_INDENTED = 4;
export const TALLY_CURSOR = 5;
export const TALLY_STOPPED_BY = 6;
export const TALLY_IN_STRETCH = 7;
export const TALLY_WORDS = 8;
export const SKIP_START = 0;
export const SKIP_END = 1;
export const SKIP_REASON = 2;
export const SKIP_POSITION = 3;
export const SKIP_LINE = 4;
export const SKIP_WORDS = 5;
