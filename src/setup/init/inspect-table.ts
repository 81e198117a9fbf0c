import { cellsOf } from '../../cells/cell.js';
import { registerTextFunctions } from '../../cells/text-functions.js';
import type { OpenContext, Table } from '../../connectors/table.js';
import { pairColumns } from '../../profiles/pair-columns.js';
import type { TableJob } from '../../workflow/job.js';
import { type Opened, tableOf, withTable } from '../with-table.js';
import { bestFits, type Fit } from './detect-profile.js';
import type { DraftTable, FoundKey } from './draft.js';
import { findKey } from './find-key.js';
import { hintTypes } from './hint-types.js';
import { SAMPLE_ROWS } from './sample-rows.js';

export interface Inspection extends Pick<DraftTable, 'key' | 'typeHints'> {
  fits?: Fit[];
  error?: unknown;
}

/** Fills in what can be learnt of a table, so that a failure keeps what was found before it. */
export async function inspectTable(
  job: TableJob,
  hasTarget: boolean,
  context: OpenContext,
  found: Inspection,
): Promise<void> {
  await withTable(job, 'source', context, async (opened) => {
    const source = tableOf(opened);
    const inspect = async (target?: Opened): Promise<void> => {
      if (target && !target.table) found.error = target.error;
      if (target?.table) found.fits = bestFits(job, { source, target: target.table });
      found.key = await keyOf(job, source, target?.table, context);
      if (job.platform === 'redshift') found.typeHints = await hintTypes(context.session, source);
    };
    await (hasTarget ? withTable(job, 'target', context, inspect) : inspect());
  });
}

async function keyOf(
  job: TableJob,
  source: Table,
  target: Table | undefined,
  { session }: OpenContext,
): Promise<FoundKey | undefined> {
  const { pairs, key } = pairColumns(job, { source, target: target ?? source });
  if (key.length > 0) return { columns: key.map(({ name }) => name), from: 'catalog' };
  await registerTextFunctions(session);
  // On a small table a second thread only spins.
  const isSmall = [source, target ?? source].every(({ rows }) => rows.estimatedRows <= SAMPLE_ROWS);
  await session.limitThreads(isSmall ? 1 : Infinity);
  const search = { session, tableName: job.source.name.table, source, target };
  const cells = cellsOf({ pairs, key });
  // The SQL that parses a timestamp takes longer to plan than a small table takes to read, and few keys need it.
  const plain = cells.filter(({ form }) => form.kind !== 'timestamp' || !form.hasRest);
  const found = await findKey({ ...search, cells: plain });
  return found ?? (plain.length < cells.length ? findKey({ ...search, cells }) : undefined);
}
