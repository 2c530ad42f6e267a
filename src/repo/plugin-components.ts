// Which files of a whole repository are a plugin's: its manifests, its components and what they name.
import { posix } from 'node:path';
import { LOCK_FILES } from '../analysis/actions.ts';
import type { Analysis, Reference } from '../analysis/analysis.ts';
import { ANY_MARK } from '../analysis/programs/values.ts';
import { roleOf } from '../analysis/roles.ts';
import { systemCode } from '../base/errors.ts';
import { once } from '../base/once.ts';
import { join, parentOf, upwardFrom } from '../base/paths.ts';
import { itemsOf, objectsOf } from '../plugin/json-file.ts';
import { type DeclaredPath, isGlob, type Plugin, type PluginOutline, pathOf, sectionsOf } from '../plugin/plugin.ts';
import { COMPONENT_KINDS, type Vendor } from '../plugin/vendors.ts';
import { skillFileIn } from './discover.ts';
import { kindAt } from './file-source.ts';
import { componentPaths, holdsSkill } from './find-plugins.ts';
import { matchesFile } from './globs.ts';
import { resolvePackable } from './symlinks.ts';
import { fromRoot, type Tree } from './tree.ts';

export const LICENSE_NAME = /^(licen[cs]e|copying|notice)(\.\w+)?$/i;
/** The keys of a manifest, or of its `interface`, that name a file which is no component. */
const FILE_KEYS = ['apps', 'icon', 'logo', 'logoDark', 'composerIcon', 'screenshots'];
const READ_BY_VENDOR: Partial<Record<Vendor, string[]>> = { codex: ['.app.json'], gemini: ['policies'] };

type Contents = Pick<Plugin, 'files' | 'sizes' | 'leftOut' | 'skills'>;

const isInside = (path: string) => !/^\.\.?(\/|$)|^\//.test(path);

const contextFilesOf = ({ manifests }: PluginOutline) =>
  manifests.flatMap(({ vendor, value }) =>
    vendor === 'gemini'
      ? [value.contextFileName ?? 'GEMINI.md'].flat().map((name) => posix.normalize(String(name)))
      : [],
  );

/** What clients read in a plugin's folder, besides its components. */
export function settingsPaths(plugin: PluginOutline): string[] {
  const named = [...plugin.manifests, ...plugin.entries]
    .flatMap(sectionsOf)
    .flatMap((by) => [by, ...objectsOf(by, 'interface')])
    .flatMap((by) => FILE_KEYS.flatMap((key) => itemsOf(by, key)))
    .flatMap(({ value }) => (typeof value === 'string' && posix.extname(value) ? pathOf(value) : []));
  return [
    ...plugin.manifests.flatMap(({ json, vendor }) => [json.file.path, ...(READ_BY_VENDOR[vendor] ?? [])]),
    ...['settings.json', 'package.json', ...LOCK_FILES],
    ...contextFilesOf(plugin),
    ...named,
  ];
}

/** Where a reference leads. Of a path that is made at run time, the folder that is known. */
export function pathsOf({ status, target, files }: Reference): string[] {
  if (status === 'folder' && files.length === 0) return [];
  return [target, ...files].map((path) => (ANY_MARK.test(path) ? parentOf(`${path.split(ANY_MARK, 1)[0]}*`) : path));
}

const licensesIn = once((listing: ReadonlyMap<string, unknown>) =>
  [...listing.keys()].filter((name) => LICENSE_NAME.test(name)),
);

/** A plugin is loaded to be compared, checked and packed. What its skills name is kept, unless a fix has changed them. */
const namedBySkills = once((_: PluginOutline) => new Map<string, string[]>());

export async function readNamedFiles(
  outline: PluginOutline,
  { tree, included }: { tree: Tree; included: readonly string[] },
  read: (wanted: readonly string[]) => Contents,
  analyse: {
    part(contents: Contents, isFirst: boolean): Promise<Analysis>;
    skill(path: string): { digest: string; analyse(): Promise<Analysis> } | undefined;
  },
): Promise<Contents> {
  const folder = fromRoot(tree, outline.path);
  const kindOf = (path: string) => {
    const target = resolvePackable(tree, join(folder, path));
    return 'kind' in target ? target.kind : undefined;
  };
  const isSkill = (name: string, kind: string) =>
    kind === 'folder' && holdsSkill(outline, name) && skillFileIn(tree.source.list(join(folder, name)));

  const expand = ({ written, path }: Pick<DeclaredPath, 'written' | 'path'>) => {
    if (!isGlob(written)) return [path];
    if (path !== '.' && !isInside(path)) return [];
    // Without a slash it would match at any depth, and parentheses would make a group.
    const globs = [`./${posix.normalize(written).replace(/[()]/g, '[$&]')}`];
    return [
      ...findBelow(tree, folder, path === '.' ? '' : path, {
        isSkipped: (name) => name.startsWith('.') && !written.split('/').includes(name),
        isWanted: (inner, kind) => matchesFile(globs, inner) || isSkill(inner, kind),
      }),
    ];
  };

  const wanted = new Set([
    ...[...settingsPaths(outline), ...included.flatMap((written) => expand({ written, path: pathOf(written) }))].filter(
      isInside,
    ),
    // Clients put it on the PATH.
    'bin',
    // A hook's launcher often gets the name of its script as an argument, so the folder of hooks counts whole.
    ...componentPaths(outline, COMPONENT_KINDS, expand)
      .filter(isInside)
      .map((path) => (/^hooks\/[^/]+\.json$/.test(path) && kindOf(path) ? 'hooks' : path)),
    ...licensesIn(tree.source.list(folder)),
    ...(componentPaths(outline, ['skills']).includes('.') ? [...tree.source.list(folder)] : []).flatMap(
      ([name, kind]) => (isSkill(name, kind) ? name : []),
    ),
  ]);
  // Gemini CLI puts each @FILE into the context.
  const context = new Set(contextFilesOf(outline));
  for (const path of context) {
    if (!isInside(path) || kindOf(path) !== 'file') continue;
    wanted.add(path);
    for (const [, name = ''] of read([path]).files[0]?.text?.matchAll(/(?:^|\s)@(\S+\.\w+)/g) ?? [])
      context.add(posix.join(parentOf(path), name));
  }
  const first = read([...wanted]);
  const usedBy = ({ references }: Analysis, from = '.') =>
    references.flatMap((reference) => {
      const { from: code, base, how, target, files } = reference;
      if (code.reach !== 'unasked' && roleOf(code.file) === 'test') return [];
      const fromPlugin = (path: string) => posix.join(from, path).replace(/\/$/, '');
      if (base !== 'plugin' && from !== '.')
        // Such a path may only point into the repository, so it takes no folder, and nothing from a dot-folder.
        return base === 'self' || base === 'skill'
          ? [target, ...files].map(fromPlugin).filter((path) => !/(^|\/)\./.test(path) && kindOf(path) === 'file')
          : [];
      // As in "uv run --project".
      if (code.action && reference.status === 'folder' && target === '.') return ['pyproject.toml', 'uv.lock'];
      // What is read from wherever the command starts is the user's own file.
      if (base !== 'plugin' && base !== 'self') return how === 'read' ? [] : files;
      return pathsOf(reference).map(fromPlugin);
    });
  // Node looks there to learn whether a script is a module.
  const packageFileOf = (path: string) =>
    upwardFrom(/\.[jt]s$/.test(path) && kindOf(path) ? parentOf(path) : '')
      .map((above) => join(above, 'package.json'))
      .find(kindOf) ?? [];
  // Python runs that of each folder above a module.
  const initFilesOf = (path: string) =>
    path.endsWith('.py') && kindOf(path) ? upwardFrom(parentOf(path)).map((above) => join(above, '__init__.py')) : [];
  let named = usedBy(await analyse.part(first, true));
  for (const { folder: skillFolder, skillPath } of first.skills) {
    const skill = skillPath && analyse.skill(skillPath);
    if (!skill) continue;
    const [known, key] = [namedBySkills(outline), `${skill.digest} ${skillFolder}`];
    if (!known.has(key)) known.set(key, structuredClone(usedBy(await skill.analyse(), skillFolder)));
    named = named.concat(known.get(key) ?? []);
  }
  // What is named may name more, as when a hook's script loads another.
  for (const { size } = wanted; ; ) {
    const more = [
      ...new Set([
        ...named,
        ...named.filter(isInside).flatMap((path) => initFilesOf(path).concat(packageFileOf(path))),
      ]),
    ].filter(
      (path) =>
        path &&
        isInside(path) &&
        !upwardFrom(path).some((above) => wanted.has(above)) &&
        kindAt(tree.source, join(folder, path)),
    );
    if (more.length === 0) return wanted.size === size ? first : read([...wanted]);
    for (const path of more) wanted.add(path);
    named = usedBy(await analyse.part(read(more), false));
  }
}

/** The topmost wanted paths below `start`, all from `folder`. */
function* findBelow(
  tree: Tree,
  folder: string,
  start: string,
  filter: { isSkipped(name: string): boolean; isWanted(path: string, kind: string): unknown },
): Iterable<string> {
  const target = resolvePackable(tree, join(folder, start));
  if ('problem' in target || target.kind !== 'folder') return;
  let listing: ReadonlyMap<string, string>;
  try {
    listing = tree.source.list(target.path);
  } catch (error) {
    if (!systemCode(error)) throw error;
    // Whoever reads it then reports that.
    yield start;
    return;
  }
  for (const [name, kind] of listing) {
    const path = join(start, name);
    if (filter.isSkipped(name)) continue;
    if (filter.isWanted(path, kind)) yield path;
    else if (kind === 'folder') yield* findBelow(tree, folder, path, filter);
  }
}
