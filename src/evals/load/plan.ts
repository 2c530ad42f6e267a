// Which marketplaces a client adds for the test, and what it installs from each.

import { groupBy } from '../../base/group.ts';
import { textAt, topOf } from '../../plugin/json-file.ts';
import { ANTHROPIC_MARKETPLACES, isAnthropic } from '../../plugin/names.ts';
import {
  declaredPaths,
  dependenciesOf,
  type Marketplace,
  type MarketplaceEntry,
  type PluginOutline,
} from '../../plugin/plugin.ts';
import { metBy } from '../../plugin/ranges.ts';
import { manifestFor, marketplaceReaders } from '../../plugin/readers.ts';
import { VENDORS, type Vendor } from '../../plugin/vendors.ts';
import type { Repository } from '../../repo/repository.ts';
import { isRecord } from '../../skill/frontmatter.ts';

/** A plugin, or an entry that wraps one skill or leads nowhere. */
export interface Subject {
  name: string;
  plugin: PluginOutline | undefined;
  folder: string | undefined;
  /** The marketplace is the client's own. */
  isListed: boolean;
}

export interface Plan {
  /** From the folder that is checked. */
  folder: string;
  /** Files that stand in for those of the repository. */
  replaced?: Record<string, string | null>;
  file: string;
  name: string;
  subjects: Subject[];
}

const TEST_NAME = 'skillquay-test';

/** Whether Claude Code would fetch something for it. */
function needsNetwork(plugin: PluginOutline, { entries, json }: Marketplace): boolean {
  const allowed = [json.value.allowCrossMarketplaceDependenciesOn ?? []].flat();
  const isRemote = dependenciesOf(plugin).some(
    ({ name, marketplace }) =>
      allowed.includes(marketplace ?? '') || entries.some((entry) => entry.name === name && !entry.source),
  );
  return isRemote || declaredPaths(plugin, 'mcpServers').some(({ written }) => written.includes('://'));
}

const isElsewhere = ({ source, value }: MarketplaceEntry) =>
  !source && (isRecord(value.source) || String(JSON.stringify(value.source)).includes(':'));

export function plansFor(
  { marketplaces, plugins, taggedVersions }: Repository,
  vendor: Vendor,
  skip: (name: string, reason: string) => void,
): Plan[] {
  const pluginOf = new Map(plugins.flatMap((plugin) => plugin.entries.map((entry) => [entry, plugin] as const)));
  const read = marketplaces.filter((each) => marketplaceReaders(each, marketplaces).includes(vendor));
  const plans = read.map((marketplace): Plan => {
    const { path, json, entries } = marketplace;
    const ownName = textAt(topOf(json), 'name') ?? '';
    // Claude Code takes such a name only from Anthropic's own repositories, and the test's commit is in none.
    const isRenamed = vendor === 'claude' && isAnthropic(json.value.owner) && ANTHROPIC_MARKETPLACES.includes(ownName);
    // The commit that the clients get has no tags.
    const needsTag = (plugin: PluginOutline) =>
      dependenciesOf(plugin).some(({ name, range }) => {
        const other = entries.find((entry) => entry.name === name);
        const version = other && pluginOf.get(other)?.version;
        const met = range && version && metBy(range, version, () => taggedVersions(name));
        return met === 'tag' || met === 'unknown';
      });
    const subjects = entries.flatMap((entry) => {
      const [name, plugin] = [entry.name ?? '', pluginOf.get(entry)];
      if (isElsewhere(entry)) skip(name, 'entries from other repositories need the network');
      else if (plugin && vendor === 'claude' && needsNetwork(plugin, marketplace))
        skip(name, 'Claude Code would fetch what it depends on');
      else if (plugin && vendor === 'claude' && needsTag(plugin))
        skip(name, 'it depends on an older version of a plugin, which only a tag can have');
      else if (plugin && isRenamed && dependenciesOf(plugin).some((each) => each.marketplace === ownName))
        skip(name, 'it depends on its marketplace by a name that is reserved');
      else return { name, plugin, folder: entry.folder, isListed: marketplace.vendor === vendor };
      return [];
    });
    // A file that cannot be read has no entries, and still has to be added.
    if (entries.length === 0 && !Array.isArray(json.value.plugins))
      subjects.push({
        name: json.file.path,
        plugin: undefined,
        folder: undefined,
        isListed: marketplace.vendor === vendor,
      });
    const file = json.file.path;
    if (!isRenamed) return { folder: path, file, name: ownName, subjects };
    skip(`the name ${ownName}`, `it is reserved for Anthropic's repositories, so Claude Code was given ${TEST_NAME}`);
    const replaced = { [file]: JSON.stringify({ ...json.value, name: TEST_NAME }) };
    return { folder: path, replaced, file, name: TEST_NAME, subjects };
  });

  const unlisted = plugins.flatMap((plugin): Subject | [] => {
    if (plugin.entries.some(({ json }) => read.some((each) => each.json === json))) return [];
    const name = textAt(manifestFor(plugin, vendor), 'name') ?? plugin.name;
    if (plugin.manifests.length > 0) return { name, plugin, folder: plugin.path, isListed: false };
    skip(plugin.name, `it has no manifest, and is in no marketplace that ${VENDORS[vendor].title} reads`);
    return [];
  });
  // One odd name could cost the others their marketplace.
  const isPlain = ({ name }: Subject, at: number) =>
    /^[a-z\d-]{1,64}$/.test(name) && unlisted.findIndex((other) => other.name === name) === at;
  const plain = new Set(unlisted.filter(isPlain));
  const made = [...groupBy(unlisted, (subject) => plain.has(subject) || subject).values()].map((subjects): Plan => {
    const [name, file] = [TEST_NAME, VENDORS.claude.marketplace];
    const entries = subjects.map((each) => ({
      name: each.name,
      source: each.folder === '.' ? './' : `./${each.folder}`,
      description: each.name,
    }));
    const others = Object.values(VENDORS).flatMap(({ marketplace }) => (marketplace ? [[marketplace, null]] : []));
    const text = JSON.stringify({ name, owner: { name }, plugins: entries });
    return { folder: '.', replaced: { ...Object.fromEntries(others), [file]: text }, file, name, subjects };
  });
  return [...plans, ...made];
}
