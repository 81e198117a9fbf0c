import type { Cell } from '../../cells/cell.js';
import { hashInputs, joinedTextInputs, mixed } from '../../cells/hash-cell.js';
import { valueOf } from '../../cells/scan-cells.js';
import { balanced } from '../../engine/sql.js';
import type { Output } from './chunks.js';
import type { Group } from './group-cells.js';

function inputsOf(cells: readonly Cell[]): string[] {
  return cells.map((cell) => hashInputs(cell.form, valueOf(cell)));
}

/** A hash of these cells of a scan, and of more values. */
export function hashOf(cells: readonly Cell[], ...more: string[]): string {
  return mixed([...more, ...inputsOf(cells)]);
}

/** Whether any of these cells of a scan has a rest. */
export function hasRest(cells: readonly Cell[]): string {
  const rests = cells.filter(({ form }) => form.hasRest).map((cell) => `${cell.form.rest(valueOf(cell))} IS NOT NULL`);
  return balanced(rests, ' OR ', 'false');
}

/** A hash of each group, named `h0`, `h1` and so on. `keyHash` ties each to its row's key. */
export function groupHashes(groups: readonly Group[], keyHash?: string): (Output & { name: string })[] {
  return groups.map(({ cells, joinsText }, at) => {
    const inputs = joinsText ? [joinedTextInputs(cells.map(valueOf))] : inputsOf(cells);
    const hash = keyHash ? `hash(xor(${keyHash}, hash(${inputs.join(', ')})))` : mixed(inputs);
    return { name: `h${at}`, cells, sql: `${hash} AS h${at}` };
  });
}
