// Bundles the command and the library: loading hundreds of small modules would double the time of a small run.
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** What every run loads. Drivers and native code stay outside and load on demand. */
const BUNDLED = [
  '@duckdb/node-api',
  'avsc',
  'commander',
  'fast-json-stable-stringify',
  'fast-xml-parser',
  'fastest-levenshtein',
  'hyparquet',
  'hyparquet-writer',
  'hysnappy',
  'lossless-json',
  'p-limit',
  'picomatch',
  'yaml',
  'zod',
];

function licencesOf(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  return [...folders].sort().map((folder) => {
    const read = (name) => readFileSync(join(root, folder, name), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json'));
    const texts = readdirSync(join(root, folder)).filter((file) => /^licen[cs]e/i.test(file));
    return [`${name} ${version} (${license})`, ...texts.map(read)].join('\n\n');
  });
}

/** The example shows V8 which functions a run needs. */
function saveCodeCache() {
  const reports = mkdtempSync(join(tmpdir(), 'tableproof-build-'));
  const flags = ['json', 'junit'].flatMap((format) => [`--${format}`, join(reports, format)]);
  const script = join(root, 'scripts/save-code-cache.cjs');
  spawnSync(process.execPath, [script, 'validate', join(root, 'fixtures/shop/workflow.yaml'), ...flags]);
  rmSync(reports, { recursive: true });
}

export default async function bundle() {
  for (const file of readdirSync(root).includes('dist') ? readdirSync(dist) : []) {
    if (/\.(js|cache)$/.test(file)) rmSync(join(dist, file));
  }
  const dependencies = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
  const shared = {
    absWorkingDir: root,
    bundle: true,
    platform: 'node',
    target: 'node20',
    external: dependencies.filter((name) => !BUNDLED.includes(name)),
  };
  await build({
    ...shared,
    entryPoints: ['src/index.ts'],
    outdir: dist,
    splitting: true,
    format: 'esm',
    // Bundled CommonJS packages still call require() for Node's own modules.
    banner: {
      js: "import{createRequire as __require_from}from'node:module';const require=__require_from(import.meta.url);",
    },
  });
  // One script, which is all that Node 20 can cache code for. The launcher gives it `require` and its URL.
  const { metafile } = await build({
    ...shared,
    entryPoints: ['src/cli/main.ts'],
    outfile: join(dist, 'command.cjs'),
    format: 'cjs',
    // Comments bring characters past ASCII, and with them a script that is slower to read.
    minifyWhitespace: true,
    lineLimit: 200,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'importMetaUrl' },
    metafile: true,
  });
  copyFileSync(join(root, 'src/cli/launcher.cjs'), join(dist, 'tableproof.cjs'));
  copyFileSync(join(root, 'src/connectors/teradata/teradata-host.cjs'), join(dist, 'teradata-host.cjs'));
  writeFileSync(join(dist, 'THIRD-PARTY-LICENCES.txt'), licencesOf(Object.keys(metafile.inputs)).join('\n\n---\n\n'));
  saveCodeCache();
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await bundle();
