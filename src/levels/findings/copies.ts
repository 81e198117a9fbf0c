import type { Cell } from '../../cells/cell.js';
import { scanCells } from '../../cells/scan-cells.js';
import type { Role } from '../../connectors/table.js';
import { Collector } from '../../engine/collector.js';
import type { Remainder } from '../rows/clear-rows.js';
import { anchorOf } from '../rows/comparison.js';
import { hashOf } from '../rows/row-hashes.js';

const SAMPLE_ROWS = 1000;
const MOST_SAMPLED_CELLS = 4;

/**
 * Whether the other side holds each of these unpaired rows too, only fewer times. The comparer has marked those whose twin
 * it saw. Any other twin lies in a file that cancelled, where a few keys are looked for first.
 */
export async function areCopies(
  { comparison, cancelled }: Remainder,
  role: Role,
  rows: string,
  wholeRows: boolean,
): Promise<boolean> {
  const { session, cells, key } = comparison;
  const isEmpty = async (relation: string): Promise<boolean> =>
    (await session.rows(`SELECT 1 FROM ${relation} LIMIT 1`)).length === 0;
  const unmarked = `(FROM ${rows} WHERE has_twin IS NOT TRUE)`;
  if (await isEmpty(unmarked)) return true;
  if (!cancelled) return false;

  const areCancelled = async (some: readonly Cell[], hashes: string): Promise<boolean> => {
    let unseen = await session.materialise(`SELECT DISTINCT hash FROM ${hashes}`);
    for await (const scan of scanCells(session, cancelled[role], some)) {
      const seen = `SELECT hash FROM (SELECT ${hashOf(some)} AS hash FROM (${scan})) SEMI JOIN ${unseen} USING (hash)`;
      unseen = await session.materialise(`FROM ${unseen} EXCEPT ${seen}`);
    }
    return isEmpty(unseen);
  };
  const cheap = anchorOf(comparison)
    .filter(({ form }) => key.length > 0 || form.valueType !== 'VARCHAR')
    .slice(0, MOST_SAMPLED_CELLS);
  if (!(await areCancelled(cheap, `(SELECT ${hashOf(cheap)} AS hash FROM ${unmarked} LIMIT ${SAMPLE_ROWS})`)))
    return false;
  if (wholeRows) return areCancelled(cells, `(SELECT ${hashOf(cells)} AS hash FROM ${unmarked})`);

  // The rows may have been compared by their keys alone.
  const hashes = new Collector(session);
  const isUnpaired = `${hashOf(key)} IN (SELECT ${hashOf(key)} FROM ${unmarked})`;
  for await (const scan of scanCells(session, comparison[role], cells))
    await hashes.add(`SELECT ${hashOf(cells)} AS hash FROM (${scan}) WHERE ${isUnpaired}`);
  return areCancelled(cells, hashes.table);
}
