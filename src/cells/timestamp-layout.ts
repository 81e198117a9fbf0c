import { isDeepStrictEqual } from 'node:util';

/** One fixed way of writing timestamps. Text in it is parsed at a fraction of the cost of the general rule. */
export interface TimestampLayout {
  hasSpace: boolean;
  digits: 0 | 3 | 6;
  /** Zeros below the microsecond, and the zone. */
  ending: string;
  offsetMinutes: number;
}

export const USUAL_LAYOUT: TimestampLayout = { hasSpace: false, digits: 6, ending: 'Z', offsetMinutes: 0 };

const FIXED =
  /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.(\d{3})|\.(\d{6})(0{0,3}))?( ?(?:Z|([+-])([01]\d|2[0-3])(?::?([0-5]\d))?))?$/;
const FRACTIONS = { 0: '', 3: '.%g', 6: '.%f' };

/** The layout of the middle one of these texts by length, which is the commonest where some have lost trailing zeros. */
export function layoutIn(samples: readonly string[]): TimestampLayout | undefined {
  const text = samples.toSorted((a, b) => a.length - b.length)[samples.length >> 1] ?? '';
  const match = FIXED.exec(text);
  if (!match) return undefined;
  const [, millis, micros, zeros = '', zone = '', sign, hours = 0, minutes = 0] = match;
  const offsetMinutes = (Number(hours) * 60 + Number(minutes)) * (sign === '-' ? -1 : 1);
  return { hasSpace: text.includes(' '), digits: micros ? 6 : millis ? 3 : 0, ending: zeros + zone, offsetMinutes };
}

export function isInLayout(text: string, layout: TimestampLayout): boolean {
  return isDeepStrictEqual(layoutIn([text]), layout);
}

/** Text of the layout's length and ending has no digit below a microsecond, whatever else it holds. */
export function endsLike({ digits, ending }: TimestampLayout, raw: string): string {
  const length = `strlen(${raw}) = ${19 + (digits && digits + 1) + ending.length}`;
  return ending ? `(${length} AND suffix(${raw}, '${ending}'))` : `(${length})`;
}

/**
 * NULL for text in another layout. `strptime` also takes short fields, but the exact length leaves them no room unless
 * white space fills it. So the text must start with a digit, its spaces become letters, and it ends in a literal.
 */
export function parseLayout(layout: TimestampLayout, raw: string): string {
  const { hasSpace, digits, ending, offsetMinutes } = layout;
  const lettered = hasSpace ? `replace(${raw}, ' ', 'T')` : raw;
  const format = `%Y-%m-%dT%H:%M:%S${FRACTIONS[digits]}${ending.replace(' ', 'T') || 'Z'}`;
  const local = `try_strptime(${ending ? lettered : `${lettered} || 'Z'`}, '${format}')`;
  const instant = offsetMinutes === 0 ? local : `make_timestamp(epoch_us(${local}) - (${offsetMinutes * 60_000_000}))`;
  return `CASE WHEN ${endsLike(layout, raw)} AND ${raw} > '0' THEN ${instant} END`;
}
