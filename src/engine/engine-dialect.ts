import { type Dialect, STANDARD_SQL } from '../connectors/warehouse/dialect.js';
import { literal } from './sql.js';

/**
 * Spelling a 128-bit decimal takes a long division. Its sort key is a byte for NULL, and then the unscaled value in
 * big-endian order with the top bit flipped.
 */
function wideUnscaled(decimal: string): string {
  const flipped = `TRY_CAST(create_sort_key(abs(${decimal}), 'asc nulls last')[2:] AS UUID)::UHUGEINT`;
  return `((1 - 2 * (${decimal} < 0)::INTEGER) * (${flipped} & ${2n ** 127n - 1n}::UHUGEINT)::HUGEINT)`;
}

/** The embedded engine as one more dialect, so that files can be checked against a warehouse. */
export const ENGINE_DIALECT: Dialect = {
  ...STANDARD_SQL,
  name: 'DuckDB',
  literal,
  // Only numbers come this way. The rest are spelled by their canonical form.
  exactText: ({ sql }) => `CAST(${sql} AS VARCHAR)`,
  byteLength: (text) => `strlen(${text})`,
  unscaled({ sql, type }) {
    if (type.kind !== 'decimal') return sql;
    if (type.precision + type.scale <= 17) return `(${sql} * 1${'0'.repeat(type.scale)})::BIGINT`;
    return type.precision <= 18 ? `replace(${sql}::VARCHAR, '.', '')::BIGINT` : wideUnscaled(sql);
  },
  sum: (whole) => `sum(${whole})`,
  isFinite: (float) => `isfinite(${float})`,
  md5: { hex: (text) => `md5(${text})`, number: (text) => `('0x' || md5(${text})[18:])::BIGINT` },
  edgeValues: [],
};
