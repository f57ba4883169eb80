import { DuckDBInstance } from '@duckdb/node-api';

/** Runs a query in DuckDB, in which `$1` is the file. */
export async function readBack(sql, file) {
  const connection = await (await DuckDBInstance.create()).connect();
  await connection.run("SET TimeZone = 'UTC'");
  const reader = await connection.runAndReadAll(sql, [file]);
  connection.closeSync();
  return { types: reader.columnTypes().map(String), rows: reader.getRowsJson() };
}
