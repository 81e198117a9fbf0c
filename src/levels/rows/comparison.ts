import type { Cell } from '../../cells/cell.js';
import type { DataFile } from '../../connectors/files/data-file.js';
import type { Role, RowSource } from '../../connectors/table.js';
import type { Session } from '../../engine/session.js';
import type { Thrift } from './thrift.js';

export const ROLES: readonly Role[] = ['source', 'target'];

export interface Side {
  role: Role;
  rows: RowSource;
  /** Every file of the table, when the rows come from files. */
  files?: readonly DataFile[] | undefined;
  /** How many rows there are, when footers say so: no delete or filter takes any away. */
  knownRows?: number | undefined;
  /** The same rows in parts of about this many. */
  parts?: ((rows: number) => RowSource[]) | undefined;
}

/** The rows that no shortcut has cleared yet, and how their cells compare. */
export interface Comparison extends Record<Role, Side> {
  session: Session;
  cells: readonly Cell[];
  /** In the key's order. */
  key: readonly Cell[];
  /** Cells that are guessed to differ in most rows, so that a fingerprint of them would clear nothing. */
  differing?: readonly Cell[];
}

/** One try at a comparison. */
export interface Attempt extends Comparison {
  thrift: Thrift;
}

/** Below this, comparing everything costs less than finding out what to compare. */
const SMALL_TABLE_CELLS = 100_000;

export function isSmall({ source, target, cells }: Comparison, mostCells = SMALL_TABLE_CELLS): boolean {
  return Math.max(source.rows.estimatedRows, target.rows.estimatedRows) * cells.length < mostCells;
}

export function byRole<Value>(valueFor: (role: Role) => Value): Record<Role, Value> {
  return { source: valueFor('source'), target: valueFor('target') };
}

/** Whether rows pair on identical keys alone. */
export function hasExactKey({ key }: Pick<Comparison, 'key'>): boolean {
  return key.length > 0 && key.every((cell) => !cell.lenient);
}

/** The cells that are identical in any two rows that can cancel or pair, so that rows can be split up by them. */
export function anchorOf({ cells, key }: Pick<Comparison, 'cells' | 'key'>): Cell[] {
  return (key.length > 0 ? key : cells).filter((cell) => !cell.lenient && !cell.deferred);
}

const VARIABLE_WIDTH = /^(VARCHAR|BLOB|NESTED)$/;
const GUESSED_TEXT_BYTES = 48;

/** About how many bytes of memory these cells take in one row. */
export function rowBytes({ files, role }: Side, cells: readonly Cell[]): number {
  const rows = files?.reduce((sum, file) => sum + file.rows, 0);
  const textBytes = ({ pair }: Cell): number =>
    files && rows ? files.reduce((sum, file) => sum + file.bytesOf(pair[role].index), 0) / rows : GUESSED_TEXT_BYTES;
  const width = (cell: Cell): number => (VARIABLE_WIDTH.test(cell.form.valueType) ? 16 + textBytes(cell) : 8);
  return cells.reduce((sum, cell) => sum + width(cell) + (cell.form.hasRest ? 16 : 0), 0);
}
