import { SMALL_TABLE_ROWS, SOURCE_FILES, withFewCells } from '../data/migration.js';
import type { Fault } from '../data/rows.js';
import * as shapes from '../data/shapes.js';
import type { Scenario } from '../scenario.js';
import { AGGREGATES, FULL_JOIN, GROUP_BY_ALL } from './baseline-sql.js';
import { duckdbBaseline, type FileCase, fileValidation } from './file-validation.js';
import { validation } from './validation.js';

const { PARCELS, PLAIN } = shapes;

export const WHOLE_COLUMN: Fault = { changed: { column: 'sent', to: '@ + INTERVAL 1 HOUR', where: 'true' } };
const ROUNDED: Fault = { changed: { column: 'fee', to: 'floor(@) + 1', where: 'true' } };
const NATIVE = { shape: PLAIN, layout: 'native', entry: { tableType: 'native' } } as const;
const FULL_INGEST = { tableType: 'iceberg', icebergConfig: { icebergSpec: 'v3', loadMode: 'FULL_INGEST' } };

/** 300 tables, or fewer where `--rows` does not fill as many. */
export function manyTables(size: number): FileCase {
  return { shape: PARCELS, rows: SMALL_TABLE_ROWS, tables: Math.min(300, Math.ceil(size / SMALL_TABLE_ROWS)) };
}

/** 5,000 files of 100 rows, or fewer likewise. */
function smallFiles(size: number): FileCase {
  const sourceFiles = Math.min(5000, Math.ceil(size / 100));
  return { shape: shapes.NARROW, rows: sourceFiles * 100, sourceFiles };
}

const CASES: Record<string, (rows: number) => FileCase> = {
  'many-tables': manyTables,
  'redshift-equal': (rows) => ({ shape: PARCELS, rows }),
  'redshift-registered': (rows) => ({ shape: shapes.STAGED_PARCELS, rows, layout: 'registered' }),
  'redshift-few-cells': (rows) => withFewCells(PARCELS, rows),
  'redshift-whole-column': (rows) => ({ shape: PARCELS, rows, fault: WHOLE_COLUMN }),
  'redshift-lost-file': (rows) => ({ shape: PARCELS, rows, fault: { lost: `i % ${SOURCE_FILES} = 5` } }),
  'redshift-loaded-twice': (rows) => ({
    shape: PARCELS,
    rows: Math.ceil(rows / 2),
    fault: { loadedTwice: 'true' },
    comparison: GROUP_BY_ALL,
  }),
  'redshift-no-key': (rows) => ({ ...withFewCells({ ...PARCELS, key: [] }, rows), comparison: GROUP_BY_ALL }),
  'redshift-no-key-whole-column': (rows) => ({
    shape: { ...PARCELS, key: [] },
    rows: Math.ceil(rows / 2),
    fault: WHOLE_COLUMN,
    comparison: GROUP_BY_ALL,
  }),
  'redshift-no-key-loaded-twice': (rows) => ({
    shape: { ...PARCELS, key: [] },
    rows: Math.ceil(rows / 2),
    fault: { loadedTwice: 'true' },
    comparison: GROUP_BY_ALL,
  }),
  'sqlserver-v3': (rows) => ({ shape: shapes.LEDGER, rows, formatVersion: 3, entry: FULL_INGEST }),
  'native-metrics-only': (rows) => ({
    ...NATIVE,
    rows,
    entry: { ...NATIVE.entry, validationConfiguration: { rowValidation: false } },
    comparison: AGGREGATES,
    outcome: { verdict: 'warn', metrics: 'pass', rows: undefined },
  }),
  'native-whole-column': (rows) => ({ ...NATIVE, rows, fault: ROUNDED, outcome: { metrics: 'fail' } }),
  'glue-nested': (rows) => withFewCells(shapes.VISITS, rows),
  msk: (rows) => ({
    ...withFewCells(shapes.EVENTS, Math.ceil(rows / 2)),
    comparison: { ...FULL_JOIN, name: 'read_json and full join' },
  }),
  'text-key': (rows) => withFewCells(shapes.TEXT_KEY, rows),
  'composite-key': (rows) => withFewCells(shapes.COMPOSITE_KEY, rows),
  'repeated-key': (rows) => ({ ...withFewCells(shapes.REPEATED_KEY, rows), comparison: GROUP_BY_ALL }),
  'respelled-json': (rows) => ({
    shape: shapes.DOCUMENTS,
    rows,
    comparison: { ...FULL_JOIN, name: 'json_normalize and full join' },
  }),
  'wide-table': (rows) => withFewCells(shapes.WIDE, Math.ceil(rows / 25)),
  'position-deletes': (rows) => ({
    shape: PARCELS,
    rows,
    layout: 'updated',
    comparison: { ...FULL_JOIN, name: 'anti join and full join' },
  }),
  'small-files': smallFiles,
};

const SMALL_TABLE: Scenario = {
  name: 'small-table',
  async prepare(bench) {
    const baseline = duckdbBaseline(bench, 'open DuckDB, one query', ['SELECT 1'], [[1]]);
    return validation(bench, { ...(await fileValidation(bench, manyTables(1))), baseline });
  },
};

export const FILE_SCENARIOS: Scenario[] = [
  SMALL_TABLE,
  ...Object.entries(CASES).map(([name, caseOf]): Scenario => {
    return { name, prepare: async (bench) => validation(bench, await fileValidation(bench, caseOf(bench.size))) };
  }),
];
