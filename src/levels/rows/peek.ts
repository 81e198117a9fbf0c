import { type Cell, identical } from '../../cells/cell.js';
import { isStoredAsText } from '../../cells/choose-form.js';
import { scanCells, valueOf } from '../../cells/scan-cells.js';
import { type Comparison, hasExactKey, ROLES, type Side } from './comparison.js';
import { POSITION } from './project.js';

/** In a smaller table, the first pages are too large a share of the whole to read for a guess. */
const FEWEST_ROWS = 2_000_000;
const MOST_CELLS = 4;
/** How many keys the first rows of two sides in unrelated orders should have in common. */
const WANTED_PAIRS = 16;

/**
 * The timestamps that differ in most pairs among the first rows. A wrong zone or a lost fraction changes a whole column,
 * which would otherwise be parsed for the fingerprint and again for the comparer.
 */
export async function mostlyDiffering(comparison: Comparison): Promise<Cell[]> {
  const { session, source, target, key } = comparison;
  const rows = source.rows.estimatedRows;
  const cells = comparison.cells
    .filter(({ isGuessed, pair }) => isGuessed && ROLES.some((role) => isStoredAsText(pair[role])))
    .slice(0, MOST_CELLS);
  const areLocalFiles = [source, target].every((side) => side.parts && side.rows.inOneStatement);
  if (cells.length === 0 || !hasExactKey(comparison) || !areLocalFiles || rows < FEWEST_ROWS) return [];

  const count = Math.ceil(Math.sqrt(WANTED_PAIRS * rows));
  const scan = (side: Side): AsyncIterable<string> =>
    scanCells(session, { ...side, rows: side.parts!(count)[0]! }, [...key, ...cells], [POSITION]);
  // A limit alone takes the rows of whichever thread is first.
  const first = (rows: string): string => `(FROM (${rows}) WHERE ${POSITION.name} < ${count} LIMIT ${count})`;
  const same = (cell: Cell): string => identical(cell, `s.${valueOf(cell)}`, `t.${valueOf(cell)}`);
  const tests = cells.map((cell) => `count(*) > 2 * count_if(${same(cell)}) + 1`);
  let differs: unknown[] = [];
  for await (const sourceRows of scan(source)) {
    for await (const targetRows of scan(target)) {
      const pairs = `${first(sourceRows)} AS s JOIN ${first(targetRows)} AS t ON ${key.map(same).join(' AND ')}`;
      differs = await session.row(`SELECT ${tests.join(', ')} FROM ${pairs}`);
    }
  }
  return cells.filter((_, at) => differs[at]);
}
