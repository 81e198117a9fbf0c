import pLimit from 'p-limit';
import type { Session } from '../../engine/session.js';
import { TEXT } from '../../types/logical-type.js';
import type { FileDeletes } from './delete-index.js';
import type { IcebergField } from './iceberg-schema.js';
import type { IcebergFiles } from './iceberg-files.js';
import type { ContentFile } from './manifests.js';
import { NO_MAPPING } from './name-mapping.js';
import { scanDeleteFiles } from './scan-delete-files.js';

/** A data file that deletes may touch. */
export interface DeleteTarget extends FileDeletes {
  id: number;
  data: ContentFile;
}

/** https://iceberg.apache.org/spec/#position-delete-files */
const FIELDS: IcebergField[] = [
  { id: 2147483546, name: 'file_path', type: TEXT, children: [] },
  { id: 2147483545, name: 'pos', type: { kind: 'integer', bits: 64 }, children: [] },
];
const MAPPING = new Map(FIELDS.map(({ id, name }) => [name, { id, fields: NO_MAPPING }]));
const READS_AT_ONCE = 16;
const POSITIONS_PER_ROW = 50_000;

/** Makes a table of every deleted row's `file` (a target's id) and `position`. */
export async function loadPositions(
  session: Session,
  source: IcebergFiles,
  targets: readonly DeleteTarget[],
  files: readonly ContentFile[],
): Promise<string> {
  const table = session.name('deleted_positions');
  await session.run(`CREATE TEMP TABLE ${table} (file INTEGER, position BIGINT)`);
  const [byFile, byVector] = [targets.filter(({ positions }) => positions), targets.filter(({ vector }) => vector)];
  if (byFile.length > 0) await addDeleteFiles(session, table, source, byFile, files);
  if (byVector.length > 0) await addVectors(session, table, source, byVector);
  return table;
}

async function addDeleteFiles(
  session: Session,
  table: string,
  source: IcebergFiles,
  targets: readonly DeleteTarget[],
  files: readonly ContentFile[],
): Promise<void> {
  const data = await textTable(session, ['id', 'path', 'sequence', 'part'], (add) => {
    for (const { id, data } of targets) add([id, data.path, data.sequence, data.partition.key]);
  });
  const factsOf = (file: ContentFile): (string | null)[] => [
    String(file.sequence),
    file.partition.key,
    file.referencedPath ?? null,
  ];
  for await (const rows of scanDeleteFiles(session, source, { files, fields: FIELDS, mapping: MAPPING, factsOf })) {
    await session.run(`
      INSERT INTO ${table} SELECT id::INTEGER, c1 FROM (${rows}) JOIN ${data} ON c0 = path AND c3 = part
      WHERE c2::BIGINT >= sequence::BIGINT AND (c4 IS NULL OR c4 = path)`);
  }
  await session.run(`DROP TABLE ${data}`);
}

/** Positions cross into the engine as lists in text, which is many times faster than a call for each. */
async function addVectors(
  session: Session,
  table: string,
  source: IcebergFiles,
  targets: readonly DeleteTarget[],
): Promise<void> {
  const { deletedPositions } = await import('./deletion-vector.js');
  const lists = await textTable(session, ['id', 'positions'], async (add) => {
    const blobs = await pLimit(READS_AT_ONCE).map(targets, ({ vector }) => source.bytesOf(vector!));
    targets.forEach(({ id, data, vector }, index) => {
      const { blob, location } = blobs[index]!;
      const what = `The deletion vector at byte ${vector!.range!.start} of ${location}`;
      for (const positions of deletedPositions(blob, { count: vector!.rows, rows: data.rows }, what)) {
        for (let start = 0; start < positions.length; start += POSITIONS_PER_ROW) {
          add([id, positions.slice(start, start + POSITIONS_PER_ROW).join()]);
        }
      }
    });
  });
  await session.run(`
    INSERT INTO ${table} SELECT id::INTEGER, unnest(string_split(positions, ',')::BIGINT[]) FROM ${lists};
    DROP TABLE ${lists}`);
}

async function textTable(
  session: Session,
  columns: readonly string[],
  fill: (add: (row: readonly (string | number | bigint)[]) => void) => Promise<void> | void,
): Promise<string> {
  const table = session.name('delete_input');
  await session.run(`CREATE TEMP TABLE ${table} (${columns.map((name) => `${name} VARCHAR`).join(', ')})`);
  const appender = await session.appender(table);
  try {
    await fill((row) => {
      for (const value of row) appender.appendVarchar(String(value));
      appender.endRow();
    });
  } finally {
    appender.closeSync();
  }
  return table;
}
