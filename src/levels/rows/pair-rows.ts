import { type Cell, expectedParts, identical, partsOf, settled } from '../../cells/cell.js';
import type { Rounding } from '../../cells/form.js';
import { valueOf } from '../../cells/scan-cells.js';
import type { Role } from '../../connectors/table.js';
import { Collector } from '../../engine/collector.js';
import { WrongGuess } from '../../engine/engine-error.js';
import { cancelEqualRows } from './cancel-rows.js';
import { byRole, type Attempt, hasExactKey, ROLES } from './comparison.js';
import { ALL_FACTS, type Differences, type Fact, ROW_KIND } from './differences.js';
import { gather, gatherForJoin, gatherWhole, type Selection, type Slice } from './gather.js';
import { joined, judged, labelled, nulled, stored, unpaired } from './pair-sql.js';

/** The values on which the rows of a side pair. */
type PairOn = (role: Role) => string[];

/** The one comparer: pairs the selected rows as the contract says, and judges every cell of every pair. */
export async function pairRows(comparison: Attempt, selection: Selection): Promise<Differences> {
  const { session, key } = comparison;
  if (selection.areAlone) return leaveAlone(comparison, selection);
  const facts: Fact[] = selection.sameKeys ? [] : ['file'];
  const table = hasExactKey(comparison) && !selection.areCopies && (await pairUniqueKeys(comparison, selection, facts));
  if (table) return { session, table, cells: selection.cells, key, facts, uniqueKeys: true, wholeRows: false };
  // The guess came from rows that merely share a key.
  if (comparison.differing?.length && !selection.areCopies) throw new WrongGuess();
  // Rows that share a key can exchange cells without moving a hint, so every cell is read.
  const cells = selection.areCopies ? selection.cells : comparison.cells;
  const found = new Collector(session);
  for await (const slice of gather(comparison, { ...selection, cells, sameKeys: false }))
    await pairMultisets({ ...comparison, cells }, slice, found);
  const wholeRows = cells.length === comparison.cells.length;
  return { session, table: found.table, cells, key, facts: ALL_FACTS, uniqueKeys: false, wholeRows };
}

async function leaveAlone(comparison: Attempt, selection: Selection): Promise<Differences> {
  const { session, cells, key } = comparison;
  const rows = await gatherWhole(comparison, { ...selection, cells });
  const sides = byRole((role) => `(SELECT *, false AS has_twin FROM ${rows[role]})`);
  return {
    session,
    table: `(${unpaired(cells, sides)})`,
    cells,
    key,
    facts: ALL_FACTS,
    uniqueKeys: false,
    wholeRows: true,
  };
}

/** One join pairs the rows if each is in it exactly once, which its size shows. Undefined when a key repeats. */
async function pairUniqueKeys(comparison: Attempt, selection: Selection, facts: Fact[]): Promise<string | undefined> {
  const { session, key } = comparison;
  const { cells, rows } = selection;
  const found = new Collector(session);
  const on = key.map((cell) => identical(cell, `s.${valueOf(cell)}`, `t.${valueOf(cell)}`));
  // The limit stops a key that repeats from multiplying.
  const most = rows.source + rows.target;
  for await (const slice of gatherForJoin(comparison, selection)) {
    const sides = byRole((role) => labelled(slice[role]));
    await found.add(`${stored(judged(cells, joined(sides, on), facts))} LIMIT ${most + 1}`);
    if (found.rows > most) break;
  }
  const counts = [ROW_KIND.missing, ROW_KIND.extra].map((kind) => `count(*) FILTER (kind = ${kind})`);
  const [missing, extra] = (await session.row(`SELECT ${counts.join(', ')} FROM ${found.table}`)).map(Number);
  const isEachOnce = found.rows - extra! === rows.source && found.rows - missing! === rows.target;
  // Only a key that repeats can hide an unpaired row from the fingerprint's hint.
  if (found.rows <= most && isEachOnce && !(selection.sameKeys && missing! + extra! > 0)) return found.table;
  await found.drop();
  return undefined;
}

async function pairMultisets(comparison: Attempt, slice: Slice, found: Collector): Promise<void> {
  const { session, cells, key } = comparison;
  const left = await cancelEqualRows(session, slice, cells);
  const rounds = lenientRounds(comparison);
  for (const role of rounds.length > 0 ? ROLES : []) left[role] = await session.materialise(`FROM ${left[role]}`);

  const inOrder = (pairOn: PairOn, row?: string): string => {
    const values = byRole((role) => [...pairOn(role), place(pairOn(role), cells)]);
    const on = values.source.map((_, at) => `s.on${at} IS NOT DISTINCT FROM t.on${at}`);
    const sides = byRole((role) => labelled(left[role], values[role], row));
    return judged(cells, joined(sides, on), ALL_FACTS);
  };

  for (const { pairOn, kinds } of rounds) {
    const pairs = await session.materialise(`FROM (${inOrder(pairOn, 'rowid')}) WHERE kind IN (${kinds.join(', ')})`);
    await found.add(stored(`FROM ${pairs}`));
    for (const role of ROLES)
      await session.run(`DELETE FROM ${left[role]} WHERE rowid IN (SELECT ${role}_row FROM ${pairs})`);
    await session.run(`DROP TABLE ${pairs}`);
  }
  await found.add(key.length > 0 ? stored(inOrder(expected(key, 'cut', []))) : unpaired(cells, left));
  for (const table of [left.table, ...(rounds.length > 0 ? [left.source, left.target] : [])])
    await session.run(`DROP TABLE ${table}`);
}

/** The pairings that come before the last, each with the kinds of pair that it may keep. */
function lenientRounds(comparison: Attempt): { pairOn: PairOn; kinds: readonly number[] }[] {
  const { cells, key } = comparison;
  if (hasExactKey(comparison) || !cells.some((cell) => cell.lenient)) return [];
  // With no exact key, rows that differ only in accepted cells must find each other first.
  const strictCells = cells.filter((cell) => !cell.lenient);
  const onCells = [
    expected(cells, 'cut', ['source']),
    expected(cells, 'round', ROLES),
    expected(strictCells, 'cut', []),
  ];
  // A key that may have changed in an accepted way is looked for as each thing that it can have become.
  const onKey = key.length > 0 ? [expected(key, 'cut', ['source']), expected(key, 'round', ['source'])] : [];
  return [
    ...onCells.map((pairOn) => ({ pairOn, kinds: [ROW_KIND.accepted] })),
    ...onKey.map((pairOn) => ({ pairOn, kinds: [ROW_KIND.accepted, ROW_KIND.mismatched] })),
  ];
}

/** Pairs on the values that cells are expected to arrive as, on the given sides, and on the values themselves elsewhere. */
function expected(cells: readonly Cell[], rounding: Rounding, roles: readonly Role[]): PairOn {
  return (role) =>
    cells.flatMap((cell) =>
      cell.lenient && roles.includes(role)
        ? expectedParts(cell, valueOf(cell), { rounding, nulled: role === 'source' ? nulled(cell) : 'false' })
        : partsOf(cell, settled(cell, valueOf(cell))),
    );
}

/** A row's place among those with its key, in the order of their canonical values. */
function place(keyParts: readonly string[], cells: readonly Cell[]): string {
  const order = cells.flatMap((cell) => {
    const [value, rest] = partsOf(cell, settled(cell, valueOf(cell)));
    return rest ? [value, `${rest} NULLS FIRST`] : [value];
  });
  return `row_number() OVER (${keyParts.length > 0 ? `PARTITION BY ${keyParts.join(', ')}` : ''} ORDER BY ${order.join(', ')})`;
}
