import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { InputError, messageOf } from '../errors.js';
import { type InstanceState, Session } from './session.js';

export interface EngineOptions {
  /** What the whole process should stay under. */
  memoryBytes?: number;
  tempDir?: string;
}

const DEFAULT_MEMORY_BYTES = 1e9;
/** Node, the Parquet readers' buffers and the allocator's slack take the rest. */
const ENGINE_SHARE = 0.75;
/** Each thread holds its own pages and partitions, so on a large machine memory limits the threads. */
const BYTES_PER_THREAD = 100e6;

interface Instance {
  database: DuckDBInstance;
  state: InstanceState;
}

/** The embedded DuckDB. Each session has an instance to itself, because a damaged file can invalidate one. */
export class Engine {
  readonly #memoryBytes: number;
  readonly #threads: number;
  readonly #folder: string;
  readonly #idle: Instance[] = [];
  #instances = 0;

  constructor({ memoryBytes = DEFAULT_MEMORY_BYTES, tempDir = tmpdir() }: EngineOptions = {}) {
    this.#memoryBytes = Math.floor(memoryBytes * ENGINE_SHARE);
    this.#threads = Math.max(1, Math.min(availableParallelism(), Math.floor(this.#memoryBytes / BYTES_PER_THREAD)));
    try {
      mkdirSync(tempDir, { recursive: true });
      this.#folder = mkdtempSync(join(tempDir, 'tableproof-'));
    } catch (error) {
      throw new InputError(`Cannot write to the temporary folder ${tempDir}; set --temp-dir. ${messageOf(error)}`);
    }
  }

  async withSession<Result>(signal: AbortSignal, work: (session: Session) => Promise<Result>): Promise<Result> {
    const idle = this.#idle.pop();
    const state = idle?.state ?? { functions: new Set(), mostThreads: this.#threads, threads: this.#threads };
    // A new instance starts on another thread while the work opens its tables.
    const starting = idle ? Promise.resolve(idle.database) : this.#createDatabase();
    const connection = starting.then((database) => database.connect());
    connection.catch(() => undefined);
    let folder: string | undefined;
    let healthy = false;
    try {
      const tempDir = (): string => (folder ??= mkdtempSync(join(this.#folder, 'table-')));
      const options = { tempDir, memoryBytes: this.#memoryBytes, signal, instance: state };
      const result = await work(new Session(connection, options));
      healthy = true;
      return result;
    } finally {
      const database = await starting;
      (await connection).closeSync();
      if (healthy) this.#idle.push({ database, state });
      else database.closeSync();
      if (folder) rmSync(folder, { recursive: true, force: true });
    }
  }

  /** Removes every temporary file. */
  close(): void {
    for (const { database } of this.#idle.splice(0)) database.closeSync();
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }

  async #createDatabase(): Promise<DuckDBInstance> {
    const database = await DuckDBInstance.create(':memory:', {
      autoinstall_known_extensions: 'false',
      autoload_known_extensions: 'false',
      preserve_insertion_order: 'false',
      enable_external_file_cache: 'false',
      // Both trust a footer's statistics, and would change results where a writer got them wrong.
      disabled_optimizers: 'statistics_propagation,join_filter_pushdown',
      // Files are local by now, and reading ahead doubles the memory of a scan.
      read_ahead_depth: '0',
      // A query spins while it waits for one of these.
      async_threads: '0',
      // The allocator would otherwise keep a freed hash table, on top of the limit.
      allocator_bulk_deallocation_flush_threshold: '64MB',
      // A temporary table is read once or twice, which does not repay compressing it.
      force_compression: 'uncompressed',
      threads: String(this.#threads),
      memory_limit: `${this.#memoryBytes}B`,
      temp_directory: join(this.#folder, `spill-${this.#instances++}`),
    });
    // A prefetch holds a second copy of a row group. The option exists only once the instance does.
    const connection = await database.connect();
    await connection.run('SET GLOBAL disable_parquet_prefetching = true');
    connection.closeSync();
    return database;
  }
}
