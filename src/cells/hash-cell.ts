import type { Form } from './form.js';

/** Types whose `hash()` is one to one and never equals that of NULL. */
const NARROW = /^(BOOLEAN|INTEGER|DATE|DECIMAL\((\d|1[0-8]),.*)$/;
/** Types whose `hash()` is one to one, so that one value has the hash of NULL. */
const WORD = /^(BIGINT|DOUBLE|TIMESTAMP)$/;
/** UUIDs whose halves differ by just these bits can collide, so it is no constant that a generator might use. */
const ARBITRARY_BITS = 0xc41f6a93d7b2e58dn;

/**
 * Arguments for `hash()` under which unequal canonical values collide only by chance. The bare function is meant for hash
 * tables: it folds the halves of 128-bit values, and cannot tell nested values apart.
 */
export function hashInputs(form: Form, canonical: string): string {
  const value = valueInputs(form.valueType, form.value(canonical));
  if (!form.hasRest) return value;
  const rest = form.rest(canonical);
  return `${value}, CASE WHEN ${rest} IS NULL THEN 0::UBIGINT ELSE hash(${textInputs(rest, 'VARCHAR')}) END`;
}

/**
 * The same for several texts. Making a shifted copy costs more than hashing it, so they share one. Their lengths say where
 * each ends, and which are NULL.
 */
export function joinedTextInputs(texts: readonly string[]): string {
  return [...texts.map((text) => `strlen(${text})`), textInputs(`concat(${texts.join(', ')})`, 'VARCHAR')].join(', ');
}

export function isHashedAsNumber({ valueType, hasRest }: Form): boolean {
  return !hasRest && /^(BOOLEAN|INTEGER|BIGINT|DECIMAL.*|DOUBLE|DATE|TIMESTAMP)$/.test(valueType);
}

/**
 * One hash of such arguments, fit to be summed. The outer `hash()` matters: the inner one only XORs in its last argument,
 * so two rows could exchange that cell without moving a sum.
 */
export function mixed(inputs: readonly string[]): string {
  return inputs.length > 0 ? `hash(hash(${inputs.join(', ')}))` : '0::UBIGINT';
}

/**
 * `hash()` carries a difference only toward the high bits of each eight bytes, so texts that differ only in every eighth
 * byte collide once in 256. Hashing again at a shift of four bytes moves those bytes down.
 */
function textInputs(text: string, type: 'VARCHAR' | 'BLOB'): string {
  return `${text}, 'xxxx'${type === 'BLOB' ? '::BLOB' : ''} || ${text}`;
}

function valueInputs(type: string, value: string): string {
  if (NARROW.test(type)) return value;
  if (WORD.test(type)) return `${value}, ${value} IS NULL`;
  // Values whose halves fold alike, exchanged or equal, no longer do once they are negated or one half is changed.
  if (type.startsWith('DECIMAL')) return `${value}, -(${value})`;
  if (type === 'UUID') return `${value}, xor((${value})::UHUGEINT, ${ARBITRARY_BITS}::UHUGEINT)`;
  if (type === 'VARCHAR' || type === 'BLOB') return textInputs(value, type);
  return textInputs(`create_sort_key(${value}, 'asc nulls last')`, 'BLOB');
}
