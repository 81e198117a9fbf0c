// The SQL that turns two sides' rows into the columns of `Differences`.
import { type Cell, DIFFERENT, EQUAL, judgeCell } from '../../cells/cell.js';
import { valueOf } from '../../cells/scan-cells.js';
import type { Role } from '../../connectors/table.js';
import { ROLES } from './comparison.js';
import { ALL_FACTS, type Fact, isShared, judgementOf, ROW_KIND, SIDE_OF, valueIn } from './differences.js';
import { nulledFlag, type Slice } from './gather.js';

/** `row` is NULL only in the absent half of an outer join. */
export function labelled(relation: string, pairOn: readonly string[] = [], row = '0::TINYINT'): string {
  return `(SELECT *, ${row} AS row${pairOn.map((value, at) => `, ${value} AS on${at}`).join('')} FROM ${relation})`;
}

export function joined({ source, target }: Slice, on: readonly string[]): string {
  return `${source} AS s FULL JOIN ${target} AS t ON ${on.join(' AND ')}`;
}

/** Each side's rows with no partner, in the columns that pairs are stored in. */
export function unpaired(cells: readonly Cell[], sides: Slice): string {
  const ofKind = (kind: keyof typeof SIDE_OF): string => {
    const value = (role: Role, cell: Cell): string =>
      `CASE WHEN ${role === SIDE_OF[kind]} THEN ${valueOf(cell)} END AS ${valueIn(role, cell)}`;
    const columns = cells.flatMap((cell) => [
      ...ROLES.map((role) => value(role, cell)),
      `${EQUAL}::TINYINT AS ${judgementOf(cell)}`,
    ]);
    return `SELECT ${ROW_KIND[kind]}::TINYINT AS kind, ${[...ALL_FACTS, ...columns].join(', ')} FROM ${sides[SIDE_OF[kind]]}`;
  };
  return `${ofKind('missing')} UNION ALL ${ofKind('extra')}`;
}

export function judged(cells: readonly Cell[], pairs: string, facts: readonly Fact[]): string {
  const columns = cells.map((cell) => {
    const [source, target] = [`s.${valueOf(cell)}`, `t.${valueOf(cell)}`];
    if (isShared(cell)) return `coalesce(${source}, ${target}) AS ${valueIn('source', cell)}`;
    const judgement = `CASE WHEN s.row IS NULL OR t.row IS NULL THEN ${EQUAL}::TINYINT ELSE ${judgeCell(cell, source, target, nulled(cell))} END`;
    return `${source} AS ${valueIn('source', cell)}, ${target} AS ${valueIn('target', cell)}, ${judgement} AS ${judgementOf(cell)}`;
  });
  return `
    SELECT CASE WHEN target_row IS NULL THEN ${ROW_KIND.missing} WHEN source_row IS NULL THEN ${ROW_KIND.extra}
      WHEN worst = ${DIFFERENT} THEN ${ROW_KIND.mismatched} WHEN worst <> ${EQUAL} THEN ${ROW_KIND.accepted} END::TINYINT AS kind, *
    FROM (SELECT greatest(${cells.map(judgementOf).join(', ')}) AS worst, * FROM (
      SELECT s.row AS source_row, t.row AS target_row, ${[...facts.map((fact) => `coalesce(s.${fact}, t.${fact}) AS ${fact}`), ...columns].join(', ')}
      FROM ${pairs}))`;
}

export function stored(pairs: string): string {
  return `SELECT * EXCLUDE (worst, source_row, target_row) FROM (${pairs})`;
}

export function nulled(cell: Cell): string {
  return cell.pair.nulledByPolicy ? `(${nulledFlag(cell)} IS NOT NULL)` : 'false';
}
