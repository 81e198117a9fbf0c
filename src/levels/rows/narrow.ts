import { type Cell, forHashing } from '../../cells/cell.js';
import { Collector } from '../../engine/collector.js';
import { anchorOf, type Attempt, hasExactKey, ROLES } from './comparison.js';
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
  if (ROLES.some((role) => selection.rows[role] === 0)) return { ...selection, ...keyOnly, areAlone: key.length === 0 };

  const isWide = selection.cells.length - key.length > Math.max(2, (cells.length - key.length) / 2);
  // The new filter replaces the old, so it must not bring back a row that the old one left out.
  const isPartial = !isKeyed && cells.length > thrift.columnsPerScan && !selection.filter;
  const unitCells = isKeyed ? key : isPartial ? cells.slice(0, Math.min(STAND_IN_CELLS, thrift.columnsPerScan)) : cells;
  if (!isWide || sliceCount(comparison, selection) < 2 || unitCells.length > thrift.columnsPerScan) return selection;

  const hashes = await hashRows({ ...comparison, cells }, selection, unitCells);
  const rowsDiffer = 'OR sum(CASE WHEN in_source THEN row::HUGEINT ELSE -(row::HUGEINT) END) <> 0';
  const dirty = await session.materialise(
    `SELECT unit, count(in_source) AS source, count(*) - source AS target FROM ${hashes.table} GROUP BY unit
     HAVING source <> target ${unitCells === cells ? '' : rowsDiffer}`,
  );
  const [source = 0, target = 0, paired] = (
    await session.row(`SELECT sum(source), sum(target), max(least(source, target)) FROM ${dirty}`)
  ).map(Number);
  const areAlone =
    key.length === 0 &&
    (isOwnAnchor({ cells, key }, unitCells) ? paired === 0 : await shareNoAnchor(comparison, hashes.table, dirty));
  await hashes.drop();

  const narrowed = { ...selection, areAlone, ...(paired === 0 && keyOnly) };
  const selected = selection.rows.source + selection.rows.target;
  // A filter that keeps most rows is a second large join, which pays only if it saves cancelling them.
  if (source + target === selected || (source + target > selected / 2 && !areAlone)) return narrowed;
  const keeps = (hash: string): string => `${hash} IN (SELECT unit FROM ${dirty})`;
  return { ...narrowed, rows: { source, target }, filter: { cells: unitCells, keeps } };
}

function isOwnAnchor(comparison: Pick<Attempt, 'cells' | 'key'>, unitCells: readonly Cell[]): boolean {
  return unitCells === comparison.cells && anchorOf(comparison).length === unitCells.length;
}

/** For each selected row its `unit` and side, and where they are other hashes, those of the `row` and of its `anchor`. */
async function hashRows(comparison: Attempt, { filter }: Selection, unitCells: readonly Cell[]): Promise<Collector> {
  const { session, cells, key } = comparison;
  const anchor = key.length === 0 && !isOwnAnchor(comparison, unitCells) ? anchorOf(comparison) : [];
  const others = unitCells === cells ? [] : cells.filter((cell) => !anchor.includes(cell));
  const anchorGroups = groupCells(comparison, anchor, 'none');
  const groups = groupHashes([...anchorGroups, ...groupCells(comparison, others, 'none')]);
  const names = groups.map(({ name }) => name);
  const columns = [
    'unit',
    ...(unitCells === cells ? [] : [`${hashOf([], ...names)} AS row`]),
    ...(key.length > 0 || isOwnAnchor(comparison, unitCells)
      ? []
      : [`${hashOf([], ...names.slice(0, anchorGroups.length))} AS anchor`]),
  ];
  const outputs = [{ sql: `${hashOf(unitCells)} AS unit`, cells: unitCells }, ...groups];
  const hashes = new Collector(session);
  for (const role of ROLES) {
    const side = role === 'source' ? 'true' : 'NULL::BOOLEAN';
    for await (const rows of project(comparison, comparison[role], { outputs, filter }))
      await hashes.add(`SELECT ${columns.join(', ')}, ${side} AS in_source FROM (${rows})`);
  }
  return hashes;
}

/** With no key, rows cancel or pair only if their anchors are identical, which those with unequal hashes cannot be. */
async function shareNoAnchor({ session }: Attempt, hashes: string, dirty: string): Promise<boolean> {
  const shared = await session.rows(
    `SELECT 1 FROM ${hashes} SEMI JOIN ${dirty} USING (unit) GROUP BY anchor HAVING count(in_source) NOT IN (0, count(*)) LIMIT 1`,
  );
  return shared.length === 0;
}
