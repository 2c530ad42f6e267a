// What a file of a skill or a plugin is to a reviewer. A file that fits nothing here is not understood.
import { posix } from 'node:path';
import type { Analysis } from '../analysis/analysis.ts';
import { promptsOf } from '../analysis/referrers.ts';
import { roleOf } from '../analysis/roles.ts';
import { sourceAt, sourceOf, sourcesOf } from '../analysis/source.ts';
import { instructedCommandsOf } from '../analysis/text-commands.ts';
import { SKILL_FILE } from '../base/constants.ts';
import { once } from '../base/once.ts';
import { componentsOf } from '../plugin/components.ts';
import { isMarkdown, nativeSystemOf } from '../skill/file-kinds.ts';
import type { SkillFile } from '../skill/skill-file.ts';

export type Purpose =
  | 'prompt'
  | 'agent'
  | 'manifest'
  | 'config'
  | 'program'
  | 'text'
  | 'data'
  | 'settings'
  | 'dependencies'
  | 'test'
  | 'doc'
  | 'unknown';

const INERT =
  /\.(?:csv|tsv|png|jpe?g|gif|webp|avif|ico|svg|pdf|[ot]tf|woff2?|mp[34]|wav)$|(?:^|\/)\.(?:gitignore|gitkeep|editorconfig)$/i;
const STRUCTURED = /\.(?:json[cl]?|ya?ml|toml|xml|xsd|css)$/i;
const DATA_FOLDER = /(?:^|\/)(?:references?|resources|assets|data|schemas?)\//i;
/** A package manager installs what these name. */
const DEPENDENCIES =
  /(?:^|\/)(?:(?:requirements|constraints)[^/]*\.txt|pyproject\.toml|environment\.ya?ml|Cargo\.toml|go\.(?:mod|sum)|Gemfile|[\w.-]*\.lockb?|package-lock\.json|pnpm-lock\.yaml)$/i;

const PLAIN = /\.(?:[ct]sv|txt|rst)$/i;

/** Whether a text or data may be code to something. Only media, and words or tables that no program takes, are not. */
export async function mayHoldCode({ path }: SkillFile, { owner, code }: Analysis): Promise<boolean> {
  if (STRUCTURED.test(path) || /\.svg$/i.test(path)) return true;
  if (!isMarkdown(path) && !PLAIN.test(path)) return false;
  const programs = code.filter(
    ({ language, reach, file }) => language && (reach !== 'unreached' || roleOf(file) !== 'test'),
  );
  const names = (text = '') => text.includes(posix.basename(path));
  const isNamed = programs.some(({ file }) => names(sourceAt(owner, file)?.text));
  const evaluates = programs.some(({ program }) => program.gaps.length > 0);
  if (isMarkdown(path)) return evaluates && isNamed;
  const commands = await Promise.all(
    [...sourcesOf(owner).values()]
      .filter(({ isMarkdown, text }) => isMarkdown && names(text))
      .map(instructedCommandsOf),
  );
  return evaluates || isNamed || commands.flat().some(({ value }) => names(value));
}

export const purposesOf = once(({ owner, declarer, code }: Analysis): ((file: SkillFile) => Purpose) => {
  const { commands, agents, outputStyles, rules, configs } = componentsOf(declarer);
  const declared = new Map<string, Purpose>([
    ...[...commands, ...outputStyles, ...rules].map(({ path }) => [path, 'prompt'] as const),
    ...agents.map(({ path }) => [path, 'agent'] as const),
    ...configs.map(({ file }) => [file.path, 'config'] as const),
    ...declarer.manifests.map(({ json }) => [json.file.path, 'manifest'] as const),
    [SKILL_FILE, 'prompt'],
  ]);
  const programs = new Map(code.flatMap(({ file, language, reach }) => (language ? [[file, reach] as const] : [])));
  const prompts = owner.kind === 'marketplace' ? [] : promptsOf(owner).map((file) => sourceOf(file)?.text ?? '');
  const linked = new Set(
    owner.files
      .filter(({ path }) => roleOf(path) === 'instructions')
      .flatMap(({ path, text = '' }) =>
        [...text.matchAll(/\]\(([^\s()#]{1,300})/g)].map(([, to = '']) => posix.join(path, '..', to)),
      ),
  );
  /** The README.md that a plugin's command names is most often the user's. */
  const isNamed = (path: string) =>
    (owner.kind === 'skill' && linked.has(path)) ||
    prompts.some((text) =>
      text.includes(
        owner.kind === 'skill' && roleOf(path) === 'people'
          ? path
          : `${posix.basename(posix.dirname(path))}/${posix.basename(path)}`,
      ),
    );
  return (file) => {
    const { path } = file;
    const [purpose, role] = [declared.get(path), roleOf(path)];
    if (purpose) return isMarkdown(path) || purpose === 'manifest' || purpose === 'config' ? purpose : 'unknown';
    const isAside = (programs.get(path) ?? 'unreached') === 'unreached' && !path.startsWith('bin/') && !isNamed(path);
    if (isAside && role === 'test') return 'test';
    if (programs.has(path) || path.startsWith('bin/') || nativeSystemOf(file)) return 'program';
    // Some clients give these to the agent.
    if (isAside && role === 'people' && !/(?:^|\/)(?:AGENTS|CLAUDE)\./.test(path)) return 'doc';
    if (DEPENDENCIES.test(path)) return 'dependencies';
    if (INERT.test(path)) return 'data';
    if (role !== 'settings' && (isMarkdown(path) || /\.(?:txt|rst)$/i.test(path) || role === 'people')) return 'text';
    if (!STRUCTURED.test(path)) return 'unknown';
    return role !== 'settings' && (role === 'template' || DATA_FOLDER.test(path)) ? 'data' : 'settings';
  };
});
