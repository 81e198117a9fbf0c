import { isDeepStrictEqual } from 'node:util';
import { type Cell, inLayouts } from '../../cells/cell.js';
import { spelledAlike } from '../../cells/json-spelling.js';
import { quickRespelling } from '../../cells/quick-json.js';
import { layoutIn } from '../../cells/timestamp-layout.js';
import { areUsualTimestamps } from '../../cells/time-domains.js';
import type { Role } from '../../connectors/table.js';
import { byRole, type Comparison, isSmall, ROLES } from './comparison.js';
import { sampleCells } from './sample-cells.js';

/** A sample decodes a page of each column, so a wide table's first few of each kind speak for the rest where they agree. */
const FIRST_SAMPLED = 3;
const MOST_SAMPLED = 64;

type Samples = (cell: Cell) => Record<Role, string[]>;

export interface Spellings extends Pick<Comparison, 'cells' | 'key'> {
  /** The cells whose sampled timestamps are spelled in the usual ways, and have no digit below a microsecond. */
  usual: readonly Cell[];
}

/** Learns from a few rows how each side writes its JSON and timestamps. The cells that result are faster, and judge alike. */
export async function learnSpellings(comparison: Comparison): Promise<Spellings> {
  const { cells, key } = comparison;
  const documents = cells.filter(({ deferred }) => deferred);
  const instants = cells.filter(({ form }) => form.kind === 'timestamp');
  // A sample would cost a small table more than a wrong guess.
  if (isSmall(comparison)) return { cells, key, usual: instants };
  const [firstDocuments, firstInstants] = [documents.slice(0, FIRST_SAMPLED), instants.slice(0, FIRST_SAMPLED)];
  let samples = await sample(comparison, [...firstDocuments, ...firstInstants]);

  const layoutsOf = (cell: Cell): Parameters<typeof inLayouts>[1] => byRole((role) => layoutIn(samples(cell)[role]));
  const isAlike = (cell: Cell): boolean => spelledAlike(samples(cell).source, samples(cell).target);
  const agree =
    firstDocuments.every(isAlike) &&
    firstInstants.every((cell) => isDeepStrictEqual(layoutsOf(cell), layoutsOf(instants[0]!)));
  if (!agree && Math.max(documents.length, instants.length) > FIRST_SAMPLED) {
    samples = await sample(comparison, [...documents, ...instants].slice(0, MOST_SAMPLED));
  }
  const learnt = cells.map((cell) => {
    if (cell.form.kind === 'timestamp') return inLayouts(cell, layoutsOf(agree ? instants[0]! : cell));
    return isAlike(cell) ? cell : { ...cell, respelling: quickRespelling(samples(cell)) };
  });
  const usual = instants.filter((cell) =>
    ROLES.every((role) => areUsualTimestamps(samples(cell)[role], layoutsOf(cell)[role])),
  );
  const asLearnt = ({ id }: Cell): Cell => learnt[id]!;
  return { cells: learnt, key: key.map(asLearnt), usual: usual.map(asLearnt) };
}

async function sample({ session, source, target }: Comparison, cells: readonly Cell[]): Promise<Samples> {
  const values = {
    source: await sampleCells(session, source, cells),
    target: await sampleCells(session, target, cells),
  };
  return (cell) => byRole((role) => values[role].get(cell) ?? []);
}
