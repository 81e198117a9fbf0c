import { join } from 'node:path';
import type { Generator } from './generator.js';
import { type Fault, numbers, type Rows } from './rows.js';
import type { Shape } from './shape.js';
import { writeSource } from './write-source.js';
import { type Target, writeTarget } from './write-target.js';

export interface Recipe extends Partial<Omit<Target, 'files'>> {
  shape: Shape;
  /** Of each table. */
  rows: number;
  tables?: number;
  sourceFiles?: number;
}

/** The right answer for a table, which follows from the recipe alone. */
export interface Answer {
  rows: number;
  changed: number;
  lost: number;
  loadedTwice?: number;
  /** Where the changed cells are. */
  column?: string;
}

export interface MigratedTable extends Rows {
  name: string;
  source: string;
  target: string;
  answer: Answer;
}

/** Two folders, with a folder for each table in each. */
export interface Migration {
  recipe: Recipe;
  source: string;
  target: string;
  tables: MigratedTable[];
}

/** Both are multiples of `PARTITIONS`, and no file of one side has the rows of a file of the other. */
export const [SOURCE_FILES, TARGET_FILES] = [12, 8];
/** A table of up to this many rows has one file on each side. */
export const SMALL_TABLE_ROWS = 1000;

/** A cent too much in about a hundred rows of a large table. */
export function withFewCells(shape: Shape, rows: number): Recipe {
  const where = `draw(i, 1) % ${Math.ceil(rows / 100) + 20} = 0`;
  return { shape, rows, fault: { changed: { column: 'fee', to: '@ + 0.01', where } } };
}

export async function generateMigration(generator: Generator, recipe: Recipe): Promise<Migration> {
  const { shape, rows, tables: count = 1, layout = 'rewritten', formatVersion = 2, fault } = recipe;
  const isSmall = rows <= SMALL_TABLE_ROWS && !shape.partition && layout !== 'updated';
  const sourceFiles = recipe.sourceFiles ?? (isSmall ? 1 : SOURCE_FILES);
  const written: Target = { layout, formatVersion, fault, files: isSmall ? 1 : TARGET_FILES };
  const parts = Array.from({ length: count }, (_, index) => ({ name: `t${index}`, shape, rows, first: index * rows }));
  const extract = { columns: shape.columns, rows, count, sourceFiles };

  const source = await generator.cached(extract, (folder) =>
    Promise.all(parts.map((part) => writeSource(generator, join(folder, part.name), part, sourceFiles))),
  );
  const sources = parts.map((part) => ({ ...part, source: join(source, part.name) }));
  const target = await generator.cached({ extract, written }, (folder) =>
    Promise.all(sources.map((part) => writeTarget(generator, join(folder, part.name), part, written))),
  );
  const tables = sources.map(async (part) => ({
    ...part,
    target: join(target, part.name),
    answer: await answerOf(generator, part, fault),
  }));
  return { recipe, source, target, tables: await Promise.all(tables) };
}

async function answerOf(
  generator: Generator,
  table: Rows,
  { changed, lost, loadedTwice }: Fault = {},
): Promise<Answer> {
  const count = async (where?: string): Promise<number> =>
    where ? generator.count(`${numbers(table)} WHERE ${where}`) : 0;
  const counts = {
    changed: await count(changed?.where),
    lost: await count(lost),
    loadedTwice: await count(loadedTwice),
  };
  return { rows: table.rows, ...counts, column: changed?.column };
}
