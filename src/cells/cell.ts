import type { Role } from '../connectors/table.js';
import { balanced, literal } from '../engine/sql.js';
import type { ColumnPair, Pairing } from '../profiles/column-pair.js';
import { TEXT } from '../types/logical-type.js';
import { chooseForm } from './choose-form.js';
import { type Form, isNull, type Rounding, type Typed } from './form.js';
import { emptied } from './nested-form.js';
import type { Respelling } from './quick-json.js';
import { callText } from './text-functions.js';

/** A pair of columns with its equality. Every function here takes and returns SQL. */
export interface Cell {
  /** Names the cell's columns in queries. */
  id: number;
  pair: ColumnPair;
  form: Form;
  isKey: boolean;
  /** Values are raw JSON, equal when they are identical or when they settle to the same text. */
  deferred: boolean;
  /** For a deferred cell whose sides spell their documents differently. */
  respelling?: Respelling | undefined;
  /** The form assumes that no value has a rest, and fails the guess if one has. */
  isGuessed?: boolean;
  /** Whether some unequal values are accepted. */
  lenient: boolean;
}

export function cellsOf({ pairs, key }: Pick<Pairing, 'pairs' | 'key'>): Cell[] {
  return pairs.map((pair, id) => {
    const isKey = key.includes(pair);
    const form = formOf({ pair, isKey }, {});
    const deferred = form.kind === 'json' && form.parse('source', 'x') === 'x' && form.parse('target', 'x') === 'x';
    const lenient = roundingsOf({ pair, form }).length > 0 || pair.acceptedValues.length > 0 || !!pair.nulledByPolicy;
    return { id, pair, form, isKey, deferred, lenient };
  });
}

type Layouts = Partial<Record<Role, Typed['layout']>>;

/** The same cell, tuned to how each side writes its timestamps. */
export function inLayouts(cell: Cell, layouts: Layouts): Cell {
  return { ...cell, form: formOf(cell, layouts) };
}

function formOf({ pair, isKey }: Pick<Cell, 'pair' | 'isKey'>, layouts: Layouts): Form {
  const typed = (role: Role): Typed => ({
    ...pair[role],
    layout: layouts[role],
    ...(pair[role].normalisation !== undefined && { stored: TEXT }),
  });
  const options = { binaryAsText: pair.binaryAsText, deferJson: !isKey, declared: pair.source.typeName !== undefined };
  return chooseForm({ source: typed('source'), target: typed('target') }, options);
}

/** The same cell for a fingerprint: its values are identical only where they are equal, and in most such rows. */
export function forHashing(cell: Cell): Cell {
  const { respelling, form } = cell;
  if (!respelling) return cell;
  const parse: Form['parse'] = (role, raw) => (respelling.isUsualIn[role] ? raw : respelling.apply(raw));
  return { ...cell, form: { ...form, parse } };
}

/** The value to group, sort and join on. */
export function settled(cell: Cell, canonical: string): string {
  return cell.deferred ? callText('canonical_json', canonical) : canonical;
}

/** The columns that make up a canonical value, which join and sort faster than a struct of them. */
export function partsOf({ form }: Cell, canonical: string): string[] {
  return form.hasRest ? [form.value(canonical), form.rest(canonical)] : [canonical];
}

export function identical(cell: Cell, left: string, right: string): string {
  const rights = partsOf(cell, right);
  return `(${partsOf(cell, left)
    .map((part, index) => `${part} IS NOT DISTINCT FROM ${rights[index]}`)
    .join(' AND ')})`;
}

export const EQUAL = 0;
export const ACCEPTED = 1;
export const DIFFERENT = 2;

/** The one judgement of two cells. `nulled` is true where the route's policy empties the source's cell. */
export function judgeCell(cell: Cell, source: string, target: string, nulled: string): string {
  const branches = [`WHEN ${identical(cell, source, target)} THEN ${EQUAL}`];
  if (cell.respelling)
    branches.push(`WHEN ${cell.respelling.apply(source)} = ${cell.respelling.apply(target)} THEN ${EQUAL}`);
  if (cell.deferred) branches.push(`WHEN ${settled(cell, source)} = ${settled(cell, target)} THEN ${EQUAL}`);
  if (cell.lenient) branches.push(`WHEN ${accepts(cell, source, target, nulled)} THEN ${ACCEPTED}`);
  return `(CASE ${branches.join(' ')} ELSE ${DIFFERENT} END)::TINYINT`;
}

function accepts(cell: Cell, source: string, target: string, nulled: string): string {
  const { pair, form } = cell;
  const ways = [
    ...roundingsOf(cell).map((rounding) => identical(cell, form.dropDigits!(source, rounding), target)),
    ...pair.acceptedValues.map(
      (rule) => `(${holds(cell, source, rule.source)} AND ${holds(cell, target, rule.target)})`,
    ),
    ...(pair.nulledByPolicy ? [`(${nulled} AND ${isNull(form, target)})`] : []),
    ...(pair.nulledMembers ? [`(${nulled} AND ${identical(cell, asNulled(cell, source), target)})`] : []),
  ];
  return balanced(ways, ' OR ', 'false');
}

/** What the route's policy leaves of a cell that it empties. */
function asNulled(cell: Cell, canonical: string): string {
  const { pair, form } = cell;
  if (!pair.nulledMembers) return 'NULL';
  return emptied(
    form,
    roundingsOf(cell).length > 0 ? form.dropDigits!(canonical, 'cut') : canonical,
    pair.nulledMembers,
  );
}

function roundingsOf({ pair, form }: Pick<Cell, 'pair' | 'form'>): Rounding[] {
  if (!pair.droppedDigits || !form.dropDigits) return [];
  return pair.droppedDigits === 'cut' ? ['cut'] : ['cut', 'round'];
}

function holds(cell: Cell, canonical: string, text: string | null): string {
  const { form } = cell;
  if (text === null) return isNull(form, canonical);
  const typed = form.fromText(literal(text));
  const sameValue = `${settled(cell, form.value(canonical))} IS NOT DISTINCT FROM ${settled(cell, typed.value)}`;
  return `(${sameValue} AND ${form.rest(canonical)} IS NOT DISTINCT FROM ${typed.rest})`;
}

/**
 * The parts of the value that a lenient cell is expected to arrive as, so that rows with no exact key can find their
 * partner. It only pairs rows: `judgeCell` still judges them.
 */
export function expectedParts(
  cell: Cell,
  canonical: string,
  options: { rounding: Rounding; nulled: string },
): string[] {
  const { pair, form } = cell;
  const roundings = roundingsOf(cell);
  const rounding = roundings.includes(options.rounding) ? options.rounding : roundings[0];
  const kept = partsOf(cell, settled(cell, rounding ? form.dropDigits!(canonical, rounding) : canonical));
  return kept.map((part, index) => {
    const branches = pair.acceptedValues.map((rule) => {
      const typed = rule.target === null ? undefined : form.fromText(literal(rule.target));
      const expected = typed && (index === 0 ? settled(cell, typed.value) : typed.rest);
      return `WHEN ${holds(cell, canonical, rule.source)} THEN ${expected ?? 'NULL'}`;
    });
    return `CASE WHEN ${options.nulled} THEN ${asNulled(cell, canonical)} ${branches.join(' ')} ELSE ${part} END`;
  });
}
