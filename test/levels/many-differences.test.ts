import { describe, expect, test } from 'vitest';
import { differingRows, withTables } from '../support/compare-queries.js';

const onlyRows = { validationConfiguration: { metricsValidation: false } };

/** The report on the rows, which the comparer alone must give too. */
function checked(source, target, entry, options = {}) {
  return withTables({ source, target, entry: { ...onlyRows, ...entry } }, async (run) => {
    const report = await run(options);
    expect(report.rows).toEqual((await run({ noShortcuts: true })).rows);
    return report;
  });
}

describe('columns that share a hint', () => {
  const table = (changes = '') => `SELECT * ${changes && `REPLACE (${changes})`} FROM (
    SELECT i AS id, i % 9 AS m, i % 11 AS n, 'first ' || i AS a, 'second ' || i AS b, 'third ' || i AS c FROM range(30000) AS t(i))`;
  const inRow7 = (column, value) => `CASE id WHEN 7 THEN ${value} ELSE ${column} END AS ${column}`;

  test.each([
    ['a letter that moved to the next', `${inRow7('a', `'first '`)}, ${inRow7('b', `'7second 7'`)}`, { a: 1, b: 1 }],
    ['a text that moved whole', `${inRow7('a', 'NULL')}, ${inRow7('b', 'a || b')}`, { a: 1, b: 1 }],
    ['two numbers exchanged', `${inRow7('m', 9)}, CASE id WHEN 9 THEN 7 ELSE n END AS n`, { m: 1, n: 1 }],
    ['one whole text and one cell of another', `upper(b) AS b, ${inRow7('c', `''`)}`, { b: 30_000, c: 1 }],
    ['one whole number and one cell of text', `n + 1 AS n, ${inRow7('a', `''`)}`, { n: 30_000, a: 1 }],
  ])('show %s', async (_, changes, expected) => {
    const { rows } = await checked(table(), table(changes), { indexColumnList: ['id'] });
    expect(Object.fromEntries(rows.columns.map(({ name, mismatched }) => [name, mismatched]))).toEqual(expected);
  });
});

describe('more keyless rows differ than fit in memory', () => {
  const table = (a, { more = '', count = 150_000, where = 'true' } = {}) =>
    `SELECT i // 2 AS pair, 'text ' || i // 2 AS t, repeat('x', 40) || i // 2 AS u, ${more} ${a} AS a FROM range(${count}) AS t(i) WHERE ${where}`;
  const manyColumns = {
    more: Array.from({ length: 60 }, (_, at) => `i // 2 % ${at + 7} AS c${at},`).join(''),
    count: 40_000,
  };
  const document = (text) => ({ more: `printf('${text}', i // 2 % 5) AS j,` });
  const json = { sourceColumnTypes: { j: 'SUPER' } };
  const accepted = { acceptedTransformations: [{ column: 'a', sourceValue: '0', targetValue: '1' }] };

  test.each([
    ['every row', table(0), table(1), {}, 150_000],
    ['most rows', table(0), table('(i >= 30000)::INTEGER'), {}, 120_000],
    ['one of each two copies', table(0), table('i % 2'), {}, 75_000],
    ['every row but one copy', table(0), table('(i <> 7)::INTEGER'), {}, 149_999],
    ['the last column of a wide table', table(0, manyColumns), table(1, manyColumns), {}, 40_000],
    ['most of that column', table(0, manyColumns), table('(i > 6)::INTEGER', manyColumns), {}, 39_993],
    [
      'most rows, where the others are only respelled',
      table(0, document('[%d]')),
      table('(i >= 30000)::INTEGER', document('[%d.00000000000000000000]')),
      json,
      120_000,
    ],
    ['most rows, where the others are accepted', table(0), table('1 + (i >= 30000)::INTEGER'), accepted, 120_000],
  ])('%s', async (_, source, target, entry, differing) => {
    expect(differingRows(await checked(source, target, entry, { memoryBytes: 150e6 }))).toEqual([
      0,
      differing,
      differing,
    ]);
  });

  test('the rows of one file', async () => {
    const [kept, changed] = [{ where: 'i < 30000' }, { where: 'i >= 30000' }];
    const [source, target] = [[table(0, kept), table(0, changed)], table('(i >= 30000)::INTEGER')];
    const { rows } = await checked(source, target, {}, { memoryBytes: 150e6 });
    expect(rows.patterns).toEqual([
      { rows: 'missing', count: 120_000, kind: 'file', file: expect.stringMatching(/1\.parquet$/) },
    ]);
  });
});

describe('more rows are loaded twice than fit in memory', () => {
  const table = (where = 'true', a = 'i') =>
    `SELECT i AS id, ${a} AS a, 'text ' || i AS t, repeat('x', 40) || i AS u FROM range(120000) AS t(i) WHERE ${where}`;
  const all = (...tables) => tables.join(' UNION ALL ');
  const copies = (count) => [{ rows: 'extra', count, kind: 'copies' }];

  test.each([
    ['and nothing else', all(table(), table()), [0, 0, 120_000], copies(120_000)],
    ['and some thrice', all(table(), table('i > 9999'), table('i > 99999')), [0, 0, 130_000], copies(130_000)],
    [
      'and one copy is changed',
      all(table(), table('true', 'CASE i WHEN 7 THEN 0 ELSE i END')),
      [0, 0, 120_000],
      undefined,
    ],
    [
      'and one other row is changed',
      all(table('true', 'CASE i WHEN 7 THEN 0 ELSE i END'), table('i > 9999')),
      [1, 0, 110_000],
      copies(110_000),
    ],
    ['and one row is lost', all(table('i <> 7'), table('i <> 7')), [0, 1, 119_999], copies(119_999)],
  ])('%s', async (_, target, expected, patterns) => {
    const report = await checked(table(), target, { indexColumnList: ['id'] }, { memoryBytes: 150e6 });
    expect(differingRows(report)).toEqual(expected);
    expect(report.rows.patterns.filter(({ kind }) => kind === 'copies')).toEqual(patterns ?? []);
  });

  test('beside files that cancel, where a key also repeats', async () => {
    const [many, odd] = [table().replace('120000', '300000'), table('i = 7', '-1::BIGINT')];
    const report = await checked(
      [many, odd],
      [many, all(many, odd)],
      { indexColumnList: ['id'] },
      { memoryBytes: 150e6 },
    );
    expect(report.rows.patterns).toEqual(copies(300_000));
  });
});

describe('the file of missing rows that repeat', () => {
  const twice = (id) => `SELECT ${id}::BIGINT AS id FROM range(2)`;
  const shared = (order) => `SELECT i + 100000 AS id FROM range(120000) AS t(i) ORDER BY i ${order}`;

  test('is not named where their copies lie in two', async () => {
    const { rows } = await checked([twice(1), twice(1), twice(3)], `${twice(3)} UNION ALL ${twice(2)}`, {});
    expect(rows.patterns).toEqual([]);
  });

  test('is named where as many other rows repeat in the same bucket of the target', async () => {
    const bucket = (id) => `hash(hash(${id}::BIGINT, false)) & 1023`;
    const other = `(SELECT min(i) FROM range(2, 99999) AS t(i) WHERE ${bucket('i')} = ${bucket(1)})`;
    const { rows } = await checked([shared('ASC'), twice(1)], [shared('DESC'), twice(other)], {
      indexColumnList: ['id'],
    });
    expect(rows.patterns).toContainEqual({
      rows: 'missing',
      count: 2,
      kind: 'file',
      file: expect.stringMatching(/1\.parquet$/),
    });
  });
});
