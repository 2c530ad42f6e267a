import { type AnalysisContext, analyse } from '../analysis/analysis.ts';
import { isContainedPath, SKILL_FILE } from '../base/constants.ts';
import { groupBy } from '../base/group.ts';
import { once } from '../base/once.ts';
import { baseName, isWithin, join, parentOf, relativeTo, upwardFrom } from '../base/paths.ts';
import { compareText } from '../base/text.ts';
import { declaredPaths, type Plugin, type PluginOutline } from '../plugin/plugin.ts';
import { COMPONENT_KINDS, VENDORS } from '../plugin/vendors.ts';
import type { Skill } from '../skill/skill.ts';
import { digestOfFiles } from '../skill/skill-file.ts';
import { type Location, skillFileIn } from './discover.ts';
import { holdsSkill, type PluginFinder } from './find-plugins.ts';
import { readNamedFiles } from './plugin-components.ts';
import type { Selection } from './selection.ts';
import { readSkillFiles } from './skill-files.ts';
import { OWN_FILES, type SkillLoader } from './skill-loader.ts';
import { resolvePackable } from './symlinks.ts';
import { fromRoot, type Tree } from './tree.ts';

/** A marketplace names other plugins, hidden ones among them. */
const MARKETPLACES: readonly unknown[] = Object.values(VENDORS).map(({ marketplace }) => marketplace);

export interface PluginSources {
  tree: Tree;
  finder: PluginFinder;
  selection: Selection;
  skills: SkillLoader;
  configPath: string | undefined;
  /** The skill that is checked for a folder: its own, or the one that it is a copy of. */
  locationOf(folder: string): Location | undefined;
  /** All skills and plugins below DIR, whether published or not. */
  found: Location[];
  plugins: PluginOutline[];
  /** The config's `package.include`. */
  included: readonly string[];
  loadPackaged(location: Location): Skill;
  /** Whether a skill comes from elsewhere, by the lock file. */
  isAdded(location: Location): boolean;
}

const skillsByPlugin = once(({ finder, found }: PluginSources) =>
  groupBy(
    found.flatMap(({ folder }) => finder.pluginsOf(folder).map((plugin) => ({ plugin, folder }))),
    ({ plugin }) => plugin,
  ),
);

/** Whether the config keeps a plugin private, or all of its skills. */
export function isPrivatePlugin(plugin: PluginOutline, sources: PluginSources) {
  const { selection, skills, locationOf } = sources;
  const own = skillsByPlugin(sources).get(plugin) ?? [];
  return (
    selection.excludesPlugin(plugin) ||
    selection.hidesPlugin(plugin, own.length > 0) ||
    (own.length > 0 && own.every(({ folder }) => !locationOf(folder) || skills.isPrivate(folder, '')))
  );
}

/** Remembered, since every plugin of a folder asks about all the others. */
const privateAmong = once((sources: PluginSources) =>
  once((plugins: PluginOutline[]) => plugins.filter((plugin) => isPrivatePlugin(plugin, sources))),
);
const privateAt = (folder: string, sources: PluginSources) => privateAmong(sources)(sources.finder.pluginsAt(folder));

/** Whether a path lies in a private plugin, not counting those that enclose `viewer`. */
export function isInPrivatePlugin(path: string, viewer: string, sources: PluginSources): boolean {
  return upwardFrom(parentOf(path))
    .filter((above) => !isWithin(viewer, above))
    .some((above) => privateAt(above, sources).length > 0);
}

/** Whether the config keeps a path from the skill or plugin in the folder `viewer`. */
export function isKeptFrom(viewer: string, path: string, sources: PluginSources): boolean {
  const { skills, selection } = sources;
  return skills.isPrivate(path, viewer) || selection.keepsOut(path, viewer) || isInPrivatePlugin(path, viewer, sources);
}

/** The components that private plugins in the same folder declare, and this one does not. */
function privateNeighbours(outline: PluginOutline, sources: PluginSources): string[] {
  const declaredBy = (plugin: PluginOutline) =>
    COMPONENT_KINDS.flatMap((kind) => (kind === 'skills' ? [] : declaredPaths(plugin, kind))).map(({ path }) => path);
  const own = declaredBy(outline);
  const folder = fromRoot(sources.tree, outline.path);
  if (sources.finder.pluginsAt(folder).length < 2) return [];
  return privateAt(folder, sources)
    .filter((other) => other.name !== outline.name)
    .flatMap(declaredBy)
    .filter((path) => !own.some((each) => isWithin(each, path)));
}

/** Reads a plugin's own files. Its skills are only noted: each is read, checked and packed by itself. */
export async function loadPlugin(
  outline: PluginOutline,
  sources: PluginSources,
  context: AnalysisContext,
): Promise<Plugin> {
  const { tree, selection, skills: loader, locationOf } = sources;
  const folder = fromRoot(tree, outline.path);
  const theirs = new Set(privateNeighbours(outline, sources));
  const read = (wanted?: readonly string[]) => readOwnFiles(outline, sources, wanted, theirs);
  const contents =
    outline.extent !== 'components'
      ? read()
      : await readNamedFiles(outline, sources, read, {
          part: (part, isFirst) =>
            analyse(
              { ...outline, ...part, ...(!isFirst && { manifests: [], entries: [] }), kind: 'plugin', hidden: false },
              context,
            ),
          // Only what is published may draw files in, and never a stranger's text.
          skill(path) {
            const location = locationOf(fromRoot(tree, path)) as Location;
            const skill = sources.loadPackaged(location);
            return skill.hidden || sources.isAdded(location)
              ? undefined
              : { digest: digestOfFiles(skill.files), analyse: () => analyse(skill, context) };
          },
        });
  if (outline.path !== '.' && outline.extent !== 'skill' && !isContainedPath(outline.path))
    contents.leftOut.push({
      path: '.',
      reason: 'unreadable',
      detail: 'is a folder that Windows reads as another path',
    });
  const hidden =
    selection.hidesPlugin(outline, contents.skills.length > 0) ||
    (outline.extent !== 'skill' && loader.isPrivate(folder, ''));
  return { ...outline, ...contents, kind: 'plugin', hidden };
}

/** `wanted` limits it to these files and folders of the plugin, and `theirs` stay out. */
export function readOwnFiles(
  outline: PluginOutline,
  sources: PluginSources,
  wanted: readonly string[] | undefined,
  theirs: ReadonlySet<string> = new Set(),
) {
  const { tree, finder, selection } = sources;
  const folder = fromRoot(tree, outline.path);
  const skills: Plugin['skills'] = [];
  const [named, onTheWay] = [new Set(wanted), new Set(wanted?.flatMap(upwardFrom))];
  const namesIn = groupBy([...onTheWay].filter(Boolean), parentOf);
  const only = (path: string) =>
    wanted && !upwardFrom(path).some((above) => named.has(above)) ? (namesIn.get(path) ?? []).map(baseName) : undefined;
  const isForeign = (realPath: string, path: string, isFolder: boolean) => {
    if (theirs.has(path)) return true;
    if (OWN_FILES.includes(baseName(realPath)) || realPath === sources.configPath) return true;
    if (isFolder && (baseName(realPath) === '.git' || tree.isIgnored(realPath, true))) return true;
    const skillFolder = isFolder ? skillShownAt(tree, realPath) : undefined;
    if (skillFolder !== undefined) {
      // A copy is hidden or not by its own place.
      const location = sources.locationOf(skillFolder);
      const isChecked = location && (location.folder === realPath || !selection.isHidden(realPath, undefined));
      if (holdsSkill(outline, path))
        skills.push({ folder: path, skillPath: isChecked ? relativeTo(tree.folder, location.folder) : undefined });
      return true;
    }
    if (outline.extent === 'skill') return false;
    const isOtherPlugin = isFolder && finder.pluginsAt(realPath).length > 0;
    return (
      isOtherPlugin || /^skill\.md$/i.test(path) || MARKETPLACES.includes(path) || selection.keepsOut(realPath, folder)
    );
  };
  const isPrivate = (path: string) => isKeptFrom(folder, path, sources);
  const contents = readSkillFiles(tree, { folder, fileName: SKILL_FILE }, { isForeign, isPrivate, only });
  return { ...contents, skills: skills.sort((a, b) => compareText(a.folder, b.folder)) };
}

/** The folder of the skill that a client finds here. A SKILL.md that is a link mirrors the one that it leads to. */
function skillShownAt(tree: Tree, folder: string): string | undefined {
  const listing = tree.source.list(folder);
  if (listing.get(SKILL_FILE) !== 'symlink') return skillFileIn(listing) && folder;
  const target = resolvePackable(tree, join(folder, SKILL_FILE));
  return 'path' in target && baseName(target.path) === SKILL_FILE ? parentOf(target.path) : undefined;
}
