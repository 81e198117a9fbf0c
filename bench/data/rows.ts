import { literal } from '../../src/engine/sql.js';
import { fill, type Shape } from './shape.js';

/** What went wrong on the way to the target. Conditions are SQL of the row's number `i`. */
export interface Fault {
  changed?: { column: string; to: string; where: string };
  lost?: string;
  loadedTwice?: string;
}

/** The rows `first` to `first + rows - 1` of a shape. */
export interface Rows {
  shape: Shape;
  rows: number;
  first: number;
}

export const numbers = ({ first, rows }: Rows): string => `range(${first}, ${first + rows}) AS numbers(i)`;

/** Every `files`-th row, as a warehouse's slices deal them. */
export const stripe = ({ first, rows }: Rows, file: number, files: number): string =>
  `range(${first + file}, ${first + rows}, ${files}) AS numbers(i)`;

/** A side's rows as it stores them. */
export function selectRows(shape: Shape, side: 'source' | 'target', from: string, fault: Fault = {}): string {
  const { changed, lost = 'false', loadedTwice } = fault;
  const loaded = loadedTwice ? `(FROM ${from} UNION ALL FROM ${from} WHERE ${loadedTwice})` : from;
  const columns = Object.entries(shape.columns);
  const values = columns.map(([name, { value }]) => `${value.replaceAll('#', `draw(i, ${literal(name)})`)} AS ${name}`);
  const stored = columns.map(([name, { stored }]) => {
    const wrong = changed?.column === name && `cast_to_type(${fill(changed.to, name)}, ${name})`;
    return `${fill(stored?.[side], wrong ? `if(${changed.where}, ${wrong}, ${name})` : name)} AS ${name}`;
  });
  return `SELECT ${stored.join(', ')} FROM (SELECT i, ${values.join(', ')} FROM ${loaded} WHERE NOT (${lost}))`;
}
