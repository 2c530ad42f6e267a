import fs from 'node:fs';
import path from 'node:path';
import { INDEX_FILE, SUMS_FILE } from '../base/constants.ts';
import { digestOf, digestOfStream, hexOf } from '../base/digest.ts';
import { type Message, message, option } from '../base/errors.ts';
import { overlap } from '../base/overlap.ts';
import { compareText, formatBytes } from '../base/text.ts';
import type { OnProgress } from '../check/check-repository.ts';
import { withThreadFor } from '../check/map-skills.ts';
import type { Release } from '../release/release.ts';
import { UNATTACHED_FOLDER } from '../release/write-release.ts';
import type { PortalContext } from '../schemas/portal-context.ts';
import type { Asset } from '../schemas/skill-index.ts';
import { tellingWords } from '../search/telling-words.ts';
import { packagePath, skillPath } from './addresses.ts';
import { loadMarkdown } from './file-browser.ts';
import type { SiteFiles } from './page.ts';
import { openPluginFiles } from './plugin-files.ts';
import { sharedFiles } from './shared-files.ts';
import type { SiteData } from './site-data.ts';
import { openSkillFiles } from './skill-files.ts';
import type { Plugin, PortalSource, Skill } from './sources.ts';

export interface ReleaseFolder {
  folder: string;
  context?: PortalContext | undefined;
}

export interface PortalJob<Source = ReleaseFolder> {
  /** The first gives the title and the look. */
  sources: Source[];
  /** The folder to fill. */
  out: string;
  siteUrl?: string | undefined;
  onProgress?: OnProgress | undefined;
}

type OpenedFolder = ReleaseFolder & { release: Release };

const MOST_WAITING = { items: 32, bytes: 4 * 1024 * 1024 };

/** Writes the whole site, with only a few skills in memory at a time. Gives what its owner should be told. */
export async function writePortal(job: PortalJob<OpenedFolder>): Promise<Message[]> {
  const { sources, out } = job;
  let bytes = 0;
  const made = new Set<string>();
  const write = async (files: SiteFiles) => {
    for (const [name, make] of files) {
      const [file, content] = [path.join(out, name), await make()];
      const folder = path.dirname(file);
      if (!made.has(folder)) fs.mkdirSync(folder, { recursive: true });
      made.add(folder);
      fs.writeFileSync(file, content);
      bytes += Buffer.byteLength(content);
    }
  };
  const owners = sources.flatMap(({ release: { index } }) => [...index.skills, ...(index.plugins ?? [])]);
  // The second thread ends before the shared files, which take the most memory.
  const { site, searchWords } = await withThreadFor(owners.length, () => writeOwners(job, write));
  const shared = sharedFiles(site, searchWords);
  const folders = sources.map(({ folder }) => folder);
  for (const [name, size] of await copyReleaseFiles(site.data, folders, out)) {
    shared.delete(name);
    bytes += size;
  }
  await write(shared);
  return notesOn(site.data, bytes);
}

/** Opens the site, and writes the files of each skill and plugin. */
async function writeOwners(
  { sources, siteUrl, onProgress }: PortalJob<OpenedFolder>,
  write: (files: SiteFiles) => Promise<void>,
) {
  // Each thread loads its renderer at the same time.
  const [, { openSite }] = await Promise.all([loadMarkdown(), import('./site.ts')]);
  const site = openSite(sources.map(portalSource), siteUrl);
  const { skills, plugins } = site.data;
  const searchWords = new Map<string, string>();
  let done = 0;
  const writeSkill = async (skill: Skill) => {
    const { files, body, renderAhead } = await openSkillFiles(site, skill);
    await renderAhead();
    await write(files);
    if (skill.entry.searchWords === undefined) searchWords.set(skillPath(skill.entry.id), tellingWords(body()));
    onProgress?.('Rendering', ++done, skills.length);
  };
  const writePlugin = async (plugin: Plugin) => {
    const { files, renderAhead } = await openPluginFiles(site, plugin);
    await renderAhead();
    await write(files);
  };
  await overlap([...skills, ...plugins.values()], MOST_WAITING, (owner) => ({
    bytes: owner.entry.contents.reduce((sum, { size }) => sum + size, 0),
    work: 'skills' in owner ? writePlugin(owner) : writeSkill(owner),
  }));
  return { site, searchWords };
}

/** With `release.plugins: false`, the plugins' packages lie beside the release folder, or did not come along at all. */
function portalSource({ folder, release, context }: OpenedFolder): PortalSource {
  const beside = (url: string) => path.join(folder, '..', UNATTACHED_FOLDER, url);
  const unattached = new Set<string>();
  const absent = new Set<string>();
  for (const { url, size, digest } of release.index.plugins ?? []) {
    if (fs.existsSync(path.join(folder, url))) continue;
    const isBeside =
      fs.statSync(beside(url), { throwIfNoEntry: false })?.size === size &&
      digestOf(fs.readFileSync(beside(url))) === digest;
    (isBeside ? unattached : absent).add(url);
  }
  const readAsset = (asset: Asset) =>
    unattached.has(asset.url) ? fs.promises.readFile(beside(asset.url)) : release.readAsset(asset);
  return { release: { ...release, readAsset }, context, absent, label: path.resolve(folder) };
}

/** A release's own sums, with exactly the plugins that the portal has. */
function sumsWithPlugins(sums: string, plugins: Asset[]): string {
  const nameOf = (line: string) => line.slice(line.indexOf(' ') + 2);
  return [
    ...sums.split(/\r?\n/).filter((line) => line && !line.endsWith('.plugin.zip')),
    ...plugins.map(({ url, digest }) => `${hexOf(digest)}  ${url}`),
  ]
    .sort((a, b) => compareText(nameOf(a), nameOf(b)))
    .map((line) => `${line}\n`)
    .join('');
}

/**
 * Copies the files of packages/ that grow with the number of skills, so that none is held in memory. The index and the
 * sums of a single release thereby keep any fields that we do not know. Gives the size of each file, by its path in
 * the site. A bundle that is missing or wrong is left for its release to explain.
 */
async function copyReleaseFiles(
  { sources, bundles, pluginPackages }: SiteData,
  folders: string[],
  out: string,
): Promise<Map<string, number>> {
  const copied = new Map<string, number>();
  const read = (file: string) => fs.createReadStream(file, { highWaterMark: 1024 * 1024 });
  const copy = async (from: string, name: string, digest?: string) => {
    const stats = fs.lstatSync(from, { throwIfNoEntry: false });
    if (!stats?.isFile() || (digest && (await digestOfStream(read(from))) !== digest)) return;
    fs.copyFileSync(from, path.join(out, packagePath(name)), fs.constants.COPYFILE_FICLONE);
    copied.set(packagePath(name), stats.size);
  };
  fs.mkdirSync(path.join(out, packagePath('')), { recursive: true });
  for (const [at, folder] of folders.entries()) {
    for (const { url, original } of bundles.filter(({ source }) => source === sources[at])) {
      await copy(path.join(folder, original.url), url, original.digest);
    }
    if (folders.length === 1) for (const name of [INDEX_FILE, SUMS_FILE]) await copy(path.join(folder, name), name);
  }
  const sums = path.join(out, packagePath(SUMS_FILE));
  if (copied.has(packagePath(SUMS_FILE)))
    fs.writeFileSync(sums, sumsWithPlugins(fs.readFileSync(sums, 'utf8'), pluginPackages));
  return copied;
}

const PAGES_LIMIT = 1e9;

/** What the owner should know about a site of this size. */
export function notesOn({ siteUrl, settings }: Pick<SiteData, 'siteUrl' | 'settings'>, bytes: number): Message[] {
  const notes: Message[] = [];
  if (bytes > PAGES_LIMIT) {
    const remedy =
      settings.filePages === false
        ? 'Split the skills between repositories, or use another host.'
        : 'Set `portal.filePages: false` in skillquay.yml to leave out the pages of single files.';
    notes.push(`The portal takes ${formatBytes(bytes)}, and GitHub Pages allows 1 GB. ${remedy}`);
  }
  if (!siteUrl) {
    notes.push(
      message`With no site URL, the portal has no marketplace.json, feed.xml or sitemap.xml. Give one with ${option('site-url')}.`,
    );
  }
  return notes;
}
