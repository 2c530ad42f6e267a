import { posix } from 'node:path';
import { systemCode } from '../base/errors.ts';
import { groupBy } from '../base/group.ts';
import { oncePerText } from '../base/once.ts';
import { baseName, isWithin, join, parentOf, relativeTo, upwardFrom } from '../base/paths.ts';
import { slugOf, withoutAccents } from '../base/slug.ts';
import { childOf, type JsonFile, MAX_JSON_BYTES, parseJsonFile, textAt, topOf } from '../plugin/json-file.ts';
import {
  type DeclaredPath,
  declaredPaths,
  type Manifest,
  type Marketplace,
  type MarketplaceEntry,
  type PluginOutline,
  readMarketplace,
} from '../plugin/plugin.ts';
import { COMPONENT_KINDS, DEFAULT_PATHS, MANIFEST_FILES, VENDOR_IDS, VENDORS } from '../plugin/vendors.ts';
import { SkillFile } from '../skill/skill-file.ts';
import { skillFileIn } from './discover.ts';
import { resolvePackable } from './symlinks.ts';
import { fromRoot, type Tree } from './tree.ts';

/** Folders that say where skills are kept, and nothing about them. */
const CONTAINERS = new Set(['skills', 'plugins', 'src', 'packages', 'agent-skills']);

const ADDS_ACTIONS = ['hooks', 'mcpServers', 'lspServers', 'commands', 'monitors', 'experimental', 'settings'];

/** Answers for any folder, given from the root. Each manifest and marketplace is read once, when first needed. */
export interface PluginFinder {
  marketplacesAt(folder: string): Marketplace[];
  /** The entries that lead to this folder, whether it is a plugin or a single skill. */
  entriesAt(folder: string): MarketplaceEntry[];
  pluginsAt(folder: string): PluginOutline[];
  /** The plugins that a skill's folder belongs to, the nearest first. */
  pluginsOf(folder: string): PluginOutline[];
  /** The enclosing plugin or group folder, which stands in for a category. */
  groupOf(folder: string): string | undefined;
}

export function pluginFinder(tree: Tree): PluginFinder {
  const shown = (folder: string) => relativeTo(tree.folder, folder);
  const marketplacesAt = oncePerText((folder) =>
    VENDOR_IDS.flatMap((vendor) => {
      const json = readJson(tree, folder, VENDORS[vendor].marketplace);
      const findFolder = (source: string) => {
        const target = source.startsWith('..') ? undefined : resolvePackable(tree, posix.join(folder, source));
        return target && 'kind' in target && target.kind === 'folder' ? shown(target.path) : undefined;
      };
      return json ? readMarketplace(json, { vendor, path: shown(folder) }, findFolder) : [];
    }),
  );
  const entriesBelow = oncePerText((root) =>
    groupBy(
      marketplacesAt(root).flatMap(({ entries }) => entries),
      ({ folder }) => folder,
    ),
  );
  const entriesAt = (folder: string) =>
    upwardFrom(folder).flatMap((root) => entriesBelow(root).get(shown(folder)) ?? []);
  const pluginsAt = oncePerText((folder) => {
    const isRoot = folder === '' || marketplacesAt(folder).length > 0;
    return outlinesAt(tree, folder, entriesAt(folder), isRoot);
  });
  const holdersAt = oncePerText((folder) => holdersAmong(pluginsAt(folder)));
  return {
    marketplacesAt,
    entriesAt,
    pluginsAt,
    pluginsOf: (folder) =>
      upwardFrom(folder).flatMap((above) =>
        pluginsAt(above).length > 0 ? holdersAt(above)(relativeTo(above, folder)) : [],
      ),
    groupOf(folder) {
      const plugin = upwardFrom(folder).find((above) => pluginsAt(above).some(({ manifests }) => manifests.length > 0));
      const isGroup = plugin !== undefined && plugin !== folder && !isWithin(tree.folder, plugin);
      return isGroup ? baseName(plugin) : groupFolder(tree, folder);
    },
  };
}

const topOfPath = oncePerText((path) => path.split('/')[0] ?? '');

function readJson(tree: Tree, folder: string, name: string | undefined): JsonFile | undefined {
  try {
    if (!name || !tree.source.list(folder).has(topOfPath(name))) return undefined;
    const target = resolvePackable(tree, join(folder, name));
    if ('problem' in target || target.kind !== 'file') return undefined;
    const isTooLarge = tree.source.stat(target.path).size > MAX_JSON_BYTES;
    return parseJsonFile(
      new SkillFile(name, isTooLarge ? Buffer.alloc(MAX_JSON_BYTES + 1) : tree.source.read(target.path)),
    );
  } catch (error) {
    if (!systemCode(error)) throw error;
    const fault = {
      offset: undefined,
      message: `cannot be read (${systemCode(error)})`,
      help: 'Check its permissions.',
    };
    return name ? { ...parseJsonFile(new SkillFile(name, Buffer.from('{}'))), fault } : undefined;
  }
}

/** A folder like .claude-plugin, whose plugin.json describes the folder above. */
const isVendorFolder = (folder: string) => /(^|\/)(\.(\w+-)?plugin|\.github\/plugin)$/.test(folder);

/** Many tools keep a plugin.json. One at the top of a folder is ours only with a sign of it. */
function isAgentPlugin(json: JsonFile, listing: ReadonlyMap<string, unknown>, hasSkillFile: boolean): boolean {
  if (/agent-plugins/.test(String(json.value.$schema))) return true;
  const hasComponent = hasSkillFile || ['skills', 'agents'].some((kind) => listing.has(kind) || kind in json.value);
  return hasComponent && (json.fault !== undefined || typeof json.value.name === 'string');
}

function outlinesAt(tree: Tree, folder: string, entries: MarketplaceEntry[], isRoot: boolean): PluginOutline[] {
  if (isVendorFolder(folder)) return [];
  const listing = tree.source.list(folder);
  const hasSkillFile = skillFileIn(listing) !== undefined;
  const manifests = MANIFEST_FILES.flatMap(({ vendor, path }): Manifest | [] => {
    const json = readJson(tree, folder, path);
    const isOurs =
      json && (vendor !== 'agent-plugins' || entries.length > 0 || isAgentPlugin(json, listing, hasSkillFile));
    return isOurs ? { ...topOf(json), vendor } : [];
  });
  if (manifests.length + entries.length === 0) return [];
  const outline = (own: Manifest[], named: MarketplaceEntry[], extent: PluginOutline['extent']): PluginOutline => {
    const first = (key: string) =>
      [...own, ...named].map((by) => textAt(by, key) ?? textAt(childOf(by, key), 'name')).find(Boolean);
    return {
      name:
        [first('name'), baseName(folder)].map((text = '') => slugOf(withoutAccents(text))).find(Boolean) ?? 'plugin',
      path: relativeTo(tree.folder, folder),
      version: first('version'),
      description: first('description'),
      author: first('author'),
      license: first('license'),
      manifests: own,
      entries: named,
      extent,
    };
  };

  // An entry that lists some of a shared folder's skills is a plugin of those skills.
  const hasSeveral = new Set(entries.map(({ name }) => name)).size > 1;
  const isShared = isRoot || hasSeveral;
  const listsSkills = (entry: MarketplaceEntry) =>
    declaredPaths({ manifests: [], entries: [entry] }, 'skills').some(({ path }) => path !== '.' || !hasSkillFile);
  // So is one of several that lists other components, or the config could not hide it alone.
  const listsOthers = (entry: MarketplaceEntry) =>
    hasSeveral && !hasSkillFile && COMPONENT_KINDS.some((kind) => kind in entry.value);
  const isApart = (entry: MarketplaceEntry) =>
    isShared &&
    (listsSkills(entry) || listsOthers(entry)) &&
    !manifests.some((manifest) => textAt(manifest, 'name') === entry.name);
  const apartNames = new Set(entries.filter(isApart).map(({ name }) => name));
  const apart = groupBy(
    entries.filter(({ name }) => apartNames.has(name)),
    ({ name }) => name,
  );
  const rest = entries.filter(({ name }) => !apartNames.has(name));
  const outlines = [...apart.values()].map((named) => outline([], named, 'components'));

  const isOneSkill = hasSkillFile && !(isRoot && listing.has('skills'));
  // An entry that only wraps a skill is that skill.
  const addsActions = rest.some(({ value }) => ADDS_ACTIONS.some((key) => key in value));
  if (manifests.length > 0 || addsActions || (rest.length > 0 && !isOneSkill)) {
    outlines.unshift(outline(manifests, rest, isOneSkill ? 'skill' : isRoot ? 'components' : 'folder'));
  }
  return outlines;
}

/** The files and folders that hold the plugin's components, from the plugin. */
export function componentPaths(
  plugin: PluginOutline,
  kinds = COMPONENT_KINDS,
  expand = ({ path }: DeclaredPath) => [path],
): string[] {
  return kinds.flatMap((kind) => {
    const declared = declaredPaths(plugin, kind);
    // Without a manifest, the entry's list is all the skills that the plugin has.
    const isWholeList = kind === 'skills' && declared.length > 0 && plugin.manifests.length === 0;
    return [...(isWholeList ? [] : DEFAULT_PATHS[kind]), ...declared.flatMap(expand)];
  });
}

/** Finds the plugins of one folder that hold a skill, without asking each: a marketplace may have thousands there. */
function holdersAmong(plugins: PluginOutline[]): (inner: string) => PluginOutline[] {
  const byPath = groupBy(
    plugins.flatMap((plugin, at) =>
      (plugin.extent === 'components' ? componentPaths(plugin, ['skills']) : ['']).map((path) => ({ path, at })),
    ),
    ({ path }) => path,
  );
  return (inner) => {
    const near = new Set([...upwardFrom(inner), '.'].flatMap((path) => byPath.get(path) ?? []).map(({ at }) => at));
    return [...near]
      .sort((a, b) => a - b)
      .flatMap((at) => plugins[at] ?? [])
      .filter((plugin) => holdsSkill(plugin, inner));
  };
}

/** `inner` is a skill's folder, from the plugin. */
export function holdsSkill(plugin: PluginOutline, inner: string): boolean {
  if (plugin.extent !== 'components') return plugin.extent === 'folder' || inner === '.';
  return componentPaths(plugin, ['skills']).some(
    (path) => isWithin(inner, path) || (path === '.' && !inner.includes('/')),
  );
}

/** The marketplaces in these folders, and the plugins in them or named by those marketplaces, below DIR. */
export function listPlugins(
  tree: Tree,
  finder: PluginFinder,
  candidates: readonly string[],
  only: readonly string[] = [tree.folder],
) {
  const marketplaces = candidates.flatMap(finder.marketplacesAt);
  const named = [...marketplaces, ...upwardFrom(tree.folder).slice(1).flatMap(finder.marketplacesAt)]
    .flatMap(({ entries }) => entries)
    .flatMap(({ folder }) => (folder === undefined ? [] : fromRoot(tree, folder)));
  const folders = [...new Set([...candidates, ...named])]
    .filter((folder) => only.some((each) => isWithin(folder, each)))
    .sort();
  return { marketplaces, plugins: folders.flatMap(finder.pluginsAt) };
}

/** A dot-folder names a client (.claude/skills), unless it stands inside `skills` (skills/.curated). */
function groupFolder(tree: Tree, folder: string): string | undefined {
  const group = upwardFrom(folder)
    .slice(1)
    .filter((above) => above !== tree.folder && isWithin(above, tree.folder) && !CONTAINERS.has(baseName(above)))
    .find((above) => !baseName(above).startsWith('.') || baseName(parentOf(above)) === 'skills');
  return group && baseName(group).replace(/^\./, '');
}
