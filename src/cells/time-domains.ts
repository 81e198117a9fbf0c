import { FAIL_THE_GUESS } from '../engine/engine-error.js';
import { AS_IT_IS, castIfShaped, type Domain, NO_REST, type Reader, showAsText, strictText } from './form.js';
import { endsLike, isInLayout, parseLayout, type TimestampLayout, USUAL_LAYOUT } from './timestamp-layout.js';

const DATE = String.raw`\d{4,6}-\d\d-\d\d`;
const CLOCK = String.raw`([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,9})?`;
const UTC = String.raw`( ?(Z|[+-]00(:?00)?))?`;
const OFFSET = String.raw` ?[+-]([01]\d|2[0-3])(:?[0-5]\d)?`;
/** Redshift and PostgreSQL hold these two, and so does the engine. */
const ENDLESS = '-?infinity';
const NANOS_PER_DAY = 86_400_000_000_000;

/** The text up to its zone, if it has one. */
function localPart(raw: string): string {
  return String.raw`regexp_extract(${raw}, '^.*?:\d\d:\d\d(\.\d+)?')`;
}

/** The offset of text that is known to end in one. */
function offsetMinutes(raw: string): string {
  const offset = String.raw`replace(regexp_extract(${raw}, '[+-][\d:]+$'), ':', '')`;
  const signedHhmm = `rpad(${offset}, 5, '0')::INTEGER`;
  return `(${signedHhmm} // 100 * 60 + ${signedHhmm} % 100)`;
}

/** The same short rule for every spelling in UTC that has no digit below a microsecond. */
const BRIEF_SHAPE = String.raw`\d{4}-\d\d-\d\d[T ]${CLOCK.replace('9})', '6})')}(Z|\+00(:00)?)?`;

/** Whether the guessing reader is likely to get through a column that holds these texts. */
export function areUsualTimestamps(texts: readonly string[], layout = USUAL_LAYOUT): boolean {
  const brief = new RegExp(`^${BRIEF_SHAPE}$`);
  return texts.every((text) => brief.test(text) || isInLayout(text, layout));
}

/** Reads every spelling, and that of the layout fastest. */
function timestampText(layout: TimestampLayout): Reader {
  return {
    guessing: {
      parse: (raw) => `coalesce(${parseLayout(layout, raw)}, ${castIfShaped(raw, BRIEF_SHAPE, 'TIMESTAMP')},
        CASE WHEN ${raw} IS NOT NULL THEN ${FAIL_THE_GUESS} END)`,
    },
    // The cast cuts the digits below a microsecond, which the rest keeps, and ignores an offset.
    parse: (raw) => `coalesce(${parseLayout(layout, raw)},
      CASE WHEN ${raw} IS NULL THEN NULL
        WHEN regexp_full_match(${raw}, '${DATE}[T ]${CLOCK}(Z|\\+00(:00)?)?|${ENDLESS}') THEN TRY_CAST(${raw} AS TIMESTAMP)
        WHEN regexp_full_match(${raw}, '${DATE}[T ]${CLOCK} Z') THEN TRY_CAST(${localPart(raw)} AS TIMESTAMP)
        WHEN regexp_full_match(${raw}, '${DATE}[T ]${CLOCK}${OFFSET}')
          THEN TRY(${localPart(raw)}::TIMESTAMP - to_minutes(${offsetMinutes(raw)})) END)`,
    rest: (raw, parsed) => `CASE WHEN ${parsed} IS NULL THEN ${raw}
      WHEN strlen(${raw}) >= 27 AND NOT ${endsLike(layout, raw)}
        THEN nullif(rpad(regexp_extract(${raw}, '\\.\\d{6}(\\d+)', 1), 3, '0'), '000') END`,
  };
}

/** Instants: microseconds in UTC, with the three digits below them as the rest. */
export const TIMESTAMP_DOMAIN: Domain = {
  kind: 'timestamp',
  valueType: 'TIMESTAMP',
  native({ stored }) {
    if (stored.kind === 'date') return { parse: (raw) => `(${raw})::TIMESTAMP` };
    if (stored.kind !== 'timestamp') return undefined;
    if (stored.digits <= 6) return AS_IT_IS;
    return {
      parse: (raw) => `(${raw}).micros`,
      rest: (raw) => `CASE WHEN (${raw}).nanos <> 0 THEN lpad((${raw}).nanos::VARCHAR, 3, '0') END`,
      guessing: { parse: (raw) => `CASE WHEN (${raw}).nanos <> 0 THEN ${FAIL_THE_GUESS} ELSE (${raw}).micros END` },
    };
  },
  text({ type, layout = USUAL_LAYOUT }) {
    const reader = timestampText(layout);
    if (type.kind !== 'time' && type.kind !== 'date') return reader;
    // A time with an offset is stored as its instant on 1970-01-01.
    const [before, after] = type.kind === 'time' ? ['1970-01-01T', ''] : ['', 'T00:00:00'];
    const whole = (raw: string): string => `('${before}' || ${raw} || '${after}')`;
    return {
      parse: (raw) => reader.parse(whole(raw)),
      rest: (raw, parsed) => reader.rest!(whole(raw), parsed),
    };
  },
  show: (value, rest) =>
    `CASE WHEN isfinite(${value}) THEN strftime(${value}, '%Y-%m-%dT%H:%M:%S.%f') || coalesce(${rest}, '') || 'Z' ` +
    `ELSE ${showAsText(value, rest)} END`,
  dropDigits: (value, rest, rounding) => ({
    value:
      rounding === 'cut'
        ? value
        : `CASE WHEN ${rest} >= '500' THEN ${value} + INTERVAL 1 MICROSECOND ELSE ${value} END`,
    rest: `CASE WHEN ${value} IS NULL THEN ${rest} END`,
  }),
};

function nanosOfDay(raw: string): string {
  return `epoch_ns(${localPart(raw)}::TIME_NS)`;
}

/** Times of day: nanoseconds since midnight, in UTC where there is an offset. */
export const TIME_DOMAIN: Domain = {
  kind: 'time',
  valueType: 'BIGINT',
  native({ stored }) {
    if (stored.kind === 'time') return AS_IT_IS;
    if (stored.kind !== 'timestamp' || stored.digits > 6) return undefined;
    // A time that is already in UTC no longer says on which side of midnight its instant on 1970-01-01 lay.
    return {
      parse: (raw) =>
        `CASE WHEN (${raw})::DATE BETWEEN '1969-12-31' AND '1970-01-02' THEN epoch_us((${raw})::TIME) * 1000 END`,
      rest: (raw, parsed) => `CASE WHEN ${parsed} IS NULL THEN ${TIMESTAMP_DOMAIN.show(raw, NO_REST)} END`,
    };
  },
  text: () =>
    strictText(
      (raw) => `CASE WHEN regexp_full_match(${raw}, '${CLOCK}|24:00:00(\\.0{1,9})?') THEN epoch_ns((${raw})::TIME_NS)
        WHEN regexp_full_match(${raw}, '${CLOCK}${UTC}') THEN ${nanosOfDay(raw)}
        WHEN regexp_full_match(${raw}, '(${CLOCK}|24:00:00(\\.0{1,9})?)${OFFSET}')
          THEN (${nanosOfDay(raw)} - ${offsetMinutes(raw)} * 60000000000 + ${NANOS_PER_DAY}) % ${NANOS_PER_DAY} END`,
    ),
  show: (value, rest) =>
    `coalesce(printf('%02d:%02d:%02d.%06d', ${value} // 3600000000000, ${value} // 60000000000 % 60, ` +
    `${value} // 1000000000 % 60, ${value} // 1000 % 1000000) ` +
    `|| CASE WHEN ${value} % 1000 = 0 THEN '' ELSE printf('%03d', ${value} % 1000) END, ${rest})`,
  dropDigits: (value, rest, rounding) => ({
    value: rounding === 'cut' ? `(${value} // 1000 * 1000)` : `((${value} + 500) // 1000 * 1000 % ${NANOS_PER_DAY})`,
    rest,
  }),
};

export const DATE_DOMAIN: Domain = {
  kind: 'date',
  valueType: 'DATE',
  native: ({ stored }) => (stored.kind === 'date' ? AS_IT_IS : undefined),
  text: () => strictText((raw) => castIfShaped(raw, `${DATE}|${ENDLESS}`, 'DATE')),
  show: showAsText,
};
