import type { Cell } from '../cells/cell.js';
import type { DeadLetters } from '../connectors/table.js';
import { InputError } from '../errors.js';
import type { ColumnDifference, RowCounts, RowsResult } from '../reports/report.js';
import { countScanned } from './count-rows.js';
import { NO_DIFFERENCES, tally, type Tally } from './findings/tally.js';
import { clearRows, type Remainder } from './rows/clear-rows.js';
import { type Attempt, type Comparison, isSmall } from './rows/comparison.js';
import { combined, type Differences } from './rows/differences.js';
import { fingerprint, type Fingerprints } from './rows/fingerprint.js';
import { withGuesses } from './rows/guess.js';
import { narrow } from './rows/narrow.js';
import { pairRows } from './rows/pair-rows.js';
import { rowsStatus } from './rows/rows-status.js';
import { smallFingerprint } from './rows/small-fingerprint.js';
import { withinMemory } from './rows/thrift.js';
import { LIGHT_TABLE_CELLS, type TableCheck } from './table-check.js';

export interface CheckedRows {
  result: RowsResult;
  /** The cells whose values are not proven to be the same multiset on both sides. */
  unequalCells: readonly Cell[];
}

type Findings = Pick<RowsResult, 'columns' | 'examples' | 'patterns'>;

interface Compared {
  rows: Fingerprints['rows'];
  found: Tally;
  findings: Findings;
}

/** L3. Shortcuts clear the rows that they can prove equal, and the comparer judges the rest. */
export async function checkRows(check: TableCheck): Promise<CheckedRows> {
  const { session, sides, job, cells, key } = check;
  const { rows: records } = sides.source;
  const deadLetters = records.kind === 'records' ? await records.deadLetters(session, job.maxExamples) : undefined;
  const remainder = await clearRows(check);
  const isLight = isSmall(remainder.comparison, LIGHT_TABLE_CELLS);
  const attempt = (comparison: Comparison): Promise<Compared> =>
    withinMemory(session, isLight, (thrift) => compareRemainder(check, remainder, { ...comparison, thrift }));
  const compare = (): Promise<Compared> =>
    check.noShortcuts ? attempt(remainder.comparison) : withGuesses(remainder.comparison, attempt);
  const { rows, found, findings } = await (isLight ? compare() : check.alone(compare));

  const counts = countsOf(remainder, rows, found, deadLetters);
  const status = rowsStatus(counts, { job, hasKey: key.length > 0, isPartial: remainder.unproven !== undefined });
  const letters = deadLetters?.count
    ? { deadLetters: { reasons: deadLetters.reasons, examples: deadLetters.examples } }
    : {};
  const sameRows = counts.missing + counts.extra === 0 && !remainder.unproven;
  return {
    result: { ...status, ...counts, key: key.map(({ pair }) => pair.name), ...findings, ...letters },
    unequalCells: sameRows ? found.cells.map(({ cell }) => cells[cell.id]!) : cells,
  };
}

async function compareRemainder(check: TableCheck, remainder: Remainder, comparison: Attempt): Promise<Compared> {
  const { rows, selection } = await (
    check.noShortcuts ? selectEverything : isSmall(comparison) ? smallFingerprint : fingerprint
  )(comparison);
  if (!selection) return { rows, found: NO_DIFFERENCES, findings: { columns: [], examples: [], patterns: [] } };
  const everyCell = check.diffOut && { cells: comparison.cells };
  const parts: Differences[] = [];
  for (const part of check.noShortcuts ? [selection] : await narrow(comparison, { ...selection, ...everyCell }))
    parts.push(await pairRows(comparison, { ...part, ...everyCell }));
  const differences = parts.reduce(combined);
  const found = await tally(differences);
  return { rows, found, findings: await describe(check, { ...remainder, comparison }, differences, found) };
}

async function selectEverything({ session, source, target, cells }: Comparison): Promise<Fingerprints> {
  const rows = { source: await countScanned(session, source.rows), target: await countScanned(session, target.rows) };
  return { rows, selection: { cells, rows } };
}

async function describe(
  check: TableCheck,
  remainder: Remainder,
  differences: Differences,
  found: Tally,
): Promise<Findings> {
  const { explainColumn, findExamples, findPatterns, writeDiff } = await import('./findings/findings.js');
  const columns: ColumnDifference[] = [];
  for (const column of found.cells.filter(({ different }) => different > 0)) {
    columns.push(await explainColumn(remainder.comparison, differences, column));
  }
  const patterns: Findings['patterns'] = [];
  for (const kind of remainder.unproven ? [] : (['missing', 'extra'] as const)) {
    const isWhole = check.sides[kind === 'missing' ? 'source' : 'target'].rows.kind !== 'warehouse';
    patterns.push(...(await findPatterns(differences, { ...remainder, kind, count: found[kind], isWhole })));
  }
  if (check.diffOut && found.mismatched + found.missing + found.extra > 0)
    await writeDiff(differences, check.job.name, check.diffOut);
  return { columns, examples: await findExamples(differences, found, check.job.maxExamples), patterns };
}

function countsOf(
  { outside, unproven }: Remainder,
  rows: Fingerprints['rows'],
  found: Tally,
  deadLetters?: DeadLetters,
): RowCounts {
  const { mismatched } = found;
  if (rows.source - found.missing !== rows.target - found.extra) {
    throw new InputError(
      'The row counts do not add up: a side changed while it was read. Run again when it is at rest.',
    );
  }
  const deadLettered = deadLetters?.count ?? 0;
  const [source, target] = [rows.source + outside.source, rows.target + outside.target];
  // Of the rows that were not fetched, those that cannot have a partner are missing or extra for certain.
  const pairsOutside = unproven?.pairsAtMost ?? outside.source;
  const missing = found.missing + outside.source - pairsOutside;
  const extra = found.extra + outside.target - pairsOutside;
  const acceptedCells = found.cells.reduce((sum, { accepted }) => sum + accepted, 0);
  const matched = source - mismatched - missing;
  return { source: source + deadLettered, target, matched, mismatched, missing, extra, deadLettered, acceptedCells };
}
