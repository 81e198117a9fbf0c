import type { Cell } from '../../cells/cell.js';
import { type Extra, type RowFilter, scanParts } from '../../cells/scan-cells.js';
import type { DataFile } from '../../connectors/files/data-file.js';
import { TEXT } from '../../types/logical-type.js';
import { inChunks, joinedByPlace, type Output, stretches } from './chunks.js';
import type { Attempt, Side } from './comparison.js';

export interface Projection {
  outputs: readonly Output[];
  /** It should read few cells, since a wide table evaluates it several times. */
  filter?: RowFilter | undefined;
  extras?: readonly Extra[];
  /** Applied to the scan first, for an expression that every output uses. */
  shared?: Output;
  /** How many of the side's rows may be put together at once, when the outputs are wide too. */
  mostRows?: number;
}

const ROWS_PER_PART = 2_000_000;
const WHOLE_NUMBER = { kind: 'integer', bits: 64 } as const;
export const POSITION: Extra = {
  name: 'in_row',
  column: { index: -1, name: 'position', type: WHOLE_NUMBER, stored: WHOLE_NUMBER, rowInFile: true },
};

/** A row's file, as its place among the side's files. */
export function fileNumber(files: readonly DataFile[], name: string): Extra {
  const numbers = new Map(files.map((file, at) => [file, String(at)]));
  return { name, column: { index: -1, name, type: TEXT, stored: TEXT, fromFile: (file) => numbers.get(file)! } };
}

/**
 * Yields statements with the outputs for every wanted row of a side. A scan holds a page of each column that it reads and
 * cannot spill, so a wide table is read a few columns at a time, and its rows are put together by their place in the files.
 */
export async function* project(
  { session, thrift }: Attempt,
  side: Side,
  { outputs, filter, extras = [], shared, mostRows = Infinity }: Projection,
): AsyncIterable<string> {
  const cellsOf = (some: readonly (Pick<Output, 'cells'> | undefined)[]): Cell[] => [
    ...new Map(some.flatMap((output) => output?.cells ?? []).map((cell) => [cell.id, cell])).values(),
  ];
  const chunks = side.files ? inChunks(outputs, thrift.columnsPerScan) : [outputs];
  const isWhole = chunks.length === 1;
  const places = isWhole ? [] : [fileNumber(side.files!, 'in_file'), POSITION];
  const place = isWhole ? [] : ['(in_file::BIGINT << 40) + in_row AS place'];
  const scanned = cellsOf([filter, shared, ...outputs]);

  for (const rows of (!isWhole && side.parts?.(Math.min(mostRows, ROWS_PER_PART))) || [side.rows]) {
    for await (const select of scanParts(session, { ...side, rows }, scanned, [...extras, ...places], filter)) {
      const queries = chunks.map((chunk) => {
        const scan = select(cellsOf([shared, ...chunk]));
        const columns = [...place, ...chunk.map(({ sql }) => sql)];
        return `SELECT ${columns.join(', ')} FROM (${shared ? `SELECT ${shared.sql}, * FROM (${scan})` : scan})`;
      });
      if (isWhole) yield queries[0]!;
      for (const stretch of isWhole ? [] : stretches(side.parts ? rows.estimatedRows : 0, mostRows)) {
        yield* joinedByPlace(
          session,
          queries.map((query) => query + stretch),
        );
      }
    }
  }
}
