import { forHashing } from '../../cells/cell.js';
import { type Attempt, hasExactKey, ROLES } from './comparison.js';
import { dirtyUnits } from './dirty-units.js';
import { type Selection, sliceCount } from './gather.js';

const STAND_IN_CELLS = 16;

/**
 * One lost file spoils every bucket and every hint. Rather than join all those wide rows, fingerprint them with a bucket
 * for each key. Where there is none, the row stands in for it, or the first cells of a row too wide for one scan.
 * The result is one or two selections with no key in common. A second holds no pair that differs.
 */
export async function narrow(comparison: Attempt, selection: Selection): Promise<Selection[]> {
  const { session, key, thrift } = comparison;
  const cells = comparison.cells.map(forHashing);
  const isKeyed = hasExactKey(comparison);
  // A row with no partner is known by its key alone.
  const simple = isKeyed ? { cells: selection.cells.filter(({ isKey }) => isKey) } : { areAlone: key.length === 0 };
  if (ROLES.some((role) => selection.rows[role] === 0)) return [{ ...selection, ...simple }];

  const isWide = selection.cells.length - key.length > Math.max(2, (cells.length - key.length) / 2);
  // The new filter replaces the old, so it must not bring back a row that the old one left out.
  const isPartial = !isKeyed && cells.length > thrift.columnsPerScan && !selection.filter;
  const unitCells = isKeyed ? key : isPartial ? cells.slice(0, Math.min(STAND_IN_CELLS, thrift.columnsPerScan)) : cells;
  if (!isWide || sliceCount(comparison, selection) < 2 || unitCells.length > thrift.columnsPerScan) return [selection];

  const dirty = await dirtyUnits({ ...comparison, cells }, selection, unitCells);
  const part = async (units: string): Promise<Selection & { size: number; isOneSided: boolean }> => {
    const [source = 0, target = 0, shared] = (
      await session.row(`SELECT sum(source), sum(target), max(least(source, target)) FROM ${dirty} WHERE ${units}`)
    ).map(Number);
    const keeps = (hash: string): string => `${hash} IN (SELECT unit FROM ${dirty} WHERE ${units})`;
    const filter = { cells: unitCells, keeps };
    return { ...selection, rows: { source, target }, filter, size: source + target, isOneSided: shared === 0 };
  };
  const selected = selection.rows.source + selection.rows.target;
  // A filter that keeps most rows is a second large join for nothing.
  const widened = (some: Selection & { size: number }): Selection => (some.size > selected / 2 ? selection : some);

  const all = await part('true');
  if (isKeyed && all.isOneSided) return [{ ...widened(all), ...simple }];
  const [easy, hard] = [await part('is_simple'), await part('NOT is_simple')];
  if (easy.size <= hard.size) return [widened(all)];
  const areCopies = isKeyed && !easy.isOneSided;
  const second = { ...(easy.size === selected ? selection : easy), ...simple, areCopies, sameKeys: false };
  return hard.size > 0 ? [hard, second] : [second];
}
