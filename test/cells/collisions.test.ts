import { expect, test } from 'vitest';
import { chooseForm } from '../../src/cells/choose-form.js';
import { readInline } from '../../src/cells/form.js';
import { hashInputs, joinedTextInputs } from '../../src/cells/hash-cell.js';
import { engineType } from '../../src/engine/sql.js';
import { parseTypeName } from '../../src/types/platform-types.js';
import { withSession } from '../support/session.js';

/** `COLLISION_VALUES=2000000 npx vitest run test/cells/collisions` is the longest search that the families allow. */
const COUNT = Number(process.env.COLLISION_VALUES ?? 100_000);

const digit = (place: number) => `(i // ${10 ** place} % 10)`;
const everyEighth = (padding: string) =>
  [0, 1, 2, 3, 4, 5, 6].map((place) => `'${padding}' || ${digit(place)}`).join(' || ');
const signed = 'CASE WHEN i % 2 = 0 THEN i // 2 ELSE -1 - i // 2 END';
const bits = `list_transform(range(22), lambda b: (i >> b) & 1)`;

// Each gives another value for every i.
const FAMILIES = [
  ['neighbouring ids and their negatives', 'int', signed],
  ['ids that differ in either half', 'bigint', '((i % 2000) << 32) + i // 2000'],
  ['cents around zero', 'decimal(12,2)', `(${signed}) * 0.01`],
  ['wide decimals around zero', 'decimal(38,2)', `(${signed}) * 0.01`],
  ['wide decimals that differ in either half', 'decimal(38,0)', '((i % 2000)::HUGEINT << 64) + i // 2000'],
  [
    'wide decimals with equal halves, and their negatives',
    'decimal(38,0)',
    `(${signed})::HUGEINT * ((1::HUGEINT << 64) + 1)`,
  ],
  [
    'wide decimals with halves on either side of zero',
    'decimal(38,0)',
    '(i % 2000 - 1000)::HUGEINT * (1::HUGEINT << 64) + i // 2000 - 25',
  ],
  ['neighbouring floats and their negatives', 'double', `(1 + i // 2 * pow(2, -52)) * (1 - i % 2 * 2)`],
  ['days', 'date', `DATE '0001-01-01' + i::INTEGER`],
  ['microseconds and hours', 'timestamp', `TIMESTAMP '2024-01-01' + to_microseconds(i % 1000) + to_hours(i // 1000)`],
  ['nanoseconds', 'timestamp(9)', `{micros: TIMESTAMP '2024-01-01' + to_microseconds(i // 1000), nanos: i % 1000}`],
  ['times of day', 'time', 'i * 1000'],
  ['short codes', 'string', `'A' || i`],
  ['codes that differ in every eighth byte', 'string', everyEighth('order-0')],
  ['codes that differ in every fourth byte', 'string', everyEighth('-x-')],
  ['text that differs in its length', 'string', `repeat(' ', i % 200) || i // 200`],
  [
    'bytes that differ in the top bit of every eighth',
    'binary',
    `unhex(array_to_string(list_transform(${bits}, lambda b: '00000000000000' || b * 8 || '0'), ''))`,
  ],
  ['UUIDs that differ in either half', 'uuid', `printf('%016x%016x', i % 2000, i // 2000)`],
  ['UUIDs with equal halves', 'uuid', `printf('%016x%016x', i, i)`],
  [
    'UUIDs whose halves step by the golden ratio',
    'uuid',
    `repeat(printf('%016x', (i::HUGEINT * 11400714819323198485 % (1::HUGEINT << 64))::UBIGINT), 2)`,
  ],
  ['lists with leading zeros and NULLs', 'array<int>', `list_transform(${bits}[:22 - i % 2], lambda b: nullif(b, 1))`],
  [
    'regrouped lists',
    'array<array<int>>',
    `list_transform(string_split(array_to_string(${bits}, ''), '1'), lambda run: list_transform(range(length(run)), lambda b: 7))`,
  ],
  ['structs with exchanged fields', 'struct<a:int,b:int>', '{f0: nullif(i % 2000, 0), f1: nullif(i // 2000, 0)}'],
  ['maps with exchanged values', 'map<string,int>', `MAP {'a': i % 2000, 'b': i // 2000}`],
];

test.each(FAMILIES)('no fingerprint collides among %s', async (_, typeName, value) => {
  const type = parseTypeName(typeName.includes('<') || typeName === 'string' ? 'glue' : 'parquet', typeName);
  const form = chooseForm({ source: { type, stored: type }, target: { type, stored: type } }, { binaryAsText: 'hex' });
  const stored = `SELECT (${value})::${engineType(type)} AS raw FROM range(${COUNT}) AS t(i)`;
  await expectNoCollision(hashInputs(form, 'v'), `(SELECT ${readInline(form, 'source', 'raw')} AS v FROM (${stored}))`);
});

test.each([
  ['every eighth byte of the last', `'abc'`, `'d'`, everyEighth('order-0')],
  [
    'every eighth byte of the whole',
    `'order-0' || ${digit(0)}`,
    `'order-0' || ${digit(1)}`,
    `'order-0' || ${digit(2)} || 'order-0' || i // 1000`,
  ],
  [
    'where each ends',
    `repeat('x', i % 50)`,
    `repeat('x', i // 50 % 50)`,
    `repeat('x', 100 - i % 50 - i // 50 % 50) || i // 2500`,
  ],
  [
    'which are NULL or empty',
    `CASE i % 2 WHEN 0 THEN '' END`,
    `CASE i // 2 % 2 WHEN 0 THEN '' END`,
    '(i // 4)::VARCHAR',
  ],
])('no fingerprint collides among joined texts that differ in %s', async (_, a, b, c) => {
  const rows = `(SELECT ${a} AS a, ${b} AS b, ${c} AS c FROM range(${COUNT}) AS t(i))`;
  await expectNoCollision(joinedTextInputs(['a', 'b', 'c']), rows);
});

async function expectNoCollision(inputs, rows) {
  const hashes = `SELECT hash(hash(${inputs})) AS h FROM ${rows}`;
  const counts = await withSession((session) =>
    session.row(`SELECT count(DISTINCT h), count(DISTINCT h >> 40), count(DISTINCT h & 16777215) FROM (${hashes})`),
  );
  const [whole, high, low] = counts.map(Number);
  expect(whole).toBe(COUNT);
  // Any 24 of the bits collide about as often as random ones would.
  const byChance = COUNT - 2 ** 24 * -Math.expm1(-COUNT / 2 ** 24);
  for (const distinct of [high, low])
    expect(Math.abs(COUNT - distinct - byChance)).toBeLessThan(6 * Math.sqrt(byChance));
}

test("the engine's own hash does collide, which is why it is guarded", async () => {
  const [distinct] = await withSession((session) =>
    session.row(`SELECT count(DISTINCT hash(${everyEighth('order-0')})) FROM range(100000) AS t(i)`),
  );
  expect(Number(distinct)).toBeLessThanOrEqual(256);
});
