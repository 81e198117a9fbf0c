import type { Column, RowSource, Table } from '../../connectors/table.js';
import { floatFromText } from '../../connectors/warehouse/float-text.js';
import type { Select, Warehouse } from '../../connectors/warehouse/warehouse.js';
import type { Session } from '../../engine/session.js';
import { InputError } from '../../errors.js';
import { TEXT } from '../../types/logical-type.js';
import { fromText } from './from-text.js';
import { fits, halvedToFit } from './statement-room.js';

/** The embedded engine would store it as U+FFFD. */
const HALF_A_PAIR = /\p{Surrogate}/u;

/** A column to fetch, with the SQL for its exact text. */
export interface Fetched {
  column: Column;
  sql: string;
  /** Sorts its values, and ties only equal ones. With it, the column can come in another statement than its row. */
  order?: string;
}

/** Some of a table's rows, and how many they must be. */
interface Part {
  where: string | undefined;
  expected: number;
}

interface Fetch {
  columns: readonly Fetched[];
  parts: readonly Part[];
}

interface Reading {
  session: Session;
  table: Table;
  part: Part;
  signal: AbortSignal;
}

/** Streams rows out of a warehouse into a temporary table, which spills to disk. */
export async function fetchRows(
  session: Session,
  table: Table,
  { columns, parts }: Fetch,
  signal: AbortSignal,
): Promise<RowSource> {
  const name = await createTextTable(session, columns);
  for (const part of parts.filter(({ expected }) => expected > 0)) {
    const reading = { session, table, part, signal };
    const groups = groupsOf(table.rows as Warehouse, columns, part);
    await (groups.length === 1 ? receive(reading, columns, name) : receiveInGroups(reading, columns, groups, name));
  }
  const read = (column: Column, at: number): string => {
    const text = `t${columns.findIndex((fetched) => fetched.column === column)}`;
    // A warehouse has no files to state facts about.
    return `${column.fromFile ? 'NULL::VARCHAR' : storedValue(column, text)} AS c${at}`;
  };
  return {
    estimatedRows: parts.reduce((sum, { expected }) => sum + expected, 0),
    // eslint-disable-next-line @typescript-eslint/require-await
    async *scan(_session, wanted) {
      yield `SELECT ${wanted.map(read).join(', ') || '1'} FROM ${name}`;
    },
  };
}

function storedValue({ stored, normalisation, isNormalisedToFloat }: Column, text: string): string {
  if (normalisation === undefined) return fromText(stored, text);
  return isNormalisedToFloat ? `(${floatFromText(text)})::VARCHAR` : text;
}

/** The selects that fetch these columns of one part. */
export function fetchSelects(rows: Warehouse, columns: readonly Fetched[], part: Part): Select[] {
  return groupsOf(rows, columns, part).map((group) => selectOf(group, part));
}

async function createTextTable(session: Session, columns: readonly Fetched[]): Promise<string> {
  const name = session.name('fetched');
  await session.run(`CREATE TEMP TABLE ${name} (${columns.map((_, at) => `t${at} VARCHAR`).join(', ')})`);
  return name;
}

function selectOf(columns: readonly Fetched[], { where, expected }: Part): Select {
  return { columns: columns.map(({ sql }) => sql), where, rows: { expected } };
}

async function receive(
  { session, table, part, signal }: Reading,
  columns: readonly Fetched[],
  into: string,
): Promise<void> {
  const appender = await session.appender(into);
  let rows = 0;
  try {
    for await (const page of (table.rows as Warehouse).select(selectOf(columns, part), signal)) {
      for (const row of page) {
        for (let at = 0; at < row.length; at++) {
          const text = row[at] as string | null;
          if (text === null) appender.appendNull();
          else if (HALF_A_PAIR.test(text)) throw notUnicode(table, columns[at]!.column);
          else appender.appendVarchar(text);
        }
        appender.endRow();
      }
      appender.flushSync();
      rows += page.length;
      table.evidence.rowsFetched = (table.evidence.rowsFetched ?? 0) + page.length;
      if (rows > part.expected) break;
    }
  } finally {
    appender.closeSync();
  }
  if (rows !== part.expected) throw readDifferently(table);
}

/**
 * The columns of each statement. Where they do not fit one, each gives the row's rank among the values of all the
 * sortable columns, and then some columns. Rows of one rank agree in those, so the rank joins the groups with no key.
 */
function groupsOf(rows: Warehouse, columns: readonly Fetched[], part: Part): (readonly Fetched[])[] {
  const sortable = columns.filter(({ order }) => order);
  if (sortable.length === 0 || fits(rows, selectOf(columns, part))) return [columns];
  const rank: Fetched = {
    column: { index: -1, name: 'rank', type: TEXT, stored: TEXT },
    sql: rows.dialect.text(`DENSE_RANK() OVER (ORDER BY ${sortable.map(({ order }) => order).join(',')})`),
  };
  return [
    columns.filter(({ order }) => !order),
    ...halvedToFit(sortable, 1, (some) => fits(rows, selectOf([rank, ...some], part))),
  ].map((group) => [rank, ...group]);
}

async function receiveInGroups(
  reading: Reading,
  columns: readonly Fetched[],
  groups: readonly (readonly Fetched[])[],
  into: string,
): Promise<void> {
  const { session, table, part } = reading;
  const names: string[] = [];
  const values = new Map<Fetched, string>();
  for (const group of groups) {
    const name = await createTextTable(session, group);
    await receive(reading, group, name);
    names.push(name);
    group.forEach((fetched, at) => values.set(fetched, `${name}.t${at}`));
  }
  const joins = names.slice(1).map((name) => `JOIN (SELECT DISTINCT * FROM ${name}) AS ${name} USING (t0)`);
  const joined = `SELECT ${columns.map((fetched) => values.get(fetched)).join(', ')} FROM ${names[0]} ${joins.join(' ')}`;
  const [inserted] = await session.row<[bigint]>(`INSERT INTO ${into} ${joined}`);
  if (Number(inserted) !== part.expected) throw readDifferently(table);
  for (const name of names) await session.run(`DROP TABLE ${name}`);
}

function readDifferently({ evidence }: Table): InputError {
  return new InputError(
    `${evidence.location} gave other rows on a second reading: it changed, or its filter is not repeatable.`,
  );
}

function notUnicode({ evidence }: Table, { name }: Column): InputError {
  return new InputError(
    `Column "${name}" of ${evidence.location} holds half of a surrogate pair, which is not Unicode. ` +
      'Repair the value, or normalise the column on both sides.',
  );
}
