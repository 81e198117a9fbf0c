import type { Cell } from '../../cells/cell.js';
import { isHashedAsNumber } from '../../cells/hash-cell.js';
import { groupBy } from '../../group-by.js';
import { type Attempt, ROLES, rowBytes } from './comparison.js';

/** Cells that share a hash. */
export interface Group {
  cells: readonly Cell[];
  joinsText: boolean;
}

/** How closely a fingerprint says which columns differ. The closer, the more it costs. */
export type Hints = 'none' | 'coarse' | 'fine';

type Cost = 'number' | 'shortText' | 'other';

/** Columns that are cheap to read again share a hint. */
const GROUP_SIZES: Record<Hints, Record<Cost, number>> = {
  none: { number: 32, shortText: 8, other: 32 },
  coarse: { number: 4, shortText: 4, other: 1 },
  fine: { number: 1, shortText: 1, other: 1 },
};
/** About as many hints as stay in a core's cache. */
const MOST_GROUPS = 32;
/** Text that takes fewer bytes is in a dictionary, and hashed once for all its rows. Longer text costs too much to join. */
const SHORT_TEXT_BYTES = { least: 28, most: 250 };
const FEWEST_JOINED = 3;

/** In the table's order, which spreads the costly columns over the scans of a wide table. */
export function groupCells(comparison: Attempt, cells: readonly Cell[], hints: Hints): Group[] {
  const all = [...groupBy(cells, (cell) => costOf(comparison, cell))].flatMap(([cost, alike]) => {
    const wanted = Math.max(GROUP_SIZES[hints][cost], Math.ceil(cells.length / MOST_GROUPS));
    const count = Math.ceil(alike.length / Math.min(wanted, comparison.thrift.columnsPerScan));
    const groups = groupBy(alike.keys(), (at) => Math.floor((at * count) / alike.length));
    return [...groups.values()].map((places) => ({
      cells: places.map((at) => alike[at]!),
      joinsText: cost === 'shortText' && places.length >= FEWEST_JOINED,
    }));
  });
  return all.sort((a, b) => a.cells[0]!.id - b.cells[0]!.id);
}

function costOf(comparison: Attempt, cell: Cell): Cost {
  const { form, isGuessed, respelling } = cell;
  if (isGuessed || respelling || form.hasRest) return 'other';
  if (isHashedAsNumber(form)) return 'number';
  const bytes = Math.max(...ROLES.map((role) => rowBytes(comparison[role], [cell])));
  const isShort = bytes >= SHORT_TEXT_BYTES.least && bytes <= SHORT_TEXT_BYTES.most;
  return form.valueType === 'VARCHAR' && isShort ? 'shortText' : 'other';
}
