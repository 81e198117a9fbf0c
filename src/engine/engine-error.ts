import { InputError, messageOf, QuotingError } from '../errors.js';

/** Marks a message of ours that passes through the engine. */
export const OWN_MESSAGE = 'tableproof: ';

/** Errors about SQL, files and resources. The other kinds can quote a cell. */
const QUOTES_NO_CELL = /^(Parser|Binder|Catalog|IO|Permission|Not implemented) Error$/i;

export class OutOfMemoryError extends InputError {}

/** A shortcut assumed something of the rows that is not so. The work is done again without it. */
export class WrongGuess extends Error {}

const WRONG_GUESS = 'tableproof guessed wrongly';
/** SQL that ends its query with a `WrongGuess`. */
export const FAIL_THE_GUESS = `error('${WRONG_GUESS}')`;

export function explainEngineError(error: unknown): InputError | WrongGuess {
  // What follows the first blank line is our SQL or a stack trace.
  const text = messageOf(error).split('\n\n')[0]!;
  if (text.endsWith(`Error: ${WRONG_GUESS}`)) return new WrongGuess();
  if (text.includes(OWN_MESSAGE)) return new InputError(text.slice(text.indexOf(OWN_MESSAGE) + OWN_MESSAGE.length));
  const kind = /([A-Z][A-Za-z ]* Error):/.exec(text)?.[1] ?? 'Error';
  if (/No space left|max_temp_directory_size|Could not write file|File too large/i.test(messageOf(error))) {
    return new InputError(
      'The disk is full. Free some space, or point --temp-dir and any --diff-out at a larger disk.',
    );
  }
  if (kind === 'Out of Memory Error') {
    return new OutOfMemoryError('The table needs more memory than the limit allows. Raise --memory-limit.');
  }
  if (QUOTES_NO_CELL.test(kind)) return new InputError(text);
  return new QuotingError(`The data could not be read (${kind}): a file is damaged, or a filter fails on it.`, text);
}
