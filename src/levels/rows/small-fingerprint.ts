import { isStoredAsText } from '../../cells/choose-form.js';
import { scanCells } from '../../cells/scan-cells.js';
import { addToBuckets, type Buckets, differingBuckets, rowsIn } from './buckets.js';
import { byRole, type Comparison, ROLES } from './comparison.js';
import type { Fingerprints } from './fingerprint.js';
import { hashOf } from './row-hashes.js';

/** A small table's time goes into planning its queries. It is one bucket, read by the shortest SQL that can clear it. */
export async function smallFingerprint(comparison: Comparison): Promise<Fingerprints> {
  const { session, cells } = comparison;
  const sums = byRole((): Buckets => new Map());
  // The side that may fail a guess goes first.
  const isRisky = cells.some(({ isGuessed, pair }) => isGuessed && isStoredAsText(pair.target));
  for (const role of isRisky ? ROLES.toReversed() : ROLES) {
    for await (const scan of scanCells(session, comparison[role], cells)) {
      const [count, sum] = await session.row<[bigint, bigint | null]>(
        `SELECT count(*), sum(${hashOf(cells)}) FROM (${scan})`,
      );
      addToBuckets(sums[role], 0, { count: Number(count), sum: sum ?? 0n, hints: [] });
    }
  }
  const rows = byRole((role) => rowsIn(sums[role]));
  return differingBuckets(sums).length > 0 ? { rows, selection: { cells, rows } } : { rows };
}
