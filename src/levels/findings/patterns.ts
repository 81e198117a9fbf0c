import type { DuckDBBlobValue } from '@duckdb/node-api';
import { scanCells, valueOf } from '../../cells/scan-cells.js';
import { textOf } from '../../cells/text-functions.js';
import type { RowPattern } from '../../reports/report.js';
import type { Remainder } from '../rows/clear-rows.js';
import { ALL_FACTS, type Differences, ROW_KIND, SIDE_OF, valueIn } from '../rows/differences.js';
import { areCopies } from './copies.js';
import { shown } from './examples.js';

/** The missing rows, or the extra ones. */
export interface Unpaired extends Remainder {
  kind: 'missing' | 'extra';
  count: number;
  /** Whether `tables` holds every row of their side. */
  isWhole: boolean;
}

type Pattern = RowPattern extends infer Each ? (Each extends unknown ? Omit<Each, 'rows' | 'count'> : never) : never;

/** What all the missing rows, or all the extra rows, have in common. */
export async function findPatterns(differences: Differences, unpaired: Unpaired): Promise<RowPattern[]> {
  const { kind, count } = unpaired;
  if (count === 0) return [];
  let copies = true;
  for (const part of differences.parts ?? [differences])
    copies &&= await areCopies(unpaired, SIDE_OF[kind], rowsOf(part, kind), part.wholeRows);
  const rows = rowsOf(differences, kind);
  const patterns = [
    copies ? ({ kind: 'copies' } as const) : undefined,
    // Which of two copies is the surplus one, and so where it lies, cannot be said.
    count > 1 && !copies ? await place(unpaired, rows) : undefined,
    count > 1 && !copies ? await keyRange(unpaired, rows) : undefined,
  ];
  return patterns.flatMap((pattern) => (pattern ? [{ rows: kind, count, ...pattern }] : []));
}

function rowsOf({ table, cells, facts }: Differences, kind: Unpaired['kind']): string {
  const values = cells.map((cell) => `${valueIn(SIDE_OF[kind], cell)} AS ${valueOf(cell)}`);
  const known = ALL_FACTS.map((fact) => (facts.includes(fact) ? fact : `NULL AS ${fact}`));
  return `(SELECT ${[...known, ...values].join(', ')} FROM ${table} WHERE kind = ${ROW_KIND[kind]})`;
}

async function place({ kind, tables }: Unpaired, rows: string): Promise<Pattern | undefined> {
  const all = tables[SIDE_OF[kind]].files;
  if (!all || all.length < 2) return undefined;
  const numbers = await tables.session.rows<[number | null]>(`SELECT DISTINCT file FROM ${rows}`);
  const files = numbers.map(([number]) => all[number ?? -1]);
  const [first] = files;
  if (!first) return undefined;
  const inPartition = (file: (typeof files)[number]): boolean => file?.partition === first.partition;
  if (
    first.partition &&
    files.every(inPartition) &&
    !all.every(inPartition) &&
    (files.length > 1 || all.filter(inPartition).length === 1)
  ) {
    return { kind: 'partition', partition: first.partition };
  }
  return files.length === 1 ? { kind: 'file', file: first.location } : undefined;
}

/** A range of the key's first column that holds all these rows, and few others. */
async function keyRange({ kind, count, tables, isWhole }: Unpaired, rows: string): Promise<Pattern | undefined> {
  const {
    session,
    key: [cell],
  } = tables;
  if (!cell || cell.form.kind === 'nested') return undefined;
  const [canonical, value] = [valueOf(cell), cell.form.value(valueOf(cell))];
  const bounds = await session.materialise(
    `SELECT arg_min(${canonical}, ${value}) AS low, arg_max(${canonical}, ${value}) AS high FROM ${rows} HAVING count(${value}) = ${count}`,
  );
  const [low, high] = [cell.form.value('low'), cell.form.value('high')];
  const isSequence =
    tables.key.length === 1 && cell.form.scale === 0 ? `${high}::DOUBLE - ${low}::DOUBLE < ${2 * count}` : 'false';
  const [found] = await session.rows<[DuckDBBlobValue, DuckDBBlobValue, boolean]>(
    `SELECT ${shown(cell, 'low')}, ${shown(cell, 'high')}, ${isSequence} FROM ${bounds}`,
  );
  if (!found) return undefined;
  if (!found[2]) {
    if (!isWhole) return undefined;
    let inRange = 0;
    for await (const scan of scanCells(session, tables[SIDE_OF[kind]], [cell])) {
      inRange += Number(
        (await session.row(`SELECT count(*) FROM (${scan}), ${bounds} WHERE ${value} BETWEEN ${low} AND ${high}`))[0],
      );
    }
    if (inRange > 2 * count) return undefined;
  }
  return { kind: 'keyRange', column: cell.pair.name, from: textOf(found[0]), to: textOf(found[1]) };
}
