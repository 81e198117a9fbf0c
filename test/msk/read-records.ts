import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { JsonDuckDBValueConverter } from '@duckdb/node-api';
import { openMskTable } from '../../src/connectors/msk/open-msk-table.js';
import type { OpenContext, RecordRows } from '../../src/connectors/table.js';
import type { SideJob, TableJob } from '../../src/workflow/job.js';
import { withSession } from '../support/session.js';

export function openRecords(sourceSchema: string, location: string, context: OpenContext) {
  const job = { name: 'topic', sourceSchema, maxExamples: 1000 } as TableJob;
  return openMskTable(job, { location, columnTypes: new Map() } as unknown as SideJob, context);
}

export const objectOf = (properties: object, required: string[] = []) => ({ type: 'object', properties, required });

/** Every accepted row, with exact values as the engine spells them, and the dead letters. */
export async function readRecords(schema: object | string, files: Record<string, string | Buffer>, required?: string) {
  const folder = mkdtempSync(join(tmpdir(), "msk [1] it's "));
  try {
    writeFileSync(join(folder, 'schema.json'), typeof schema === 'string' ? schema : JSON.stringify(schema));
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, 'records', name)), { recursive: true });
      writeFileSync(join(folder, 'records', name), content);
    }
    return await withSession(async (session, context) => {
      const opened = await openRecords(join(folder, 'schema.json'), join(folder, 'records'), context);
      const table = await (required ? opened.withRequired!(required) : opened).load!();
      const records = table.rows as RecordRows;
      const rows = [];
      for await (const query of records.scan(session, table.columns)) {
        rows.push(...(await (await session.connection).runAndReadAll(query)).convertRows(JsonDuckDBValueConverter));
      }
      return { table, rows, dead: await records.deadLetters(session, 1000) };
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
