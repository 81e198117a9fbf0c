import { type Cell, EQUAL } from '../../cells/cell.js';
import type { Role } from '../../connectors/table.js';
import type { Session } from '../../engine/session.js';

/**
 * What may be known of a row with no partner: its file's place among its side's files, and whether it equals a row that
 * did cancel.
 */
export const ALL_FACTS = ['file', 'has_twin'] as const;
export type Fact = (typeof ALL_FACTS)[number];

/**
 * A table or subquery of the pairs and the rows with no partner. Its columns are `kind` (one of `ROW_KIND`, or NULL for
 * an equal pair), the facts, and for each cell both values and a judgement.
 */
export interface Differences {
  session: Session;
  table: string;
  /** The cells that the table holds. The others are equal in every pair. */
  cells: readonly Cell[];
  key: readonly Cell[];
  facts: readonly Fact[];
  /** Whether the key tells the table's pairs apart. */
  uniqueKeys: boolean;
  /** Whether each row with no partner has every cell. */
  wholeRows: boolean;
  /** What the table was put together from, if it was. */
  parts?: readonly Differences[];
}

/** The differences of two sets of rows, of which the second may hold fewer cells, and no pair that differs. */
export function combined(first: Differences, second: Differences): Differences {
  return {
    ...first,
    table: `(FROM ${first.table} UNION ALL BY NAME FROM ${second.table})`,
    facts: ALL_FACTS.filter((fact) => [...first.facts, ...second.facts].includes(fact)),
    wholeRows: first.wholeRows && second.wholeRows,
    parts: [first, second],
  };
}

export const ROW_KIND = { accepted: 0, mismatched: 1, missing: 2, extra: 3 } as const;

/** Whether the table holds one value for both sides, because they are identical in every pair. */
export function isShared(cell: Cell): boolean {
  return cell.isKey && !cell.lenient;
}

export function valueIn(role: Role, cell: Cell): string {
  return `${isShared(cell) ? 'key' : role}${cell.id}`;
}

export function judgementOf(cell: Cell): string {
  return isShared(cell) ? `${EQUAL}::TINYINT` : `judged${cell.id}`;
}

/** The side that an unpaired row is on. */
export const SIDE_OF = { missing: 'source', extra: 'target' } as const;
