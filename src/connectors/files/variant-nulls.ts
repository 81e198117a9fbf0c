import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import { decompress } from 'fzstd';
import { asyncBufferFromFile, parquetMetadataAsync, parquetRead, parquetSchema, type FileMetaData } from 'hyparquet';
import type { Session } from '../../engine/session.js';
import { InputError } from '../../errors.js';

const compressors = {
  GZIP: (bytes: Uint8Array): Uint8Array => gunzipSync(bytes),
  BROTLI: (bytes: Uint8Array): Uint8Array => brotliDecompressSync(bytes),
  ZSTD: (bytes: Uint8Array): Uint8Array => decompress(bytes),
};

/**
 * Makes a table of the `file` (an index into `paths`) and `position` of each row in which a variant column is NULL.
 * The engine cannot say, because it reads JSON's null as NULL too; the variant's `metadata` is absent only for NULL.
 */
export async function variantNulls(
  session: Session,
  paths: readonly string[],
  column: { position: number; label: string },
): Promise<string> {
  const table = session.name('variant_nulls');
  await session.run(`CREATE TEMP TABLE ${table} (file INTEGER, position BIGINT)`);
  const appender = await session.appender(table);
  try {
    for (const [index, path] of paths.entries()) {
      const file = await asyncBufferFromFile(path);
      const metadata = onlyVariantMetadata(await parquetMetadataAsync(file), column.position);
      let rowStart = 0;
      for (const group of metadata.row_groups) {
        session.signal.throwIfAborted();
        const rowEnd = rowStart + Number(group.num_rows);
        const onComplete = (rows: unknown[][]): void =>
          rows.forEach(([value], offset) => {
            if (value) return;
            appender.appendInteger(index);
            appender.appendBigInt(BigInt(rowStart + offset));
            appender.endRow();
          });
        await parquetRead({ file, metadata, compressors, rowStart, rowEnd, utf8: false, onComplete });
        rowStart = rowEnd;
      }
    }
  } catch {
    session.signal.throwIfAborted();
    throw new InputError(`${column.label} is a variant whose NULLs cannot be read. Leave it out.`);
  } finally {
    appender.closeSync();
  }
  return table;
}

/** The footer of a file that would hold nothing but the `metadata` of this column, as a plain struct. */
function onlyVariantMetadata(metadata: FileMetaData, position: number): FileMetaData {
  const { element, children } = parquetSchema(metadata).children[position]!;
  const leaf = children.find((child) => child.element.name === 'metadata')!;
  const path = JSON.stringify(leaf.path);
  return {
    ...metadata,
    schema: [{ name: 'root', num_children: 1 }, { ...element, num_children: 1, logical_type: undefined }, leaf.element],
    row_groups: metadata.row_groups.map((group) => ({
      ...group,
      columns: group.columns.filter((chunk) => JSON.stringify(chunk.meta_data?.path_in_schema) === path),
    })),
  };
}
