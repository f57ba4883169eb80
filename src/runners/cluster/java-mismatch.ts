// Knows from Java's own words when a Hadoop or a Spark is on a Java that is too old or too new for it.

/** Class files of version 52 are those of Java 8. */
const FIRST_CLASS_VERSION = 44;

const TOO_OLD = [
  /UnsupportedClassVersionError.*?(?:class file|major\.minor) version (\d+).*/,
  /class file has wrong version (\d+).*/,
  /Unrecognized option: --(?:add-opens|add-exports|add-modules|enable-native-access).*/,
];

const TOO_NEW = [
  // From Java 23 on, with the end of the security manager.
  /UnsupportedOperationException: getSubject is .*/,
  /Enabling a Security Manager is not supported.*/,
  // From Java 16 on, which closes its modules.
  /(?:InaccessibleObjectException|IllegalAccessError): .*module java\.base does not.*/,
  /Unsupported class file major version \d+/,
];

const firstMatch = (signs: readonly RegExp[], text: string) => signs.map((sign) => sign.exec(text)).find(Boolean);

/** The cause and the remedy, if the output of a command that failed shows such a mismatch. */
export function javaMismatch(title: string, output: string): string | undefined {
  const where = 'here and on the nodes';
  const old = firstMatch(TOO_OLD, output);
  if (old) {
    const java = old[1] ? `Java ${Number(old[1]) - FIRST_CLASS_VERSION} or newer` : 'a newer Java';
    return `this ${title} cannot start on a Java so old. Set JAVA_HOME to ${java}, ${where}.\nJava said: ${old[0]}`;
  }
  const recent = firstMatch(TOO_NEW, output);
  if (!recent) return undefined;
  const remedy = `Upgrade ${title}, or set JAVA_HOME to an older Java that it supports, ${where}`;
  return `this ${title} cannot start on a Java so new. ${remedy}.\nJava said: ${recent[0]}`;
}
