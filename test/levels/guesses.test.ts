import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { validate } from '../../src/validate.js';
import { awsEnvironment } from '../support/aws-environment.js';
import { compareQueries, differingRows, withTables } from '../support/compare-queries.js';
import { startFakeS3 } from '../support/fake-s3.js';

const INSTANT = `TIMESTAMP '2024-01-01' + to_microseconds(i * 1000003)`;
const asText = (instant) => `strftime(${instant}, '%Y-%m-%dT%H:%M:%S.%fZ')`;
const onlyRows = { validationConfiguration: { metricsValidation: false, schemaValidation: false } };

describe.each([
  ['a small table', 100],
  ['a sampled table', 60_000],
])('a timestamp unlike the others at the end of %s', (_, count) => {
  const table = (usual, last) =>
    `SELECT i AS id, CASE WHEN i < ${count - 1} THEN ${usual} ELSE ${last} END AS v FROM range(${count}) AS t(i)`;
  const NOON = `TIMESTAMP '2024-06-01 12:00:00'`;

  test.each([
    ['another zone', table(INSTANT, NOON), `'2024-06-01 14:00:00+02'`, 0],
    ['more zeros', table(INSTANT, NOON), `'2024-06-01T12:00:00.000000000Z'`, 0],
    ['a digit below a microsecond', table(INSTANT, NOON), `'2024-06-01T12:00:00.0000001Z'`, 1],
    ['text that is no timestamp, against NULL', table(INSTANT, 'NULL'), `'2024-06-01T12:00:00.00000xZ'`, 1],
    ['NULL', table(INSTANT, 'NULL'), 'NULL', 0],
    [
      'nanoseconds on both sides',
      table(`(${INSTANT})::TIMESTAMP_NS`, `TIMESTAMP_NS '2024-06-01 12:00:00.000000007'`),
      `'2024-06-01T12:00:00.000000007Z'`,
      0,
    ],
    [
      'nanoseconds that were lost with a microsecond',
      table(`(${INSTANT})::TIMESTAMP_NS`, `TIMESTAMP_NS '2024-06-01 12:00:00.000005007'`),
      `'2024-06-01T12:00:00.000000Z'`,
      1,
    ],
  ])('%s', async (_, source, last, differing) => {
    const target = table(asText(INSTANT), last);
    for (const indexColumnList of [['id'], undefined]) {
      await withTables({ source, target, entry: { ...onlyRows, indexColumnList } }, async (run) => {
        const report = await run();
        expect(differingRows(report)).toEqual(indexColumnList ? [differing, 0, 0] : [0, differing, differing]);
        expect(report.rows).toEqual((await run({ noShortcuts: true })).rows);
      });
    }
  });
});

test('a wrong guess on S3 reads the objects again', async () => {
  const s3 = await startFakeS3();
  onTestFinished(() => s3.stop());
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const [name, value] of Object.entries(awsEnvironment(s3.endpoint))) vi.stubEnv(name, value);
  const files = (value) =>
    [0, 1, 2].map((part) => `SELECT i AS id, ${value} AS v FROM range(${part}, 150000, 3) AS t(i)`);
  const odd = `CASE i WHEN 149999 THEN 'never' ELSE ${asText(INSTANT)} END`;
  await withTables({ source: files(INSTANT), target: files(odd) }, async (_, folder) => {
    for (const role of ['source', 'target']) {
      for (const name of readdirSync(join(folder, role)))
        s3.objects.set(`${role}/${name}`, readFileSync(join(folder, role, name)));
    }
  });
  const { tables } = await validate({ source: 's3://lake/source', target: 's3://lake/target', key: ['id'] });
  expect(differingRows(tables[0])).toEqual([1, 0, 0]);
});

test('a rule that accepts text which is no timestamp does not take the partner of a NULL', async () => {
  const table = (a, value) => `SELECT ${a} AS a, CASE WHEN i <> 1 THEN ${value} END AS v FROM range(3) AS t(i)`;
  const acceptedTransformations = [
    { column: 'v', sourceValue: '1900-01-01T00:00:00Z', targetValue: '' },
    ...['0', '1', '2'].map((sourceValue) => ({ column: 'a', sourceValue, targetValue: '9' })),
  ];
  const [source, target] = [table('i', `TIMESTAMP '1900-01-01'`), table(9, `'1900-01-01T00:00:00.000000Z'`)];
  const report = await compareQueries({ source, target, entry: { ...onlyRows, acceptedTransformations } });
  expect(differingRows(report)).toEqual([0, 0, 0]);
});

describe('timestamps that differ in the first rows of a large table', () => {
  const entry = { ...onlyRows, indexColumnList: ['id'] };
  const table = (id, v, n, rest = '') => `SELECT ${id} AS id, ${v} AS v, ${n} AS n FROM range(2000000) AS t(i) ${rest}`;

  test('hide no other difference, and are not taken for the rest of their column', async () => {
    const shifted = asText(`${INSTANT} + to_hours((i < 1500000)::INTEGER)`);
    const target = table('i', shifted, 'CASE i WHEN 1999990 THEN -1 ELSE i END', 'WHERE i <> 1999999');
    const report = await compareQueries({ source: table('i', INSTANT, 'i'), target, entry });
    expect(differingRows(report)).toEqual([1_500_001, 1, 0]);
    expect(report.rows.columns).toMatchObject([
      { name: 'v', mismatched: 1_500_000 },
      { name: 'n', mismatched: 1 },
    ]);
  });

  test('are no difference where their rows only share a key', async () => {
    const id = 'i % 1000000';
    const target = table(id, asText(INSTANT), 0, 'ORDER BY i < 1000000, i');
    expect(differingRows(await compareQueries({ source: table(id, INSTANT, 0), target, entry }))).toEqual([0, 0, 0]);
  });
});
