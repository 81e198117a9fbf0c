import { expect, test } from 'vitest';
import { cellsOf, judgeCell } from '../../src/cells/cell.js';
import { readInline } from '../../src/cells/form.js';
import { hashInputs } from '../../src/cells/hash-cell.js';
import { registerTextFunctions, textOf } from '../../src/cells/text-functions.js';
import { engineType, literal } from '../../src/engine/sql.js';
import { parseTypeName } from '../../src/types/platform-types.js';
import { withSession } from '../support/session.js';

/** `TYPE` is stored as itself, and `TYPE as text` as text. */
function column(spec) {
  const [name, storedAs] = spec.split(' as ');
  const type = parseTypeName(name.includes('<') ? 'glue' : name.startsWith('INTERVAL') ? 'teradata' : 'parquet', name);
  const stored = storedAs ? parseTypeName('parquet', storedAs) : type;
  return { index: 0, name: 'v', type, stored, typeName: name };
}

/** A string is the stored text, or the text that is cast to the stored type; `{ sql }` is an expression. */
function stored({ stored }, value) {
  return `(${value?.sql ?? literal(value)})::${engineType(stored)}`;
}

function judge(source, target, values, options = {}) {
  const pair = {
    name: 'v',
    source: column(source),
    target: column(target),
    binaryAsText: 'hex',
    acceptedValues: [],
    ...options,
  };
  const [cell] = cellsOf({ pairs: [pair], key: [] });
  const rows = values.map(([s, t], at) => `(${at}, ${stored(pair.source, s)}, ${stored(pair.target, t)})`);
  return withSession(async (session) => {
    await registerTextFunctions(session);
    const table = await session.materialise(`FROM (VALUES ${rows}) AS v(place, s, t)`);
    const read = `SELECT place, ${readInline(cell.form, 'source', 's')} AS s, ${readInline(cell.form, 'target', 't')} AS t FROM ${table}`;
    const results = await session.rows(`
      SELECT ${judgeCell(cell, 's', 't', 'false')}, hash(${hashInputs(cell.form, 's')}) = hash(${hashInputs(cell.form, 't')}),
        encode(${cell.form.show('s')}), encode(${cell.form.show('t')}) FROM (${read}) ORDER BY place`);
    return results.map(([judgement, sameHash, s, t]) => ({
      verdict: ['equal', 'accepted', 'different'][judgement],
      sameHash,
      shown: [textOf(s), textOf(t)],
    }));
  });
}

const sql = (text) => ({ sql: text });
const nanos = (micros, rest) => sql(`{micros: TIMESTAMP '${micros}', nanos: ${rest}}`);
const NOON = '2024-03-01 12:00:00.12';

// prettier-ignore
const CASES = [
  ['BIGINT', 'BIGINT', { equal: [['9007199254740993', '9007199254740993'], [null, null]], different: [['9007199254740993', '9007199254740992'], [null, '-2930909409056394622'], ['0', null]] }],
  ['INTEGER', 'BIGINT', { equal: [['-1', '-1']], different: [['-1', '4294967295']] }],
  ['BIGINT', 'DECIMAL(38,0)', { equal: [['-9223372036854775808', '-9223372036854775808']], different: [[null, '9223372036854775808'], ['0', '18446744073709551616']] }],
  ['DECIMAL(38,2)', 'DECIMAL(38,2)', { equal: [['7.5', '7.50']], different: [['0.00', '-0.01']] }],
  ['DECIMAL(4,1)', 'DECIMAL(4,2)', { equal: [['7.5', '7.50']], different: [['7.5', '0.75'], ['7.5', '7.51']] }],
  ['DECIMAL(38,0)', 'DECIMAL(38,10)', { equal: [['5', '5']], different: [['5', '5.0000000001'], [null, '0.5'], ['9'.repeat(38), null]] }],
  ['DECIMAL(10,2)', 'VARCHAR', {
    equal: [['7.5', '7.5'], ['7.5', '+007.500000'], ['1500', '1.5e3'], ['0', '-0'], ['0.5', '.5']],
    different: [['1.26', '1.256'], ['1000', '1_000'], ['1', ' 1'], ['16', '0x10'], [null, ''], [null, 'x'], [null, '1e99'], ['1', '\ufeff1']],
  }],
  ['INTEGER', 'VARCHAR', { equal: [['2', '2.0']], different: [['2', '1.5'], [null, '2147483648']] }],
  ['DECIMAL(10,2) as VARCHAR', 'VARCHAR', { equal: [['1.2345', '1.23450'], ['x', 'x'], ['1e999', '10e998']], different: [['1.2345', '1.2346'], ['x', 'y']] }],
  ['BIGINT', 'DOUBLE', { equal: [['9007199254740992', '9007199254740992'], ['0', '-0.0']], different: [['9007199254740993', '9007199254740992'], [null, 'nan'], ['0', '1e-300']] }],
  ['DECIMAL(10,2)', 'DOUBLE', { equal: [['0.25', '0.25']], different: [['0.1', '0.1']] }],
  ['BOOLEAN', 'INTEGER', { equal: [['true', '1'], ['false', '0']], different: [['true', '2']] }],
  ['REAL', 'DOUBLE', { equal: [['0.1', '0.10000000149011612'], ['nan', '-nan'], ['-0.0', '0'], ['inf', 'inf']], different: [['0.1', '0.1'], ['nan', null], ['inf', '-inf']] }],
  ['REAL', 'VARCHAR', { equal: [['0.1', '0.1'], ['25000000', '2.5E7'], ['-inf', '-Infinity'], ['nan', 'NaN']], different: [['inf', '1e39'], ['1', '1 '], [null, 'x']] }],
  ['DOUBLE', 'VARCHAR', { equal: [['0.1', '0.1']], different: [['0.1', '0.10000000149011612'], ['inf', '1e999']] }],
  ['VARCHAR', 'VARCHAR', { equal: [['ñ😀', 'ñ😀']], different: [['a', 'a '], ['a', 'A'], ['é', 'e\u0301'], ['', null], ['\ufeffa', 'a'], ['a\0', 'a'], ['order-03-item-00', 'order-08-item-05']] }],
  ['CHAR(4)', 'VARCHAR', { equal: [['EU  ', 'EU'], ['EU', 'EU  '], ['    ', '']], different: [[' EU', 'EU'], ['EU\t', 'EU'], ['EU\u00a0', 'EU'], ['  ', null]] }],
  ['VARCHAR', 'CHAR(4)', { equal: [['a', 'a']], different: [['a', 'a   ']] }],
  ['TIMESTAMP', 'VARCHAR', {
    equal: [
      ...['2024-03-01T12:00:00.120000Z', NOON, `${NOON}0000000Z`, `${NOON} Z`, `${NOON}+00`, `${NOON}-0000`, '2024-03-01T17:30:00.12+05:30', '2024-03-01T08:30:00.12 -0330', '2024-03-01T11:30:00.12-00:30', '2024-02-29T23:00:00.12-13'].map((text) => [NOON, text]),
      ['0001-01-01', '0001-01-01T00:00:00.000000Z'], ['-infinity', '-infinity'], ['9999-12-31 23:59:59.999999', '9999-12-31T23:59:59.999999Z'], ['0001-01-01', '0001-01-01T01:00:00+01'],
    ],
    different: [
      ...['2024-03-01T12:00:00.120001Z', `${NOON}00001`, `${NOON}0000001Z`, `${NOON}00000001`, `${NOON}+02`, ` ${NOON}`, `${NOON} `, `${NOON}\n`, `${NOON} UTC`, '2024-3-1T12:00:00.120000Z', '2024-03-01T12:00:00.12    Z', '2024-03-01T12:00:00.12 UTCZ', null].map((text) => [NOON, text]),
      ['1970-01-01', 'epoch'], ['9999-12-31 23:59:59.999999', 'infinity'], ['0024-03-01', ' 024-03-01T00:00:00.000000Z'], ['2024-03-02', '2024-03-01T24:00:00.000000Z'], ['2024-03-01', '2024-03-01'], [null, ''], [null, '2024-02-30T00:00:00.000000Z'], [null, '2024-02-30 00:00:00+01'],
    ],
  }],
  ['TIMESTAMP(9)', 'VARCHAR', { equal: [[nanos('1969-12-31 23:59:59.999999', 900), '1969-12-31T23:59:59.9999999'], [nanos(NOON, 1), '2024-03-01T13:00:00.120000001+01']], different: [[nanos(NOON, 1), `${NOON}000001`], [nanos(NOON, 1), NOON]] }],
  ['DATE', 'TIMESTAMP', { equal: [['2024-03-01', '2024-03-01']], different: [['2024-03-01', NOON]] }],
  ['DATE', 'VARCHAR', { equal: [['0001-01-01', '0001-01-01']], different: [['2024-03-01', '2024-3-1'], ['2024-03-01', '2024-03-01 12:00:00'], [null, '2024-02-30']] }],
  ['TIME', 'VARCHAR', { equal: [['3723500000000', '01:02:03.5'], ['0', '00:00:00Z'], ['86400000000000', '24:00:00']], different: [['3723000000000', '01:02:03.000000001'], ['0', '24:00:00'], ['3720000000000', '01:02']] }],
  ['TIMETZ as VARCHAR', 'VARCHAR', { equal: [['10:00:00+02', '08:00:00.000000+00:00'], ['00:30:00+01:00', '23:30:00+00'], ['23:00:00-0130', '00:30:00']], different: [['10:00:00+02', '10:00:00+00']] }],
  ['TIMETZ as VARCHAR', 'TIMESTAMPTZ', { equal: [['00:30:00+01', '1969-12-31 23:30:00']], different: [['00:30:00+01', '1970-01-01 23:30:00']] }],
  ['INTERVAL DAY TO SECOND', 'DECIMAL(19,0)', { equal: [['1 00:00:00.000001', '86400000001'], ['  -0 01:02:03', '-3723000000']], different: [['1 00:00:01', '86400000000'], ['5', '5'], ['soon', null]] }],
  ['INTERVAL YEAR TO MONTH', 'DECIMAL(19,0)', { equal: [['-1-02', '-14']], different: [['1-02', '-14']] }],
  ['BOOLEAN', 'VARCHAR', { equal: [['true', 'true']], different: [['true', 't'], ['true', '1'], [null, 'maybe']] }],
  ['VARBYTE', 'VARCHAR', { equal: [['\\xDE\\xAD', 'dEaD'], ['', '']], different: [['\\x0A', 'a'], ['ab', 'ab'], ['\\x00\\x01', '01'], [null, 'zz']] }],
  ['UUID', 'VARCHAR', { equal: [['6f9619ff-8b86-d011-b42d-00c04fc964ff', '6F9619FF-8B86-D011-B42D-00C04FC964FF']], different: [['00000000-0000-0001-0000-000000000002', '00000000-0000-0002-0000-000000000001'], [null, 'x']] }],
  ['SUPER', 'VARCHAR', {
    equal: [['{"b":1,"a":[2]}', '{ "a": [2.0], "b": 1e0 }'], ['"\\u00e9\\/"', '"é/"'], ['{broken', '{broken'], ['{"a":1,"a":2}', '{"a":1,"a":2}'], ['{"__proto__":1}', '{"__proto__": 1}'], ['[-0]', '[0e5]']],
    different: [['[1,2]', '[2,1]'], ['0.10000000000000000001', '0.1'], ['1', '"1"'], ['1', '"n1"'], ['null', null], ['{"a":null}', '{}'], ['[1,]', '[1]'], ['{"a":1,"a":2}', '{"a":2}'], ['{"a":1,"a":1}', '{"a":1, "a":1}'], ['{"__proto__":1}', '{}'], ['\ufeff1', '1'], ['"\\ud800"', '"\\ufffd"']],
  }],
  ['GEOMETRY as VARCHAR', 'VARCHAR', { equal: [['POINT(1 2)', 'POINT(1 2)']], different: [['POINT(1 2)', 'POINT (1 2)']] }],
  ['GEOMETRY as VARCHAR', 'GEOMETRY', {
    equal: ['POINT(1 2)', 'SRID=4326;POINT(1 2)'].map((text) => [text, sql(`unhex('0101000000000000000000F03F0000000000000040')`)]),
    different: ['POINT(1 3)', 'SRID=3857;POINT(1 2)'].map((text) => [text, sql(`unhex('0101000000000000000000F03F0000000000000040')`)]),
  }],
  ['array<int>', 'array<bigint>', { equal: [['[1,NULL]', '[1,NULL]']], different: [['[]', null], ['[]', '[NULL]'], ['[0,5]', '[5]'], ['[1,2]', '[2,1]']] }],
  ['array<array<int>>', 'array<array<int>>', { equal: [['[[]]', '[[]]']], different: [['[[1],[2]]', '[[1,2]]']] }],
  ['map<string,int>', 'map<string,int>', { equal: [['{a=1,b=2}', '{b=2,a=1}']], different: [['{a=1,b=2}', '{a=2,b=1}'], ['{}', null]] }],
  ['struct<a:char(3),B:timestamp>', 'struct<b:string,A:string>', {
    equal: [[sql(`{f0: 'x  ', f1: TIMESTAMP '${NOON}'}`), sql(`{f0: '${NOON}Z', f1: 'x'}`)]],
    different: [[null, sql('{f0: NULL, f1: NULL}')], [sql('{f0: NULL, f1: NULL}'), sql(`{f0: 'soon', f1: NULL}`)]],
  }],
  ['array<int>', 'VARCHAR', { equal: [['[1,NULL]', '[1, null]']], different: [['[1]', '["1"]'], ['[]', null]] }],
];

test.each(CASES)('%s against %s', async (source, target, { equal, different }) => {
  const results = await judge(source, target, [...equal, ...different]);
  const labelled = (values, verdict) => values.map((pair, at) => [pair, verdict ?? results[at].verdict]);
  expect(labelled([...equal, ...different])).toEqual([
    ...labelled(equal, 'equal'),
    ...labelled(different, 'different'),
  ]);
  expect(different.filter((_, at) => results[equal.length + at].sameHash)).toEqual([]);
  if (source !== 'SUPER') expect(equal.filter((_, at) => !results[at].sameHash)).toEqual([]);
});

const verdicts = async (...args) => (await judge(...args)).map(({ verdict }) => verdict);

test('text stands for bytes as the route says', async () => {
  const values = [
    ['ab', 'ab'],
    ['ab', 'YWI='],
    ['ab', '6162'],
  ];
  expect(await verdicts('VARBYTE', 'VARCHAR', values, { binaryAsText: 'utf8' })).toEqual([
    'equal',
    'different',
    'different',
  ]);
  expect(await verdicts('VARBYTE', 'VARCHAR', values, { binaryAsText: 'base64' })).toEqual([
    'different',
    'equal',
    'different',
  ]);
});

test('dropped digits are accepted only as the route drops them', async () => {
  const values = ['456', '457', '458'].map((end) => ['2024-01-01 00:00:00.1234567', `2024-01-01 00:00:00.123${end}`]);
  const accept = (droppedDigits) => verdicts('TIMESTAMP(7) as VARCHAR', 'TIMESTAMP', values, { droppedDigits });
  expect(await accept(undefined)).toEqual(['different', 'different', 'different']);
  expect(await accept('cut')).toEqual(['accepted', 'different', 'different']);
  expect(await accept('cutOrRounded')).toEqual(['accepted', 'accepted', 'different']);
});

test('accepted values are compared by the rule of their column, in one direction', async () => {
  const acceptedValues = [
    { source: null, target: '0.0' },
    { source: 'nonsense', target: '1' },
  ];
  const values = [
    [null, '0'],
    ['0', null],
    [null, '1'],
  ];
  expect(await verdicts('DECIMAL(5,2)', 'DECIMAL(5,2)', values, { acceptedValues })).toEqual([
    'accepted',
    'different',
    'different',
  ]);
});

test.each([
  [
    'TIMESTAMP',
    'VARCHAR',
    [NOON, '2024-03-01T14:00:00.1234567+02'],
    ['2024-03-01T12:00:00.120000Z', '2024-03-01T12:00:00.123456700Z'],
  ],
  ['DECIMAL(2,2)', 'DECIMAL(2,2)', ['0.5', '-0.5'], ['0.50', '-0.50']],
  ['VARCHAR', 'VARCHAR', ['\ufeffa', null], ['\ufeffa', null]],
  ['TIME', 'VARCHAR', ['3723500000000', 'noon'], ['01:02:03.500000', 'noon']],
  [
    'map<string,array<double>>',
    'map<string,array<double>>',
    ['{b=[1.5,nan],a=NULL}', '{}'],
    ['{"a":null,"b":[1.5,"nan"]}', '{}'],
  ],
])('shows %s against %s', async (source, target, values, shown) => {
  expect((await judge(source, target, [values]))[0].shown).toEqual(shown);
});
