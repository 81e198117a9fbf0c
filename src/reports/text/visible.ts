import type { Value } from '../report.js';

/** Controls, bidi overrides, zero-width characters, odd spaces, and all that XML forbids. */
export const INVISIBLE = /(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{DI}\ufffe\uffff]/gu;

/** The second character of what GitHub Actions, Azure Pipelines and TeamCity obey when they find it in a log. */
const CI_COMMAND = /(?<=#)#(?=\w*\[)|(?<=^ *:):|(?<=:):(?=error|warning|notice|debug|group|endgroup|echo|\w+-\w)/gi;

const SHORT_ESCAPES: Partial<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };
const VALUE_WIDTH = 80;

/** A character as JavaScript would escape it. */
export function escapeCharacter(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  return SHORT_ESCAPES[character] ?? (hex.length > 4 ? `\\u{${hex}}` : `\\u${hex.padStart(4, '0')}`);
}

/** One line that is safe in a terminal, a CI log and XML, with everything unseen written as an escape. */
export function visible(text: string): string {
  // Most text is plain, and the Unicode classes are slow to compile.
  const shown = /[^ -~]/.test(text) ? text.replace(INVISIBLE, escapeCharacter) : text;
  return shown.replace(CI_COMMAND, escapeCharacter);
}

/** At most `width` characters from `start`, with an ellipsis where some are left out. */
export function clip(text: string, width: number, start = 0): string {
  if (start === 0 && text.length <= width) return text;
  const whole = (index: number): number => ((text.codePointAt(index - 1) ?? 0) > 0xffff ? index + 1 : index);
  const [from, to] = [whole(start), whole(start + width)];
  return `${from > 0 ? '…' : ''}${text.slice(from, to)}${to < text.length ? '…' : ''}`;
}

/** Clips two values to the same window, which holds their first difference. */
export function clipPair(source: Value, target: Value, width: number): [Value, Value] {
  let same = 0;
  while (source && target && same < source.length && source[same] === target[same]) same++;
  const start = same > width * 0.75 ? same - Math.floor(width / 4) : 0;
  return [source && clip(source, width, start), target && clip(target, width, start)];
}

function quote(value: Value): string {
  return value === null ? 'NULL' : `"${value.replace(/["\\]/g, '\\$&')}"`;
}

/** A value in quotes, so that NULL, "NULL" and outer spaces can be told apart. */
export function showValue(value: Value): string {
  return quote(value && clip(value, VALUE_WIDTH));
}

/** True when two values differ only in Unicode form, and so look the same. */
export function lookAlike(source: Value, target: Value): boolean {
  return source?.normalize() === target?.normalize();
}

/** A source value and its target value, showing where they differ. */
export function showPair(source: Value, target: Value): string {
  const clipped = clipPair(source, target, VALUE_WIDTH);
  const pair = clipped.map(quote).join(' -> ');
  return lookAlike(source, target) ? pair.replace(/[^ -~\u2026]/gu, escapeCharacter) : pair;
}
