import { type Cell, settled } from '../../cells/cell.js';
import { valueOf } from '../../cells/scan-cells.js';
import type { Session } from '../../engine/session.js';
import { nulledFlag, type Slice } from './gather.js';
import { hashOf } from './row-hashes.js';

/** Cancels equal rows one for one. What is left is read from `table`, which the caller drops. */
export async function cancelEqualRows(
  session: Session,
  slice: Slice,
  cells: readonly Cell[],
): Promise<Slice & { table: string }> {
  const flags = cells.filter(({ pair }) => pair.nulledByPolicy).map(nulledFlag);
  const values = cells.map(valueOf).join(', ');
  const signed = `
    SELECT ${values}, file, file AS first_file, false AS has_twin, 1 AS surplus ${flags.map((flag) => `, (${flag} IS NOT NULL)::INTEGER AS ${flag}`).join('')} FROM ${slice.source}
    UNION ALL SELECT ${values}, file, file, false, -1 ${', 0'.repeat(flags.length)} FROM ${slice.target}`;
  const net = await session.materialise(surplusOf(signed, cells, flags, false));
  if (cells.some((cell) => cell.deferred)) await cancelRespelled(session, net, cells, flags);

  // Most rows are left once, and need no join to be repeated. Two files are enough to show that copies lie in several.
  const file = 'CASE WHEN copy = 1 THEN first_file ELSE file END AS file';
  const copies = (sign: 1 | -1, columns: string): string => `(SELECT ${values}, ${file}, has_twin ${columns} FROM (
    SELECT *, 0 AS copy FROM ${net} WHERE surplus = ${sign} UNION ALL
    SELECT n.*, copy FROM (FROM ${net} WHERE surplus * ${sign} > 1) AS n, range(abs(n.surplus)) AS copies(copy)))`;
  const source = copies(1, flags.map((flag) => `, CASE WHEN copy < ${flag} THEN true END AS ${flag}`).join(''));
  return { source, target: copies(-1, ''), table: net };
}

/** Settling JSON is slow, so it is done only for rows whose other cells are found on both sides. */
async function cancelRespelled(
  session: Session,
  net: string,
  cells: readonly Cell[],
  flags: readonly string[],
): Promise<void> {
  const others = hashOf(cells.filter((cell) => !cell.deferred));
  const shared = await session.materialise(
    `SELECT hash FROM (SELECT ${others} AS hash, surplus FROM ${net}) GROUP BY hash HAVING min(surplus) < 0 AND max(surplus) > 0`,
  );
  const mayCancel = `FROM ${net} WHERE ${others} IN (FROM ${shared})`;
  const left = await session.materialise(surplusOf(mayCancel, cells, flags, true));
  await session.run(`DELETE ${mayCancel}; INSERT INTO ${net} FROM ${left}; DROP TABLE ${left}; DROP TABLE ${shared}`);
}

/** How many more copies of each row the source has. What differs among equal rows is taken from the side that has more. */
function surplusOf(rows: string, cells: readonly Cell[], flags: readonly string[], settle: boolean): string {
  const ofSurplus = (column: string, pick = 'max'): string =>
    `CASE WHEN sum(r.surplus) > 0 THEN ${pick}(CASE WHEN r.surplus > 0 THEN r.${column} END) ` +
    `ELSE ${pick}(CASE WHEN r.surplus < 0 THEN r.${column} END) END AS ${column}`;
  const columns = [
    ...cells.map((cell) => (settle && cell.deferred ? ofSurplus(valueOf(cell)) : valueOf(cell))),
    ...flags.map((flag) => `sum(r.${flag})::BIGINT AS ${flag}`),
  ];
  const groups = cells.map((cell) => (settle ? settled(cell, `r.${valueOf(cell)}`) : `r.${valueOf(cell)}`));
  return `SELECT ${columns.join(', ')}, ${ofSurplus('file')}, ${ofSurplus('first_file', 'min')},
      bool_or(r.has_twin) OR abs(sum(r.surplus)) < sum(abs(r.surplus)) AS has_twin, sum(r.surplus)::BIGINT AS surplus
    FROM (${rows}) AS r GROUP BY ${groups.join(', ')} HAVING sum(r.surplus) <> 0`;
}
