import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Cell } from '../../cells/cell.js';
import { type Extra, type RowFilter, valueOf } from '../../cells/scan-cells.js';
import type { Role } from '../../connectors/table.js';
import { Collector } from '../../engine/collector.js';
import { literal } from '../../engine/sql.js';
import { InputError } from '../../errors.js';
import { anchorOf, byRole, type Attempt, ROLES, rowBytes, type Side } from './comparison.js';
import { fileNumber, project } from './project.js';
import { hashOf } from './row-hashes.js';

/** The rows and columns that the comparer has to see. */
export interface Selection {
  /** The key and every cell that may differ, in the table's order. */
  cells: readonly Cell[];
  rows: Record<Role, number>;
  /** Absent when every row is wanted. */
  filter?: RowFilter | undefined;
  /** No row is expected to be missing or extra. */
  sameKeys?: boolean;
  /** None of these rows, which have no key, can cancel or pair. */
  areAlone?: boolean;
  /** A key repeats, and all the rows of each key are equal, so `cells` are enough to cancel them. */
  areCopies?: boolean;
}

/** Two relations that hold every row that can cancel or pair with one of their rows. */
export type Slice = Record<Role, string>;

/** The name of the flag that says that the route's policy empties this cell. */
export function nulledFlag(cell: Cell): string {
  return `nulled${cell.id}`;
}

/** What a hash join or aggregate adds to each row. */
const ROW_OVERHEAD_BYTES = 24;
const NARROW_ROW_BYTES = 100;
const MOST_SLICES = 1024;

function sliceBytes({ session, thrift }: Attempt): number {
  return session.memoryBytes * thrift.sliceShare;
}

export function sliceCount(comparison: Attempt, { cells, rows }: Selection): number {
  const bytes = ROLES.reduce(
    (sum, role) => sum + rows[role] * (rowBytes(comparison[role], cells) + ROW_OVERHEAD_BYTES),
    0,
  );
  return Math.min(Math.ceil(bytes / sliceBytes(comparison)), MOST_SLICES);
}

/** Reads the selected rows once and yields them in slices that fit in memory. */
export async function* gather(comparison: Attempt, selection: Selection): AsyncIterable<Slice> {
  const count = anchorOf(comparison).length > 0 ? sliceCount(comparison, selection) : 1;
  yield* count > 1 ? throughDisk(comparison, selection, count) : inMemory(comparison, selection);
}

/** The same for one join, which the engine can spill by itself, and faster, as long as the rows are narrow. */
export async function* gatherForJoin(comparison: Attempt, selection: Selection): AsyncIterable<Slice> {
  const { source, target, thrift } = comparison;
  const isNarrow =
    thrift.threads === undefined &&
    ROLES.every((role) => rowBytes(comparison[role], selection.cells) <= NARROW_ROW_BYTES);
  if (!isNarrow) yield* gather(comparison, selection);
  else if (source.rows.inOneStatement && target.rows.inOneStatement) yield* asScanned(comparison, selection);
  else yield* inMemory(comparison, selection);
}

/** The selected rows in one piece, to be read a few times. Where that needs no join or download, they stay in their files. */
export async function gatherWhole(comparison: Attempt, selection: Selection): Promise<Slice> {
  const { source, target, thrift } = comparison;
  const isOneScan =
    source.rows.inOneStatement && target.rows.inOneStatement && selection.cells.length <= thrift.columnsPerScan;
  const slices = (isOneScan && !selection.filter ? asScanned : inMemory)(comparison, selection);
  // Not resumed, so that the slice stays good until the session ends.
  return (await slices[Symbol.asyncIterator]().next()).value as Slice;
}

async function* asScanned(comparison: Attempt, selection: Selection): AsyncIterable<Slice> {
  const { source, target } = comparison;
  for await (const sourceRows of selected(comparison, source, selection)) {
    for await (const targetRows of selected(comparison, target, selection))
      yield { source: `(${sourceRows})`, target: `(${targetRows})` };
  }
}

function selected(comparison: Attempt, side: Side, selection: Selection): AsyncIterable<string> {
  const { cells, rows, filter, sameKeys } = selection;
  const flags = cells.flatMap((cell): Extra[] =>
    cell.pair.nulledByPolicy && side.role === 'source'
      ? [{ name: nulledFlag(cell), column: cell.pair.nulledByPolicy }]
      : [],
  );
  const file = !sameKeys && side.files && side.files.length > 1 ? [fileNumber(side.files, 'file_number')] : [];
  const outputs = [
    ...cells.map((cell) => ({ sql: valueOf(cell), cells: [cell] })),
    ...flags.map(({ name }) => ({ sql: name, cells: [] })),
    ...(sameKeys ? [] : [{ sql: `${file[0]?.name ?? 'NULL'}::INTEGER AS file`, cells: [] }]),
  ];
  // A wide table's chunks are held twice while they are joined.
  const bytes = 2 * rows[side.role] * rowBytes(side, cells);
  const mostRows = Math.max(side.rows.estimatedRows, 1) / (bytes / sliceBytes(comparison));
  return project(comparison, side, { outputs, filter, extras: [...flags, ...file], mostRows });
}

function checkCount(role: Role, rows: number, selection: Selection): void {
  if (rows === selection.rows[role]) return;
  throw new InputError(`The ${role} gave other rows on a second reading: it changed, or its filter is not repeatable.`);
}

async function* inMemory(comparison: Attempt, selection: Selection): AsyncIterable<Slice> {
  const tables = byRole(() => new Collector(comparison.session));
  for (const role of ROLES) {
    for await (const query of selected(comparison, comparison[role], selection)) await tables[role].add(query);
    checkCount(role, tables[role].rows, selection);
  }
  yield byRole((role) => tables[role].table);
  for (const role of ROLES) await tables[role].drop();
}

async function* throughDisk(comparison: Attempt, selection: Selection, count: number): AsyncIterable<Slice> {
  const { session } = comparison;
  const folder = join(session.tempDir(), session.name('slices'));
  const empty: Partial<Slice> = {};
  const slice = `(${hashOf(anchorOf(comparison))} >> 32) % ${count}`;
  try {
    mkdirSync(folder);
    for (const role of ROLES) {
      // The writer buffers a row group for each slice.
      const bufferedRows = session.memoryBytes / 8 / rowBytes(comparison[role], selection.cells);
      const groupRows = Math.max(2048, Math.min(122_880, Math.floor(bufferedRows / count)));
      await session.run(
        `SET partitioned_write_flush_threshold = ${Math.max(2048, Math.floor(Math.min(bufferedRows / 4, 524_288)))}`,
      );
      let rows = 0;
      for await (const query of selected(comparison, comparison[role], selection)) {
        empty[role] ??= await session.materialise(`${query} LIMIT 0`);
        const [written] = await session.row<[bigint]>(
          `COPY (SELECT *, ${slice} AS slice FROM (${query})) TO ${literal(join(folder, role))} (FORMAT parquet, ` +
            `PARTITION_BY slice, APPEND, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0, ROW_GROUP_SIZE ${groupRows})`,
        );
        rows += Number(written);
      }
      checkCount(role, rows, selection);
    }
    for (let at = 0; at < count; at++) {
      yield byRole((role) => {
        const part = join(folder, role, `slice=${at}`);
        if (!existsSync(part)) return empty[role]!;
        const files = readdirSync(part).map((name) => `{filename: ${literal(join(part, name))}}`);
        return `(FROM read_parquet([${files.join(', ')}], hive_partitioning = false, can_have_nan = true))`;
      });
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
