import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { Report, TableReport } from '../../src/reports/report.js';
import type { Answer } from '../data/migration.js';
import { readJson, writeJson } from '../json-file.js';
import type { Bench, Trial } from '../scenario.js';

export type Workflow = Record<string, unknown>;

/** What is checked of a table's report. */
export interface Outcome {
  verdict: string;
  schema: string;
  metrics: string;
  rows?: { matched: number; mismatched: number; missing: number; extra: number; columns: object };
}

function outcomeOf({ verdict, schema, metrics, rows }: TableReport): Outcome {
  const levels = { verdict, schema: schema.status, metrics: metrics.status };
  if (rows.status === 'skipped') return { ...levels, rows: undefined };
  const { matched, mismatched, missing, extra } = rows;
  const columns = Object.fromEntries(rows.columns.map((column) => [column.name, column.mismatched]));
  return { ...levels, rows: { matched, mismatched, missing, extra, columns } };
}

/** For an Iceberg target. With no key, a changed row is one missing and one extra. */
export function expectedOutcome({ rows, changed, lost, loadedTwice = 0, column }: Answer, hasKey = true): Outcome {
  const [mismatched, unpaired] = hasKey ? [changed, 0] : [0, changed];
  const columns = mismatched > 0 ? { [column!]: mismatched } : {};
  return {
    verdict: changed + lost + loadedTwice > 0 ? 'fail' : 'pass',
    schema: 'pass',
    metrics: 'skipped',
    rows: {
      matched: rows - changed - lost,
      mismatched,
      missing: lost + unpaired,
      extra: loadedTwice + unpaired,
      columns,
    },
  };
}

/** What a query of `baseline-sql.ts` must answer. */
export const unmatchedRows = ({ changed, lost, loadedTwice = 0 }: Answer): number[] => [
  changed + lost,
  changed + loadedTwice,
];

export interface Validation extends Pick<Trial, 'rows' | 'baseline' | 'env' | 'note'> {
  workflow: Workflow;
  expected: Outcome[];
}

/** `validate` on a workflow, with a JSON report. */
export function validation({ scratch, out }: Bench, { workflow, expected, ...rest }: Validation): Trial {
  const [path, json] = [writeJson(join(scratch, 'workflow.json'), workflow), join(out, 'report.json')];
  return {
    ...rest,
    command: ['validate', path, '--json', json],
    exitCode: Number(expected.some(({ verdict }) => verdict === 'fail')),
    library: { call: 'validate', options: { workflow: path, reports: { json } } },
    check: () => assert.deepEqual(readJson<Report>(json).tables.map(outcomeOf), expected),
  };
}
