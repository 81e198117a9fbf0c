import type { Cell } from '../../cells/cell.js';
import { Collector } from '../../engine/collector.js';
import { anchorOf, type Attempt, hasExactKey, ROLES } from './comparison.js';
import type { Selection } from './gather.js';
import { groupCells } from './group-cells.js';
import { project } from './project.js';
import { groupHashes, hashOf } from './row-hashes.js';

const IS_ONE_SIDED = 'count(in_source) IN (0, count(*))';

/**
 * A table of the hashes of `unitCells` whose rows differ between the sides: the `unit`, its rows in the `source` and the
 * `target`, and whether it `is_simple`. With a key, that is when all its rows are equal. With none, it is when none of
 * them can cancel or pair, since the other side has no row with the same anchor.
 */
export async function dirtyUnits(
  comparison: Attempt,
  selection: Selection,
  unitCells: readonly Cell[],
): Promise<string> {
  const { session, cells, key } = comparison;
  const isRow = unitCells === cells;
  const anchor = anchorOf(comparison);
  const hashesAnchor = key.length === 0 && !(isRow && anchor.length === cells.length);
  const hashes = await hashRows(comparison, selection, unitCells, hashesAnchor ? anchor : undefined);

  const isSimple = hasExactKey(comparison) ? 'min(row) = max(row)' : key.length === 0 ? IS_ONE_SIDED : 'false';
  const rowsDiffer = isRow ? '' : 'OR sum(CASE WHEN in_source THEN row::HUGEINT ELSE -(row::HUGEINT) END) <> 0';
  const dirty = await session.materialise(
    `SELECT unit, count(in_source) AS source, count(*) - source AS target, ${hashesAnchor ? 'true' : isSimple} AS is_simple
     FROM ${hashes.table} GROUP BY unit HAVING source <> target ${rowsDiffer}`,
  );
  if (hashesAnchor) {
    await session.run(`UPDATE ${dirty} SET is_simple = false WHERE unit IN (SELECT unit FROM ${hashes.table}
      WHERE anchor IN (SELECT anchor FROM ${hashes.table} GROUP BY anchor HAVING NOT ${IS_ONE_SIDED}))`);
  }
  await hashes.drop();
  return dirty;
}

/** Each selected row's side and `unit`, its hash as a `row` where that is another, and that of an `anchor` if one is given. */
async function hashRows(
  comparison: Attempt,
  { filter }: Selection,
  unitCells: readonly Cell[],
  anchor: readonly Cell[] | undefined,
): Promise<Collector> {
  const { session, cells } = comparison;
  const others = unitCells === cells ? [] : cells.filter((cell) => !anchor?.includes(cell));
  const anchorGroups = groupCells(comparison, anchor ?? [], 'none');
  const groups = groupHashes([...anchorGroups, ...groupCells(comparison, others, 'none')]);
  const names = groups.map(({ name }) => name);
  const row = unitCells === cells ? '' : `, ${hashOf([], ...names)} AS row`;
  const anchored = anchor ? `, ${hashOf([], ...names.slice(0, anchorGroups.length))} AS anchor` : '';
  const outputs = [{ sql: `${hashOf(unitCells)} AS unit`, cells: unitCells }, ...groups];
  const hashes = new Collector(session);
  for (const role of ROLES) {
    const side = role === 'source' ? 'true' : 'NULL::BOOLEAN';
    for await (const rows of project(comparison, comparison[role], { outputs, filter }))
      await hashes.add(`SELECT unit${row}${anchored}, ${side} AS in_source FROM (${rows})`);
  }
  return hashes;
}
