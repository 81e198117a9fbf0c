import { cellsOf } from './cells/cell.js';
import { registerTextFunctions } from './cells/text-functions.js';
import { asDelivered } from './connectors/as-delivered.js';
import { refuseTooWide } from './connectors/refuse-too-wide.js';
import { withSides } from './connectors/with-sides.js';
import type { OpenContext, Sides } from './connectors/table.js';
import { removeDiff } from './levels/findings/diff-file.js';
import { runLevels } from './levels/run-levels.js';
import type { TableCheck } from './levels/table-check.js';
import { verdictOf } from './levels/verdict.js';
import { isNormalised, type Pairing } from './profiles/column-pair.js';
import { pairColumns } from './profiles/pair-columns.js';
import type { NotCompared, TableReport } from './reports/report.js';
import type { TableJob } from './workflow/job.js';

export interface TableRun extends Pick<TableCheck, 'diffOut' | 'alone' | 'noShortcuts'> {
  onOpened: (sides: Sides) => void;
}

/** Opens both sides, pairs their columns and runs the levels. It throws when the table cannot be checked in full. */
export function validateTable(
  job: TableJob,
  context: OpenContext,
  { onOpened, ...run }: TableRun,
): Promise<Omit<TableReport, 'seconds'>> {
  const { session } = context;
  if (run.diffOut) removeDiff(job.name, run.diffOut);
  return withSides(job, context, async (opened) => {
    onOpened(opened);
    refuseTooWide(opened);
    const sides = await asDelivered(job, opened);
    const pairing = pairColumns(job, sides);
    const cells = cellsOf(pairing);
    const key = pairing.key.map((pair) => cells[pairing.pairs.indexOf(pair)]!);
    await registerTextFunctions(session);
    const levels = await runLevels({ session, job, sides, cells, key, ...run }, pairing);
    const hasUnpairedColumn = pairing.columns.some(
      ({ status, sourceType, targetType }) => status !== 'pass' && !(sourceType && targetType),
    );
    return {
      name: job.name,
      verdict: verdictOf(levels, hasUnpairedColumn),
      source: sides.source.evidence,
      target: sides.target.evidence,
      notCompared: [...pairing.notCompared, ...normalised(pairing), ...filters(job)],
      ...levels,
    };
  });
}

function normalised({ pairs }: Pairing): NotCompared[] {
  const names = pairs.filter(isNormalised).map(({ name }) => name);
  return names.length > 0 ? [{ reason: `Whatever normalisation rules take out of ${names.join(', ')}` }] : [];
}

function filters({ source, target }: TableJob): NotCompared[] {
  return [source, target].flatMap(({ role, where }) =>
    where === undefined ? [] : [{ reason: `Rows of the ${role} outside its filter: ${where}` }],
  );
}
