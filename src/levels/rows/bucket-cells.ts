import type { Cell } from '../../cells/cell.js';
import { scanCells, valueOf } from '../../cells/scan-cells.js';
import { anchorOf, type Comparison } from './comparison.js';

const SAMPLE_ROWS = 16_384;
const MOST_CELLS = 4;

/**
 * The cells whose hash puts a row in its bucket: the key's. Without a key any will do. A few numbers are the cheapest to
 * hash again in the next scan, and one alone is better still, because the reader then skips the other rows' cells.
 */
export async function bucketCells(comparison: Comparison): Promise<readonly Cell[]> {
  const anchor = anchorOf(comparison);
  if (anchor.length > 0 && comparison.key.length > 0) return anchor;
  const numbers = anchor
    .filter(({ form, isGuessed }) => !form.hasRest && !isGuessed && /^(exact|float|timestamp|date)$/.test(form.kind))
    .slice(0, MOST_CELLS);
  if (numbers.length === 0) return (anchor.length > 0 ? anchor : comparison.cells).slice(0, MOST_CELLS);
  const varied = await firstVaried(comparison, numbers);
  return varied ? [varied] : numbers;
}

async function firstVaried({ session, source }: Comparison, cells: readonly Cell[]): Promise<Cell | undefined> {
  // A sample of remote files costs a download.
  if (!source.rows.inOneStatement) return undefined;
  const counts = cells.map((cell) => `approx_count_distinct(${valueOf(cell)})`);
  for await (const scan of scanCells(session, source, cells)) {
    const distinct = await session.row(`SELECT ${counts.join(', ')} FROM (${scan} LIMIT ${SAMPLE_ROWS})`);
    return cells.find((_, at) => Number(distinct[at]) > 0.7 * SAMPLE_ROWS);
  }
  return undefined;
}
