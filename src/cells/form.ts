import type { Role } from '../connectors/table.js';
import type { LogicalType } from '../types/logical-type.js';
import type { TimestampLayout } from './timestamp-layout.js';

/** What a side's values mean, and how they are stored. */
export interface Typed {
  type: LogicalType;
  stored: LogicalType;
  typeName?: string;
  /** How most of the side's timestamps are written, where they are text. */
  layout?: TimestampLayout | undefined;
}

/** Turns stored values into the values of a domain. Both members build SQL. */
export interface Reader {
  /** NULL for a value that the domain cannot hold. */
  parse(raw: string): string;
  /** Whatever `parse` left out, as text, so that nothing unequal becomes equal. Absent when it leaves out nothing. */
  rest?(raw: string, parsed: string): string;
  /** A quicker reader with no rest, which fails the guess on a value that has one or is spelled unusually. */
  guessing?: Reader;
}

export type Kind =
  'boolean' | 'exact' | 'float' | 'text' | 'json' | 'binary' | 'uuid' | 'date' | 'time' | 'timestamp' | 'nested';

/** A set of values in which `=` is the equality of one kind of cell. */
export interface Domain {
  kind: Kind;
  /** The engine's type of a parsed value. */
  valueType: string;
  /** Digits after the point, for exact numbers. */
  scale?: number;
  /** Reads a side that is not stored as text; undefined when it is of a foreign kind. */
  native(side: Typed): Reader | undefined;
  text(side: Typed): Reader;
  /** Text that `text` reads back as the same value. */
  show(value: string, rest: string): string;
  /** Text that is easier to read, or NULL. */
  display?(value: string): string;
  /** The value and rest that remain when the digits below a microsecond are dropped. */
  dropDigits?(value: string, rest: string, rounding: Rounding): { value: string; rest: string };
}

export type Rounding = 'cut' | 'round';

/**
 * The canonical form that the two sides of a column share: cells are equal exactly when their canonical values are not
 * distinct. A canonical value is the domain's value or, where a side can leave a rest, a struct of both.
 */
export interface Form {
  kind: Kind;
  valueType: string;
  scale?: number | undefined;
  hasRest: boolean;
  /** Reading takes two steps, so that a query can parse once and use the result twice. */
  parse(role: Role, raw: string): string;
  finish(role: Role, raw: string, parsed: string): string;
  /** Reads text that a user typed as a value of this column. */
  fromText(text: string): { value: string; rest: string };
  value(canonical: string): string;
  rest(canonical: string): string;
  show(canonical: string): string;
  /** The same form for rows in which no value has a rest. It takes less than half the memory. */
  withoutRest?: () => Form;
  /** A form like that for rows which are only guessed to have none, if there is one. */
  guessing?: () => Form | undefined;
  /** A nested value with each of its members changed. */
  withMembers?: (canonical: string, change: MemberChange) => string;
  /** The value as a report shows it, where that is not the text of `show`. */
  display?: ((canonical: string) => string) | undefined;
  dropDigits?: ((canonical: string, rounding: Rounding) => string) | undefined;
}

export type MemberChange = (member: { name: string; form: Form }, canonical: string) => string;

export const NO_REST = 'NULL::VARCHAR';

export const AS_IT_IS: Reader = { parse: (raw) => raw };

/** A reader of text: what does not parse equals only identical text, and never becomes NULL. */
export function strictText(parse: (raw: string) => string): Reader {
  return { parse, rest: (raw, parsed) => `CASE WHEN ${parsed} IS NULL THEN ${raw} END` };
}

/** Casts only text of the given shape, because the engine's casts forgive. */
export function castIfShaped(raw: string, shape: string, type: string): string {
  return `CASE WHEN regexp_full_match(${raw}, '${shape}') THEN TRY_CAST(${raw} AS ${type}) END`;
}

export function showAsText(value: string, rest: string): string {
  return `coalesce((${value})::VARCHAR, ${rest})`;
}

export function readInline(form: Form, role: Role, raw: string): string {
  return form.finish(role, raw, form.parse(role, raw));
}

export function isNull(form: Form, canonical: string): string {
  const noValue = `${form.value(canonical)} IS NULL`;
  return form.hasRest ? `(${noValue} AND ${form.rest(canonical)} IS NULL)` : `(${noValue})`;
}

export function scalarForm(domain: Domain, readers: Record<Role, Reader>, typed: Typed): Form {
  const hasRest = readers.source.rest !== undefined || readers.target.rest !== undefined;
  const pack = (value: string, rest: string): string => (hasRest ? `struct_pack(v := ${value}, r := ${rest})` : value);
  const value = (canonical: string): string => (hasRest ? `(${canonical}).v` : canonical);
  const rest = (canonical: string): string => (hasRest ? `(${canonical}).r` : NO_REST);
  return {
    kind: domain.kind,
    valueType: domain.valueType,
    scale: domain.scale,
    hasRest,
    value,
    rest,
    parse: (role, raw) => readers[role].parse(raw),
    finish: (role, raw, parsed) => pack(parsed, readers[role].rest?.(raw, parsed) ?? NO_REST),
    fromText(text) {
      const reader = domain.text(typed);
      const parsed = reader.parse(text);
      return { value: parsed, rest: reader.rest?.(text, parsed) ?? NO_REST };
    },
    withoutRest: () =>
      scalarForm(
        domain,
        {
          source: { parse: (raw) => readers.source.parse(raw) },
          target: { parse: (raw) => readers.target.parse(raw) },
        },
        typed,
      ),
    guessing() {
      const [source, target] = [readers.source, readers.target].map((each) => (each.rest ? each.guessing : each));
      return hasRest && source && target ? scalarForm(domain, { source, target }, typed) : undefined;
    },
    show: (canonical) => domain.show(value(canonical), rest(canonical)),
    display:
      domain.display &&
      ((canonical) =>
        `coalesce(${domain.display!(value(canonical))}, ${domain.show(value(canonical), rest(canonical))})`),
    dropDigits:
      domain.dropDigits &&
      ((canonical, rounding) => {
        const dropped = domain.dropDigits!(value(canonical), rest(canonical), rounding);
        return pack(dropped.value, dropped.rest);
      }),
  };
}
