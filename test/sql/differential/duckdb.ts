import { DuckDBInstance } from '@duckdb/node-api';

const DUCKDB_TYPES = { text: 'VARCHAR', integer: 'BIGINT', float: 'DOUBLE', time: 'TIMESTAMPTZ' };

function literal(value) {
  if (value === null) return 'NULL';
  return `'${(value instanceof Date ? value.toISOString() : String(value)).replaceAll("'", "''")}'`;
}

/** DuckDB with the records in a table `log`, numbered in the column `place`. */
export async function openDuckdb({ columns, rows }, zone) {
  const instance = await DuckDBInstance.create(':memory:', { threads: '1' });
  const connection = await instance.connect();
  const definitions = Object.entries(columns).map(([name, type]) => `"${name}" ${DUCKDB_TYPES[type]}`);
  const values = rows.map((row, place) => `(${Object.keys(columns).map((name) => literal(row[name]))}, ${place})`);
  await connection.run(`
    SET TimeZone = '${zone}';
    SET error_on_division_by_zero = false;
    CREATE TABLE log (${definitions}, place INTEGER);
    INSERT INTO log VALUES ${values}`);
  return {
    rows: async (sql) => (await connection.runAndReadAll(sql)).getRowObjectsJS(),
    close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}
