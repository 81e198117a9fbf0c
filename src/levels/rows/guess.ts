import { WrongGuess } from '../../engine/engine-error.js';
import type { Comparison } from './comparison.js';
import { learnSpellings } from './learn-spellings.js';
import { mostlyDiffering } from './peek.js';

/**
 * Compares on the assumption that the rows are like their samples. The queries check each assumption on every row, and
 * where one fails the comparison starts again with none. So a guess changes the time, and never the result.
 */
export async function withGuesses<Result>(
  given: Comparison,
  compare: (comparison: Comparison) => Promise<Result>,
): Promise<Result> {
  const { usual, ...learnt } = await learnSpellings(given);
  const comparison = { ...given, ...learnt };
  const cells = comparison.cells.map((cell) => {
    // A key is also read outside the comparison, and a value that a rule accepts may have a rest though no cell has.
    const mayGuess = usual.includes(cell) && !cell.isKey && cell.pair.acceptedValues.length === 0;
    const form = mayGuess && cell.form.guessing?.();
    return form ? { ...cell, form, isGuessed: true } : cell;
  });
  try {
    return await compare({ ...comparison, cells, differing: await mostlyDiffering({ ...comparison, cells }) });
  } catch (error) {
    if (!(error instanceof WrongGuess)) throw error;
    return compare(comparison);
  }
}
