import type { Column, Role, RowSource } from '../connectors/table.js';
import type { Session } from '../engine/session.js';
import type { Cell } from './cell.js';
import { readInline } from './form.js';
import { hashInputs, mixed } from './hash-cell.js';

/** A stored column that a scan passes on under a name. */
export interface Extra {
  name: string;
  column: Column;
}

/** A condition on the hash of some of a scan's cells. */
export interface RowFilter {
  cells: readonly Cell[];
  keeps(hash: string): string;
  /** The condition reads no other table, so a reader can test it as it decodes. */
  standsAlone?: boolean;
}

/** The SQL for the canonical values of some of a scan's cells, and for its extras. */
export type SelectCells = (cells: readonly Cell[]) => string;

/** The name of a cell's canonical value in a scan. */
export function valueOf(cell: Cell): string {
  return `v${cell.id}`;
}

/** Scans one side and yields statements that deliver each cell's canonical value. */
export async function* scanCells(
  session: Session,
  side: { rows: RowSource; role: Role },
  cells: readonly Cell[],
  extras: readonly Extra[] = [],
): AsyncIterable<string> {
  for await (const select of scanParts(session, side, cells, extras)) yield select(cells);
}

/** The same for a caller that reads each part of the scan several times, for other cells. */
export async function* scanParts(
  session: Session,
  { rows, role }: { rows: RowSource; role: Role },
  cells: readonly Cell[],
  extras: readonly Extra[],
  filter?: RowFilter,
): AsyncIterable<SelectCells> {
  const columns = [...cells.map(({ pair }) => pair[role]), ...extras.map(({ column }) => column)];
  const places = new Map(cells.map(({ id }, at) => [id, at]));
  const stored = ({ id }: Cell): string => `c${places.get(id)}`;
  const read = (cell: Cell): string => readInline(cell.form, role, stored(cell));
  const kept = (value: (cell: Cell) => string): string =>
    filter!.keeps(mixed(filter!.cells.map((cell) => hashInputs(cell.form, value(cell)))));
  // The reader tests only conditions on one column.
  const isEarly = filter?.standsAlone && filter.cells.length === 1 && isPlain(filter.cells[0]!, role);

  for await (const all of rows.scan(session, columns, isEarly ? kept(read) : undefined)) {
    // Filtered in a step of its own, or the engine would parse every row first.
    const tested = filter?.cells.map((cell) => `, ${read(cell)} AS tested${cell.id}`).join('');
    const statement = filter ? `FROM (SELECT *${tested} FROM (${all})) WHERE ${kept(({ id }) => `tested${id}`)}` : all;
    yield (some) => {
      // A value that is used twice is parsed in a step of its own. Every step costs time to plan, so the others are not.
      const parsed = some
        .flatMap((cell) => (cell.form.hasRest ? `, ${cell.form.parse(role, stored(cell))} AS p${cell.id}` : []))
        .join('');
      const finish = (cell: Cell): string =>
        cell.form.hasRest ? cell.form.finish(role, stored(cell), `p${cell.id}`) : read(cell);
      const finished = [
        ...some.map((cell) => `${finish(cell)} AS ${valueOf(cell)}`),
        ...extras.map(({ name }, at) => `c${cells.length + at} AS ${name}`),
      ];
      return `SELECT ${finished.join(', ') || '1'} FROM (${parsed ? `SELECT *${parsed} FROM (${statement})` : statement})`;
    };
  }
}

/**
 * Whether a cell's SQL may be repeated inside the reader. Parsing costs too much for that, and the SQL that reads a variant
 * is not allowed within `TRY`.
 */
function isPlain({ form, pair, isGuessed }: Cell, role: Role): boolean {
  return (
    !form.hasRest && !isGuessed && [form, pair[role].type].every(({ kind }) => kind !== 'json' && kind !== 'nested')
  );
}
