import { type Cell, forHashing } from '../../cells/cell.js';
import type { Role } from '../../connectors/table.js';
import { balanced } from '../../engine/sql.js';
import { addToBuckets, type Buckets } from './buckets.js';
import type { Output } from './chunks.js';
import { type Attempt, byRole, ROLES } from './comparison.js';
import { groupCells, type Hints } from './group-cells.js';
import { project } from './project.js';
import { groupHashes, hashOf, hasRest } from './row-hashes.js';

export interface Bucketing {
  /** The cells whose hash picks a row's bucket. */
  anchor: readonly Cell[];
  mask: number;
  /** With any, each bucket keeps an XOR of the key's hashes, and one for each group of the other cells. */
  hints: Hints;
}

export interface BucketSums extends Record<Role, Buckets> {
  /** The cells behind each hint after the key's. */
  groups: (readonly Cell[])[];
  /** False when it is known that no value of those cells has a rest. */
  hasRests: boolean;
}

type BucketRow = [bucket: number, hasRest: boolean, count: bigint, sum: bigint, ...hints: bigint[]];

/** Scans each side once, in constant memory. */
export async function sumBuckets(comparison: Attempt, { anchor, mask, hints }: Bucketing): Promise<BucketSums> {
  const { session } = comparison;
  const hasHints = hints !== 'none';
  const cells = comparison.cells.filter(({ isKey }) => !(hasHints && isKey)).map(forHashing);
  const groups = groupHashes(groupCells(comparison, cells, hints), hasHints ? 'k' : undefined);
  const flagged = groups.filter((group) => hasHints && group.cells.some(({ form }) => form.hasRest));
  const outputs = groups.map((group): Output =>
    flagged.includes(group) ? { ...group, sql: `${group.sql}, ${hasRest(group.cells)} AS ${group.name}_rest` } : group,
  );
  const names = ['k', ...groups.map(({ name }) => name)];
  const rests = flagged.map(({ name }) => `${name}_rest`);
  const aggregates = [
    rests.length > 0 ? `bool_or(${balanced(rests, ' OR ')})` : String(!hasHints),
    'count(*)',
    `sum(${hashOf([], ...names)})`,
    ...(hasHints ? names.map((name) => `bit_xor(${name})`) : []),
  ];

  const shared = { sql: `${hashOf(anchor)} AS k`, cells: anchor };
  const projection = { shared, outputs: [{ sql: 'k', cells: [] }, ...outputs] };
  const sums = { ...byRole((): Buckets => new Map()), groups: groups.map(({ cells }) => cells), hasRests: false };
  for (const role of ROLES) {
    for await (const hashes of project(comparison, comparison[role], projection)) {
      const query = `SELECT (k & ${mask})::INTEGER AS bucket, ${aggregates.join(', ')} FROM (${hashes}) GROUP BY bucket`;
      for (const [bucket, hasRests, count, sum, ...xors] of await session.rows<BucketRow>(query)) {
        addToBuckets(sums[role], bucket, { count: Number(count), sum, hints: xors });
        sums.hasRests ||= hasRests;
      }
    }
  }
  return sums;
}
