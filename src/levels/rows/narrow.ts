import { forHashing } from '../../cells/cell.js';
import { Collector } from '../../engine/collector.js';
import { type Attempt, hasExactKey, ROLES } from './comparison.js';
import { type Selection, sliceCount } from './gather.js';
import { groupCells } from './group-cells.js';
import { project } from './project.js';
import { groupHashes, hashOf } from './row-hashes.js';

const STAND_IN_CELLS = 16;

/**
 * One lost file spoils every bucket and every hint. Rather than join all those wide rows, fingerprint them with a bucket
 * for each key. Where there is none, the row stands in for it, or the first cells of a row too wide for one scan.
 */
export async function narrow(comparison: Attempt, selection: Selection): Promise<Selection> {
  const { session, key, thrift } = comparison;
  const cells = comparison.cells.map(forHashing);
  const isKeyed = hasExactKey(comparison);
  // A row with no partner is known by its key alone.
  const keyOnly = isKeyed ? { cells: selection.cells.filter(({ isKey }) => isKey) } : {};
  if (ROLES.some((role) => selection.rows[role] === 0)) return { ...selection, ...keyOnly };

  const isWide = selection.cells.length - key.length > Math.max(2, (cells.length - key.length) / 2);
  // The new filter replaces the old, so it must not bring back a row that the old one left out.
  const isPartial = !isKeyed && cells.length > thrift.columnsPerScan && !selection.filter;
  const unitCells = isKeyed ? key : isPartial ? cells.slice(0, Math.min(STAND_IN_CELLS, thrift.columnsPerScan)) : cells;
  if (!isWide || sliceCount(comparison, selection) < 2 || unitCells.length > thrift.columnsPerScan) return selection;

  const groups = unitCells === cells ? [] : groupHashes(groupCells(comparison, cells, 'none'));
  const outputs = [{ sql: `${hashOf(unitCells)} AS unit`, cells: unitCells }, ...groups];
  const row = groups.length > 0 ? `, ${hashOf([], ...groups.map(({ name }) => name))} AS row` : '';
  const hashes = new Collector(session);
  for (const role of ROLES) {
    for await (const rows of project(comparison, comparison[role], { outputs, filter: selection.filter })) {
      await hashes.add(
        `SELECT unit${row}, ${role === 'source' ? 'true' : 'NULL::BOOLEAN'} AS in_source FROM (${rows})`,
      );
    }
  }
  const rowsDiffer = row && 'OR sum(CASE WHEN in_source THEN row::HUGEINT ELSE -(row::HUGEINT) END) <> 0';
  const dirty = await session.materialise(
    `SELECT unit, count(in_source) AS source, count(*) - source AS target FROM ${hashes.table} GROUP BY unit
     HAVING source <> target ${rowsDiffer}`,
  );
  await hashes.drop();
  const [source = 0, target = 0, paired] = (
    await session.row(`SELECT sum(source), sum(target), max(least(source, target)) FROM ${dirty}`)
  ).map(Number);
  const narrowed = { ...selection, ...(paired === 0 && keyOnly) };
  // A filter that keeps most rows is a second large join for nothing.
  if (source + target > (selection.rows.source + selection.rows.target) / 2) return narrowed;
  const keeps = (hash: string): string => `${hash} IN (SELECT unit FROM ${dirty})`;
  return { ...narrowed, rows: { source, target }, filter: { cells: unitCells, keeps } };
}
