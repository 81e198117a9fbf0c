import { type Cell, forHashing } from '../../cells/cell.js';
import type { RowFilter } from '../../cells/scan-cells.js';
import type { Role } from '../../connectors/table.js';
import { bucketCells } from './bucket-cells.js';
import { differingBuckets, rowsIn } from './buckets.js';
import { byRole, type Attempt, hasExactKey, ROLES } from './comparison.js';
import type { Selection } from './gather.js';
import { type BucketSums, sumBuckets } from './sum-buckets.js';

/** More buckets leave fewer rows to compare, but their sums no longer fit in a core's cache. */
const BUCKETS_WITH_HINTS = 1024;
const BUCKETS_WITHOUT_HINTS = 8192;

export interface Fingerprints {
  rows: Record<Role, number>;
  /** What the fingerprints could not clear; absent when the sides are equal. */
  selection?: Selection;
}

/**
 * A bucket is cleared when its count and its sum of row hashes agree. Its hints say which columns to read next; the comparer
 * relies on them only where it finds the keys unique.
 */
export async function fingerprint(comparison: Attempt): Promise<Fingerprints> {
  const { cells, differing = [] } = comparison;
  const hasHints = hasExactKey(comparison);
  const mask = (hasHints ? BUCKETS_WITH_HINTS : BUCKETS_WITHOUT_HINTS) - 1;
  const [source, target] = ROLES.map((role) => comparison[role].knownRows);
  // So many rows without a partner would leave hardly a bucket to clear.
  if (source !== undefined && target !== undefined && Math.abs(source - target) > 3 * mask)
    return { rows: { source, target }, selection: { cells, rows: { source, target } } };

  const anchor = (await bucketCells(comparison)).map(forHashing);
  const unknown = cells.filter((cell) => !differing.includes(cell));
  const hints = hasHints ? 'coarse' : 'none';
  const sums = await sumBuckets({ ...comparison, cells: unknown }, { anchor, mask, hints });
  const rows = byRole((role) => rowsIn(sums[role]));
  const dirty = differingBuckets(sums);
  if (dirty.length + differing.length === 0) return { rows };

  const dirtyRows = differing.length > 0 ? rows : byRole((role) => rowsIn(sums[role], dirty));
  const sameKeys = hasHints && !hintDiffers(sums, 0) && dirtyRows.source === dirtyRows.target;
  let groups = hasHints ? suspectGroups(sums) : [unknown];
  // Joining a column costs several times as much as hashing it again, unless so many differ that it must be joined anyway.
  const areFew = groups.length <= Math.max(2, sums.groups.length / 2);
  if (sameKeys && dirtyRows.source > rows.source / 3 && areFew && groups.some(({ length }) => length > 1)) {
    groups = suspectGroups(await sumBuckets({ ...comparison, cells: groups.flat() }, { anchor, mask, hints: 'fine' }));
  }
  const suspects = new Set([...groups.flat(), ...differing].map(({ id }) => id));
  const clearsNothing = ROLES.every((role) => dirtyRows[role] === rows[role]);
  const lean = (cell: Cell): Cell =>
    sameKeys && !sums.hasRests && !cell.isKey && cell.form.hasRest ? { ...cell, form: cell.form.withoutRest!() } : cell;
  return {
    rows,
    selection: {
      cells: cells.filter((cell) => cell.isKey || suspects.has(cell.id)).map(lean),
      rows: dirtyRows,
      sameKeys,
      filter: clearsNothing ? undefined : inBuckets(anchor, dirty, mask),
    },
  };
}

function hintDiffers({ source, target }: BucketSums, at: number): boolean {
  const differs = (id: number): boolean => (source.get(id)?.hints[at] ?? 0n) !== (target.get(id)?.hints[at] ?? 0n);
  return [...source.keys(), ...target.keys()].some(differs);
}

function suspectGroups(sums: BucketSums): (readonly Cell[])[] {
  return sums.groups.filter((_, at) => hintDiffers(sums, at + 1));
}

/** A bitmap, because the engine turns a long IN list into a join, which it cannot push into the scan. */
function inBuckets(cells: readonly Cell[], ids: readonly number[], mask: number): RowFilter {
  const bits = Array<number>(mask + 1).fill(0);
  for (const id of ids) bits[id] = 1;
  const keeps = (hash: string): string => `get_bit('${bits.join('')}'::BIT, (${hash} & ${mask})::INTEGER) = 1`;
  return { cells, keeps, standsAlone: true };
}
