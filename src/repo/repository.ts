import path from 'node:path';
import { DEFAULT_LIMITS, LOCK_FILE } from '../base/constants.ts';
import { UserError } from '../base/errors.ts';
import { readGit } from '../base/git.ts';
import { oncePerText } from '../base/once.ts';
import { isWithin, join, parentOf, relativeTo } from '../base/paths.ts';
import { compareText, listWords } from '../base/text.ts';
import type { Plugin, PluginOutline } from '../plugin/plugin.ts';
import type { LockEntry, Origin } from '../schemas/lock.ts';
import type { PublicReport } from '../schemas/report.ts';
import { pathInRepository, type Skill } from '../skill/skill.ts';
import { type Attribution, attributor } from './attribution.ts';
import { type OtherConfig, readSettings, type Settings } from './config-file.ts';
import { findCopies } from './copies.ts';
import { discover, INSIDE_A_SKILL, type Location } from './discover.ts';
import { type FileSource, kindAt } from './file-source.ts';
import { listPlugins, pluginFinder } from './find-plugins.ts';
import { isNeverPacked } from './ignore-rules.ts';
import { isPackedAsLocked, type LockState, lockStateOf } from './installed.ts';
import { isKeptFrom, loadPlugin, type PluginSources } from './plugin-loader.ts';
import type { RepositoryView } from './repository-view.ts';
import { select } from './selection.ts';
import { OWN_FILES, skillLoader } from './skill-loader.ts';
import { resolvePackable } from './symlinks.ts';
import { fromRoot, openWorkingTree, type Tree } from './tree.ts';

export interface Repository extends Settings, RepositoryView {
  tree: Tree;
  /** Only their `hidden` and `exclude` count. */
  otherConfigs: OtherConfig[];
  /** The skills to check, sorted by folder. */
  locations: Location[];
  /** Those that are skipped as identical to one of them. */
  copies: Location[];
  skipped: PublicReport['skipped'];
  /**
   * Reads one skill. Nothing of it is kept, so memory does not grow with the repository.
   * `read` takes the place of the source's own, for the files of its package.
   */
  load(location: Location, read?: FileSource['read']): Skill;
  /** Reads one skill as its package will hold it. */
  loadPackaged(location: Location, read?: FileSource['read']): Skill;
  /** Reads a plugin's own files, and notes its skills. */
  loadPlugin(outline: PluginOutline): Promise<Plugin>;
  /** Reads a plugin as its package will hold it. `withheld` are the files that only what is hidden uses. */
  loadPackagedPlugin(outline: PluginOutline): Promise<{ plugin: Plugin; withheld: string[] }>;
  /** The same files of a skill. Only one at the top of DIR has any. */
  withheldFrom(skill: Skill): Promise<string[]>;
  originOf(skill: Pick<Skill, 'path'>): Origin | undefined;
  /** What a skill or plugin takes from around it. One that was added from elsewhere takes nothing. */
  attributionOf(owner: Pick<Skill, 'path'> | PluginOutline): Attribution;
  /** Reads a file that the config names at `keys`. It must be packable. */
  readConfigured(keys: string[], file: string): Buffer;
}

/** `configFile` takes the place of the nearest skillquay.yml. */
export async function openRepository(
  directory: string,
  { configFile }: { configFile?: string | undefined } = {},
): Promise<Repository> {
  const tree = openWorkingTree(directory);
  return repositoryOver(tree, await readSettings(tree, configFile));
}

/** What every task that reads a repository takes. */
export interface RepositoryOptions {
  /** A repository, a folder of skills or one skill. By default, the current folder. */
  dir?: string | undefined;
  /** A config file to use in place of the nearest skillquay.yml. */
  config?: string | undefined;
}

/** Opens a repository that must have something to check. */
export async function openSkills({ dir = '.', config }: RepositoryOptions): Promise<Repository> {
  const repository = await openRepository(dir, { configFile: config });
  requireSkills(repository);
  return repository;
}

/** The skills of any tree, under settings that may come from another. With `only`, just those in these folders. */
export async function repositoryOver(tree: Tree, settings: Settings, only?: readonly string[]): Promise<Repository> {
  const { config, configFolder } = settings;
  const shown = (folder: string) => relativeTo(tree.folder, folder);

  const { found, withManifests, unreadable, lookalikes, ignored } = discover(tree, only);
  const finder = pluginFinder(tree);
  const { plugins, marketplaces } = listPlugins(tree, finder, withManifests, only);
  const pluginFolders = plugins.map((plugin) => fromRoot(tree, plugin.path));
  const { selection, otherConfigs, wanted } = await select(tree, settings, found, finder, pluginFolders);
  const { matches, isExcluded } = selection;
  const ownFiles = [configFolder, ...otherConfigs.map(({ folder }) => folder)].flatMap((folder) =>
    OWN_FILES.map((name) => join(folder, name)),
  );
  const foreign = new Set([...found.map(({ folder }) => folder), ...ownFiles]);
  const skills = skillLoader(tree, settings, selection, foreign, finder);
  const { load, isPrivate } = skills;
  const candidates = wanted.filter(({ skip }) => !skip);
  const copies = findCopies(tree.source, candidates, load);
  const skipped = [
    ...wanted.flatMap(({ folder, skip }) => (skip ? { path: shown(folder), reason: skip } : [])),
    ...[...copies].map(([copy, { folder }]) => ({
      path: shown(copy.folder),
      reason: `It is an identical copy of ${shown(folder)}`,
    })),
  ];
  const byFolder = new Map(candidates.map((location) => [location.folder, copies.get(location) ?? location]));
  const beside = new Set([
    ...pluginFolders,
    // The manifest of a plugin of many skills may list hidden ones.
    ...plugins.flatMap((each) =>
      each.extent === 'skill'
        ? []
        : each.manifests.map(({ json }) => fromRoot(tree, pathInRepository(each, json.file.path))),
    ),
    ...marketplaces.map((each) => fromRoot(tree, pathInRepository(each, each.json.file.path))),
  ]);
  const isBesideTopSkill = (file: string) =>
    beside.has(file) || (!/(^|\/)skill\.md$/i.test(file) && selection.keepsOut(file, tree.folder));
  const pluginSources: PluginSources = {
    tree,
    finder,
    selection,
    skills,
    configPath: settings.configPath,
    locationOf: (folder) => byFolder.get(folder),
    found,
    plugins,
    included: config.package?.include ?? [],
    isAdded: ({ folder }) => locked.has(folder),
    loadPackaged(location, read?: FileSource['read']) {
      // Not in `load`, which gives the files that a lock file's digest is of.
      const skill = load(location, read, location.folder === tree.folder ? isBesideTopSkill : undefined);
      return packager && config.package
        ? packager.packaged(skill, config.package, pluginSources, pluginSources.isAdded(location))
        : skill;
    },
  };
  const attribute = attributor(tree, finder);
  const packager = config.package && (await import('./packager.ts'));
  const locked = new Map(settings.lock?.skills.map((entry) => [join(configFolder, entry.path), entry]));
  const states = new Map<LockEntry, LockState>();
  const stateOf = (folder: string, entry: LockEntry) => {
    const state = states.get(entry) ?? lockStateOf(tree, folder, entry);
    states.set(entry, state);
    return state;
  };
  const readBytes = (file: string) => {
    const at = fromRoot(tree, file);
    const isReadable = kindAt(tree.source, at) === 'file' && tree.source.stat(at).size <= DEFAULT_LIMITS.bytes;
    return isReadable ? tree.source.read(at) : undefined;
  };
  const filesBelow = (folder: string): string[] =>
    unreadable.includes(folder)
      ? [folder]
      : [...tree.source.list(folder)].flatMap(([name, kind]) => {
          const at = join(folder, name);
          if (isNeverPacked(name) || tree.isIgnored(at, kind === 'folder')) return [];
          return kind === 'folder' ? filesBelow(at) : at;
        });

  const repository: Repository = {
    ...settings,
    tree,
    otherConfigs,
    locations: candidates.filter((location) => !copies.has(location)),
    copies: [...copies.keys()],
    skipped: skipped.sort((a, b) => compareText(a.path, b.path)),
    unsearched: unreadable
      .filter((folder) => !isExcluded(folder) && !found.some((skill) => isWithin(folder, skill.folder)))
      .map(shown),
    utf16IgnoreFiles: () => [...tree.utf16IgnoreFiles].sort().map((file) => relativeTo(tree.folder, file)),
    lookalikes: lookalikes
      .filter((file) => !isExcluded(file) && (!config.skills || matches(config.skills, parentOf(file))))
      .map(shown),
    innerSkills: wanted.flatMap(({ folder, skip }) => (skip?.startsWith(INSIDE_A_SKILL) ? shown(folder) : [])),
    ignoredSkills: ignored
      .filter(({ folder }) => !isExcluded(folder) && (!config.skills || matches(config.skills, folder)))
      .map(({ folder, isMeant }) => ({ path: shown(folder), isMeant })),
    isWhole: isWithin(configFolder, tree.folder),
    load,
    loadPackaged: pluginSources.loadPackaged,
    root: shown(''),
    pathFromRoot: (file) => fromRoot(tree, file),
    plugins: plugins.filter((plugin) => !selection.excludesPlugin(plugin)),
    marketplaces: marketplaces.filter((marketplace) => !isExcluded(fromRoot(tree, marketplace.path))),
    loadPlugin: (outline) => loadPlugin(outline, pluginSources, repository),
    async loadPackagedPlugin(outline) {
      const { withoutPrivateFiles } = await import('./private-files.ts');
      return withoutPrivateFiles(await repository.loadPlugin(outline), pluginSources, repository);
    },
    async withheldFrom(skill) {
      if (skill.path !== '.' || found.length + plugins.length < 2) return [];
      return (await import('./private-files.ts')).privateFilesOfTopSkill(skill, pluginSources, repository);
    },
    lockedSkills: () =>
      [...locked]
        .filter(([folder]) => isWithin(folder, tree.folder) && !isExcluded(folder))
        .map(([folder, entry]) => ({
          entry,
          path: shown(folder),
          state: stateOf(folder, entry),
          place: settings.lockPlace(entry.name),
        })),
    originOf(skill) {
      const folder = fromRoot(tree, skill.path);
      const entry = locked.get(folder);
      if (!entry || stateOf(folder, entry) === 'intact' || isPackedAsLocked(tree, folder, entry)) return entry?.origin;
      return { ...entry.origin, edited: true };
    },
    attributionOf: (owner) => (locked.has(fromRoot(tree, owner.path)) ? {} : attribute(owner)),
    selects: selection.selects,
    hiddenBy: selection.hiddenBy,
    isHidden: (owner) =>
      'extent' in owner
        ? selection.hidesPlugin(owner, true)
        : selection.isHidden(fromRoot(tree, owner.path), owner.name),
    kindAt: oncePerText((file) => {
      const target = resolvePackable(tree, fromRoot(tree, file));
      return 'problem' in target ? undefined : target.kind;
    }, 1000),
    list(folder) {
      const target = resolvePackable(tree, fromRoot(tree, folder));
      return 'kind' in target && target.kind === 'folder' ? [...tree.source.list(target.path).keys()].sort() : [];
    },
    filesIn(folder) {
      const target = resolvePackable(tree, fromRoot(tree, folder));
      return 'kind' in target && target.kind === 'folder' ? filesBelow(target.path).map(shown) : [];
    },
    taggedVersions(name) {
      const ask = (...args: string[]) => (tree.hasGit ? readGit(tree.root, args).toString().split('\n') : []);
      const prefix = `${name}--v`;
      return {
        versions: ask('for-each-ref', '--format=%(refname:strip=2)', 'refs/tags').flatMap((tag) =>
          tag.startsWith(prefix) ? tag.slice(prefix.length) : [],
        ),
        isWhole: ask('rev-parse', '--is-shallow-repository')[0] !== 'true',
      };
    },
    isSymlink(file) {
      const folder = resolvePackable(tree, parentOf(fromRoot(tree, file)));
      const listing = 'kind' in folder && folder.kind === 'folder' ? tree.source.list(folder.path) : undefined;
      return listing?.get(path.posix.basename(file)) === 'symlink';
    },
    isExecutable(file) {
      const target = resolvePackable(tree, fromRoot(tree, file));
      return 'path' in target && tree.source.stat(target.path).executable;
    },
    readBytes,
    readText: (file) => readBytes(file)?.toString(),
    borrow(file, viewer, isHidden) {
      const [target, folder] = [resolvePackable(tree, fromRoot(tree, file)), fromRoot(tree, viewer)];
      // A stranger's skill must not show what the files around it hold.
      if ('problem' in target || target.kind !== 'file' || locked.has(folder)) return undefined;
      if (!isHidden && isKeptFrom(folder, target.path, pluginSources)) return undefined;
      const { size, executable } = tree.source.stat(target.path);
      return size <= DEFAULT_LIMITS.bytes ? { bytes: tree.source.read(target.path), executable } : undefined;
    },
    readConfigured(keys, file) {
      const refuse = (problem: string) => {
        const { file: configFile, line, column } = settings.configPlace(keys);
        const help = 'Name a file in the repository that git does not ignore, relative to the config.';
        return new UserError('invalid_config', `${configFile}:${line}:${column}: "${file}" ${problem}`, help);
      };
      const target = resolvePackable(tree, join(configFolder, file));
      if ('problem' in target) throw refuse(target.problem);
      if (target.kind !== 'file') throw refuse('is a folder');
      if (isPrivate(target.path, configFolder)) throw refuse('is in a hidden or excluded skill');
      if (tree.source.stat(target.path).size > DEFAULT_LIMITS.bytes) throw refuse('is over 10 MiB');
      return tree.source.read(target.path);
    },
  };
  return repository;
}

/** Finding nothing to check is a failure, not a pass. */
export function requireSkills({
  locations,
  plugins,
  marketplaces,
  skipped,
  tree,
  config,
  lockedSkills,
}: Repository): void {
  if (locations.length + plugins.length + marketplaces.length > 0) return;
  const [first] = skipped;
  let help = 'A skill is a folder with a SKILL.md. Start one with "skillquay new NAME".';
  if (first)
    help = `${first.path} was skipped: ${first.reason}. To include it, list it under "skills:" in skillquay.yml.`;
  if (config.skills || config.exclude)
    help = 'Check "skills:" and "exclude:" in the config. Their globs are relative to its folder.';
  const missing = lockedSkills().flatMap(({ entry, state }) => (state === 'missing' ? entry.name : []));
  if (missing.length > 0)
    help = `${LOCK_FILE} has ${listWords(missing)}. To restore what is missing, run "skillquay install".`;
  throw new UserError('no_skills', `Found no SKILL.md to check in ${path.join(tree.root, tree.folder)}`, help);
}

/** Where servers start, and where their record is kept. */
export function configFolderOf({ tree, configFolder }: Pick<Repository, 'tree' | 'configFolder'>): string {
  return path.join(tree.root, configFolder);
}
