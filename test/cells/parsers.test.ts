import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson, MAX_JSON_DEPTH } from '../../src/cells/canonical-json.js';
import { canonicalNumber } from '../../src/cells/canonical-number.js';
import { quickRespelling } from '../../src/cells/quick-json.js';
import { textOf } from '../../src/cells/text-functions.js';
import { TIMESTAMP_DOMAIN } from '../../src/cells/time-domains.js';
import { layoutIn, parseLayout } from '../../src/cells/timestamp-layout.js';
import { FAIL_THE_GUESS } from '../../src/engine/engine-error.js';
import { literal } from '../../src/engine/sql.js';
import { TEXT } from '../../src/types/logical-type.js';
import { withSession } from '../support/session.js';

const seed = 20270102;

/** Each text, and copies with one or two characters replaced, added or removed. */
function mutated(texts: string[], alphabet: string, count: number): string[] {
  const edit = fc.tuple(fc.nat(60), fc.nat(1), fc.constantFrom('', ...alphabet));
  const edited = fc
    .tuple(fc.constantFrom(...texts), fc.array(edit, { maxLength: 2 }))
    .map(([text, edits]) =>
      edits.reduce(
        (now, [at, cut, put]) => now.slice(0, at % now.length) + put + now.slice((at % now.length) + cut),
        text,
      ),
    );
  return [...new Set(fc.sample(edited, { seed, numRuns: count }))];
}

function evaluate(texts: string[], columns: string) {
  const rows = `SELECT unnest([${texts.map(literal)}]) AS text, unnest(range(${texts.length})) AS place`;
  return withSession((session) => session.rows(`SELECT ${columns} FROM (${rows}) ORDER BY place`));
}

/** The contract's timestamp text, read by hand: nanoseconds since 1970, or undefined. */
function instantOf(text: string): bigint | undefined {
  const match =
    /^(\d{4,6})-(\d\d)-(\d\d)[T ](\d\d):(\d\d):(\d\d)(?:\.(\d{1,9}))?(?: ?(?:Z|([+-])(\d\d)(?::?(\d\d))?))?$/.exec(
      text,
    );
  if (!match) return undefined;
  const [year, month, day, hour, minute, second] = match.slice(1, 7).map(Number);
  const [offsetHours, offsetMinutes] = [Number(match[9] ?? 0), Number(match[10] ?? 0)];
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  if (
    date.getUTCMonth() !== month - 1 ||
    Math.max(hour, offsetHours) > 23 ||
    Math.max(minute, second, offsetMinutes) > 59
  )
    return undefined;
  const offset = (offsetHours * 60 + offsetMinutes) * (match[8] === '-' ? -1 : 1);
  const seconds = date.getTime() / 1000 + hour * 3600 + (minute - offset) * 60 + second;
  return BigInt(seconds) * 10n ** 9n + BigInt((match[7] ?? '').padEnd(9, '0'));
}

const SPELLINGS = [
  '2024-02-29T23:59:59.123456Z',
  '0001-01-01 00:00:00',
  '2024-11-11T11:11:11.111',
  '2023-10-10 10:10:10.1234560 -0830',
  '1969-12-31T23:59:59.999999000+05:30',
];

test.each(SPELLINGS)('damaged timestamps like %s are read as the contract says, or not at all', async (good) => {
  const texts = [...SPELLINGS, ...mutated([good], '0123456789-+:.TZtz \t\n٣', 15_000)].filter(
    (text) => !/^\d{6}/.test(text),
  );
  const reader = TIMESTAMP_DOMAIN.text({ type: TEXT, stored: TEXT, layout: layoutIn([good]) });
  expect(await evaluate([good], `${parseLayout(layoutIn([good]), 'text')} IS NOT NULL`)).toEqual([[true]]);
  const guessed = await evaluate(texts, `epoch_us(${reader.guessing.parse('text').replace(FAIL_THE_GUESS, 'NULL')})`);
  expect(texts.filter((text, at) => guessed[at][0] !== null && guessed[at][0] * 1000n !== instantOf(text))).toEqual([]);
  const parsed = reader.parse('text');
  const rows = await evaluate(texts, `epoch_us(${parsed}), ${reader.rest('text', `(${parsed})`)}`);
  const read = rows.map(([micros, rest]) => (micros === null ? rest : micros * 1000n + BigInt(rest ?? 0)));
  expect(texts.filter((text, at) => read[at] !== (instantOf(text) ?? text))).toEqual([]);
  expect(texts.filter((text) => instantOf(text) !== undefined).length).toBeGreaterThan(100);
});

test.each([
  [
    'flat',
    '{"b":1,"a/~":[1.25,"x\\u0000",null],"-":0.12345678901234}',
    '{"-": 0.12345678901234, "a/~": [1.25, "x\\u0000", null], "b": 1}',
  ],
  ['sorted', '{"a":{"c":[1,2],"d":"é"},"b":0.5}', '{"b": 0.50, "a": {"d": "\\u00e9", "c": [1, 2]}}'],
  [
    'nested',
    '{"b":123456789012345678,"a":[{"c":null,"":1234567.12345678}]}',
    '{"a": [{"": 1234567.12345678, "c": null}], "b": 123456789012345678}',
  ],
])('the quick respelling of %s documents keeps their meaning', async (_, compact, spaced) => {
  const traps = ['{"b":1}', '{"b":1,"b":1}', '{"b":1,}', '{,"b":1}', '{"b":null}', '{}', '1', '[1, NULL, NULL]'];
  const texts = [compact, spaced, ...traps, ...mutated([compact, spaced], '0159.eE-,:"\\ab[]{} /N', 20_000)];
  const { apply, isUsualIn } = quickRespelling({ source: [compact], target: [spaced] });
  const respelled = (await evaluate(texts, `encode(${apply('text')})`)).map(([bytes]) => textOf(bytes));
  expect(texts.filter((text, at) => canonicalJson(respelled[at]) !== canonicalJson(text))).toEqual([]);
  expect(respelled[0]).toBe(respelled[1]);
  expect(isUsualIn).toEqual({ source: respelled[0] === compact, target: false });
  expect(respelled.filter((text, at) => text !== texts[at]).length).toBeGreaterThan(150);
});

test('canonical JSON keeps the value and forgets the spelling', () => {
  const reversed = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  fc.assert(
    fc.property(fc.json({ stringUnit: 'binary' }), (text) => {
      expect(JSON.parse(canonicalJson(text))).toEqual(JSON.parse(text));
      expect(canonicalJson(JSON.stringify(JSON.parse(text), reversed, 2))).toBe(canonicalJson(text));
    }),
    { seed, numRuns: 500 },
  );
});

test('JSON past the depth limit is refused', () => {
  const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);
  expect(canonicalJson(nested(MAX_JSON_DEPTH))).toBe(nested(MAX_JSON_DEPTH));
  expect(() => canonicalJson(nested(1_000_000))).toThrow('more than 1000 levels');
});

test.each([
  ['007.50', '7.5'],
  ['-0.0e7', '0'],
  ['1.5E3', '1500'],
  ['-25e-4', '-0.0025'],
  ['10e999999999999999999', '1e1000000000000000000'],
  ['.', undefined],
  ['1e', undefined],
  ['1 ', undefined],
])('the number %s is %s', (text, canonical) => expect(canonicalNumber(text)).toBe(canonical));
