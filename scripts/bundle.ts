// Builds dist/, which is committed and runs without node_modules. Given another folder, it builds that instead.
// With --readable after the folder, names stay, and a comment marks where each source file starts.
import fs from 'node:fs';
import path from 'node:path';
import glob from 'fast-glob';
import { build, type Plugin, type PreRenderedChunk } from 'rolldown';
import { bundleSite } from './bundle-site.ts';
import { writeNotices } from './notices.ts';

const root = path.join(import.meta.dirname, '..');
const out = path.resolve(process.argv[2] ?? path.join(root, 'dist'));
const isReadable = process.argv[3] === '--readable';
process.chdir(root);

const inProject = (file: string) => path.relative(root, file).replaceAll(path.sep, '/');

/** src/base/version.ts needs one field. With the rest, every change to package.json would change dist/. */
const versionOnly: Plugin = {
  name: 'version-only',
  load: {
    filter: { id: /package\.json$/ },
    handler: (file) =>
      inProject(file) === 'package.json'
        ? JSON.stringify({ version: JSON.parse(fs.readFileSync(file, 'utf8')).version })
        : undefined,
  },
};

/** Names a chunk after its main module, and never after its content, so that a change leaves its importers as they are. */
function chunkFile({ facadeModuleId, isDynamicEntry, moduleIds, name }: PreRenderedChunk): string {
  const main = facadeModuleId ?? moduleIds.at(-1) ?? name;
  const source = path.isAbsolute(main) ? inProject(main) : name;
  const library = /.*node_modules\/@?((?<=@)[^/]+\/[^/]+|[^/]+)/.exec(source)?.[1];
  const words = library ? `lib/${library}/${name}` : source.replace(/^(src|\.cache)\/|\.\w+$/g, '');
  return `chunks/${words.replaceAll('/', '-')}${isDynamicEntry || library ? '' : '.shared'}.js`;
}

const siteInputs = await bundleSite();

const { output } = await build({
  input: {
    index: 'src/index.ts',
    cli: 'src/cli/main.ts',
    action: 'src/action/main.ts',
    // A worker goes beside the chunks, where its starter looks for it.
    ...Object.fromEntries(
      glob
        .sync('src/**/*.worker.ts')
        .sort()
        .map((file) => [`chunks/${path.basename(file, '.ts')}`, file]),
    ),
  },
  cwd: root,
  platform: 'node',
  tsconfig: false,
  transform: { target: 'node20.19' },
  // ES module builds: yaml's can be tree-shaken, and jsonc-parser's default one cannot be bundled.
  resolve: {
    alias: { yaml: path.resolve('node_modules/yaml/browser/index.js'), 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  },
  moduleTypes: { '.py': 'text', '.md': 'text', '.wasm': 'base64' },
  plugins: [versionOnly],
  // web-tree-sitter has an eval for grammars with inline JavaScript, and Python's has none.
  checks: { eval: false },
  output: {
    chunkFileNames: chunkFile,
    // Node pays for each file, and the code that `check` starts with would be spread over forty.
    codeSplitting: { groups: [{ name: 'check', test: (file) => inProject(file) === 'src/cli/commands/check.ts' }] },
    minify: !isReadable,
    // Short names are handed out in order, so one new export would rename the others in every importer.
    minifyInternalExports: false,
    comments: false,
  },
  write: false,
});

const chunks = output.filter((file) => file.type === 'chunk');
fs.rmSync(out, { recursive: true, force: true });
fs.mkdirSync(path.join(out, 'chunks'), { recursive: true });
for (const { fileName, code } of chunks) {
  const isProgram = fileName === 'cli.js';
  fs.writeFileSync(path.join(out, fileName), isProgram ? `#!/usr/bin/env node\n${code}` : code, {
    mode: isProgram ? 0o755 : 0o644,
  });
}
// dist/ stays an ES module when it is copied without the package around it.
fs.writeFileSync(path.join(out, 'package.json'), '{ "type": "module" }\n');
writeNotices(
  [...chunks.flatMap(({ moduleIds }) => moduleIds.map(inProject)), ...siteInputs],
  path.join(out, 'NOTICES.txt'),
);
