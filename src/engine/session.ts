import type {
  DuckDBAppender,
  DuckDBConnection,
  DuckDBMaterializedResult,
  DuckDBScalarFunction,
  DuckDBValue,
} from '@duckdb/node-api';
import pLimit from 'p-limit';
import { explainEngineError } from './engine-error.js';

/** `interrupt()` is lost when it arrives before the query has started, so it is repeated. */
const INTERRUPT_EVERY_MS = 25;

export interface SessionOptions {
  /** A folder of this run's own, made on first use and removed with the engine. */
  tempDir: () => string;
  memoryBytes: number;
  signal: AbortSignal;
  instance: InstanceState;
}

/** What outlives a session in its engine instance. */
export interface InstanceState {
  readonly functions: Set<string>;
  readonly mostThreads: number;
  threads: number;
}

/** One table's connection to the embedded engine. It runs one query at a time; its temporary tables end with it. */
export class Session {
  readonly tempDir: () => string;
  readonly memoryBytes: number;
  readonly signal: AbortSignal;
  /** Queries go through `run` and `rows`, which honour the signal. */
  readonly connection: Promise<DuckDBConnection>;
  readonly #prepared = new Map<string, Promise<void>>();
  readonly #instance: InstanceState;
  readonly #inTurn = pLimit(1);
  #names = 0;

  constructor(connection: Promise<DuckDBConnection>, options: SessionOptions) {
    this.connection = connection;
    this.tempDir = options.tempDir;
    this.memoryBytes = options.memoryBytes;
    this.signal = options.signal;
    this.#instance = options.instance;
  }

  async run(sql: string): Promise<void> {
    await this.#query(sql);
  }

  /** Every row of a small result. The binding strips a leading U+FEFF from text: select `encode(text)` for cells. */
  async rows<Row extends DuckDBValue[]>(sql: string): Promise<Row[]> {
    const result = await this.#query(sql);
    return Array.from({ length: result.chunkCount }, (_, index) => result.getChunk(index).getRows() as Row[]).flat();
  }

  /** The only row of an aggregate. */
  async row<Row extends DuckDBValue[]>(sql: string): Promise<Row> {
    return (await this.rows<Row>(sql))[0]!;
  }

  /** A name that nothing else in this session has. */
  name(prefix: string): string {
    return `${prefix}_${this.#names++}`;
  }

  /** Stores a query's rows in a temporary table, which spills to disk as needed, and returns its name. */
  async materialise(query: string): Promise<string> {
    const table = this.name('stored');
    await this.run(`CREATE TEMP TABLE ${table} AS ${query}`);
    return table;
  }

  async appender(table: string): Promise<DuckDBAppender> {
    return (await this.connection).createAppender(table);
  }

  /** Runs a piece of set-up, such as a macro's definition, the first time that it is asked for. */
  once(name: string, prepare: () => Promise<void> | void): Promise<void> {
    if (!this.#prepared.has(name)) this.#prepared.set(name, Promise.resolve(prepare()));
    return this.#prepared.get(name)!;
  }

  /** Sets how many threads the queries that follow may use. */
  async limitThreads(most: number): Promise<void> {
    const threads = Math.min(most, this.#instance.mostThreads);
    if (threads !== this.#instance.threads) await this.run(`SET threads = ${threads}`);
    this.#instance.threads = threads;
  }

  /** Functions outlive the session that adds them. */
  async addFunction(name: string, create: () => DuckDBScalarFunction): Promise<void> {
    if (!this.#instance.functions.has(name)) (await this.connection).registerScalarFunction(create());
    this.#instance.functions.add(name);
  }

  #query(sql: string): Promise<DuckDBMaterializedResult> {
    return this.#inTurn(() => this.#interruptible(sql));
  }

  async #interruptible(sql: string): Promise<DuckDBMaterializedResult> {
    const connection = await this.connection;
    this.signal.throwIfAborted();
    const timer = setInterval(() => this.signal.aborted && connection.interrupt(), INTERRUPT_EVERY_MS);
    try {
      return await connection.run(sql);
    } catch (error) {
      this.signal.throwIfAborted();
      throw explainEngineError(error);
    } finally {
      clearInterval(timer);
    }
  }
}
