import { BLOB, blobValue, type DuckDBBlobValue, DuckDBScalarFunction } from '@duckdb/node-api';
import { OWN_MESSAGE } from '../engine/engine-error.js';
import type { Session } from '../engine/session.js';
import { messageOf } from '../errors.js';
import { canonicalJson } from './canonical-json.js';
import { canonicalNumber } from './canonical-number.js';

const FUNCTIONS = {
  canonical_json: canonicalJson,
  canonical_number: (text: string): string => canonicalNumber(text) ?? text,
};

/** Calls a function that the engine lacks. Text crosses as bytes, because the binding strips a leading U+FEFF. */
export function callText(name: keyof typeof FUNCTIONS, text: string): string {
  return `decode(${name}(encode(${text})))`;
}

export function textOf(blob: DuckDBBlobValue | null): string | null {
  return blob && Buffer.from(blob.bytes.buffer, blob.bytes.byteOffset, blob.bytes.byteLength).toString();
}

export async function registerTextFunctions(session: Session): Promise<void> {
  for (const [name, convert] of Object.entries(FUNCTIONS)) {
    await session.addFunction(name, () =>
      DuckDBScalarFunction.create({
        name,
        parameterTypes: [BLOB],
        returnType: BLOB,
        mainFunction(info, input, output) {
          const texts = input.getColumnVector(0);
          try {
            for (let row = 0; row < input.rowCount; row++) {
              const text = textOf(texts.getItem(row) as DuckDBBlobValue | null);
              output.setItem(row, text === null ? null : blobValue(Buffer.from(convert(text))));
            }
            output.flush();
          } catch (error) {
            info.setError(`${OWN_MESSAGE}${messageOf(error)}`);
          }
        },
      }),
    );
  }
}
