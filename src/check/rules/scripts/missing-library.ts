import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { type Code, filesReachedFrom } from '../../../analysis/analysis.ts';
import { isMessage } from '../../../analysis/programs/program.ts';
import { PYTHON_MODULES } from '../../../analysis/programs/python-modules.ts';
import { upwardFrom } from '../../../base/paths.ts';
import { type Analysis, exampleHook, isReportedBy, type Rule, type RuleContext, sourceAt } from '../plugin/kit.ts';

/** These fetch what a program needs, as they start it or in a step before. */
const INSTALLS = {
  python:
    /\b(?:uvx?|pipx|poetry|pipenv|pdm|hatch|conda|docker)\b["', ]+\w|\bpip3?["', ]+install|-m["', ]+venv|PYTHONPATH/,
  javascript: /\b(?:npm|pnpm|yarn)\b.{0,80}\b(?:install|ci|i)\b|\b(?:bun|deno|docker)\b|NODE_PATH/,
};

function librariesOf(code: Code, { owner, references }: Analysis, { kindAt }: RuleContext) {
  const isOwn = (name: string) =>
    'sizes' in owner && owner.sizes.some(({ path }) => `/${path.replace(/\.py$/, '')}/`.includes(`/${name}/`));
  const python = references
    .filter(
      ({ from, how, language, status, isOptional }) =>
        from === code && how === 'import' && language === 'python' && status === 'elsewhere' && !isOptional,
    )
    .map(({ written, offset }) => ({ name: written.replace(/\..*/, ''), offset, language: 'python' as const }))
    .filter(({ name }) => /^[a-z]\w*$/i.test(name) && !PYTHON_MODULES.has(name) && !isOwn(name));
  const javascript = code.program.libraries
    .filter(({ value }) => !isBuiltin(value) && !value.includes(':'))
    .flatMap(({ value, offset }) => {
      const name = /^(?:@\w[\w.-]*\/)?\w[\w.-]*/.exec(value)?.[0];
      const isThere = upwardFrom(code.file).some((above) =>
        kindAt(posix.join(owner.path, above, `node_modules/${name}`)),
      );
      return name && !isThere ? { name, offset, language: 'javascript' as const } : [];
    });
  return [...python, ...javascript];
}

const importing = (name: string) =>
  exampleHook('python3 "${CLAUDE_PLUGIN_ROOT}/hooks/log.py"', 'Stop', undefined, {
    'hooks/log.py': `import ${name}\n`,
  });

export const missingLibrary: Rule = {
  id: 'scripts/missing-library',
  severity: 'warning',
  summary: 'A hook or a server imports a library that nothing installs',
  why: "It works where its author has the library, and fails as it starts for everyone else. No client installs Python libraries. Claude Code installs those of a package.json at the plugin's top, if a lock file is beside it. Guarded imports are ignored, and so is a plugin that runs an installer, such as uv.",
  example: { before: importing('yaml'), after: importing('json') },
  *checkFiles(owner, context, analysis) {
    const unasked = analysis.code.filter(({ reach }) => reach === 'unasked');
    const starts = unasked.filter(
      ({ action }) => action && !/load|module/.test(action.kind) && isReportedBy(owner, action.file, context),
    );
    if (starts.length === 0) return;
    const commands = unasked
      .flatMap(({ program }) => program.commands.map((command) => (isMessage(command) ? '' : command.value)))
      .join('\n');
    const hasPackages = starts.some(({ action }) => action?.kind === 'install' && !action.settings);
    const reached = filesReachedFrom((each) => starts.includes(each), analysis);
    const seen = new Set<string>();
    for (const code of unasked.filter((each) => starts.includes(each) || (!each.action && reached.has(each.file)))) {
      for (const { name, offset, language } of librariesOf(code, analysis, context)) {
        const isPython = language === 'python';
        const isDeclared = isPython ? /^#!.*\buv\b/.test(sourceAt(owner, code.file)?.text ?? '') : hasPackages;
        if (isDeclared || INSTALLS[language].test(commands) || seen.size === seen.add(name).size) continue;
        yield {
          file: code.file,
          offset,
          subject: name,
          group: { key: code.file, noun: 'import' },
          parts: [name],
          doubt: code.language === 'shell' ? 'the script may be testing for it' : undefined,
          message: `${code.file} runs unasked and imports ${name}, which nothing installs on a user's machine`,
          help: isPython
            ? 'Use the standard library, catch the ImportError, or start the script with "uv run".'
            : "Bundle it, or commit a package.json and its lock file at the plugin's top.",
        };
      }
    }
  },
};
