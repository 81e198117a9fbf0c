import { type Cell, identical } from '../../cells/cell.js';
import { isStoredAsText } from '../../cells/choose-form.js';
import { scanCells, valueOf } from '../../cells/scan-cells.js';
import { WrongGuess } from '../../engine/engine-error.js';
import { type Comparison, hasExactKey, ROLES } from './comparison.js';
import { learnSpellings } from './learn-spellings.js';

/** In a smaller table, the first pages are too large a share of the whole to read for a guess. */
const FEWEST_ROWS_TO_PEEK = 2_000_000;
const MOST_CELLS_TO_PEEK = 4;
/** How many keys the first rows of two sides in unrelated orders should have in common. */
const PAIRS_TO_PEEK = 16;

/**
 * Compares on the assumption that the rows are like their samples. The queries check each assumption on every row, and
 * where one fails the comparison starts again with none. So a guess changes the time, and never the result.
 */
export async function withGuesses<Result>(
  given: Comparison,
  compare: (comparison: Comparison) => Promise<Result>,
): Promise<Result> {
  const { usual, ...learnt } = await learnSpellings(given);
  const comparison = { ...given, ...learnt };
  const cells = comparison.cells.map((cell) => {
    const form = usual.includes(cell) && !cell.isKey && cell.form.guessing?.();
    return form ? { ...cell, form, isGuessed: true } : cell;
  });
  try {
    return await compare({ ...comparison, cells, differing: await mostlyDiffering({ ...comparison, cells }) });
  } catch (error) {
    if (!(error instanceof WrongGuess)) throw error;
    return compare(comparison);
  }
}

/** A wrong zone or a lost fraction changes every timestamp of a column, which would then be parsed twice for nothing. */
async function mostlyDiffering(comparison: Comparison): Promise<Cell[]> {
  const { session, source, target, key } = comparison;
  const rows = source.rows.estimatedRows;
  const cells = comparison.cells
    .filter(({ isGuessed, pair }) => isGuessed && ROLES.some((role) => isStoredAsText(pair[role])))
    .slice(0, MOST_CELLS_TO_PEEK);
  const isLocal = source.rows.inOneStatement && target.rows.inOneStatement;
  if (cells.length === 0 || !hasExactKey(comparison) || !isLocal || rows < FEWEST_ROWS_TO_PEEK) return [];

  const same = (cell: Cell): string => identical(cell, `s.${valueOf(cell)}`, `t.${valueOf(cell)}`);
  const first = (scan: string): string => `(${scan} LIMIT ${Math.ceil(Math.sqrt(PAIRS_TO_PEEK * rows))})`;
  for await (const sourceRows of scanCells(session, source, [...key, ...cells])) {
    for await (const targetRows of scanCells(session, target, [...key, ...cells])) {
      const differs = await session.row(
        `SELECT ${cells.map((cell) => `count(*) > 2 * count_if(${same(cell)}) + 1`).join(', ')}
         FROM ${first(sourceRows)} AS s JOIN ${first(targetRows)} AS t ON ${key.map(same).join(' AND ')}`,
      );
      return cells.filter((_, at) => differs[at]);
    }
  }
  return [];
}
