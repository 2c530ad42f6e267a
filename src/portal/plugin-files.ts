import { sourceOf } from '../analysis/source.ts';
import { HIGHEST_LIMITS } from '../base/constants.ts';
import { README } from '../plugin/listing.ts';
import { parsePrompt } from '../plugin/prompt.ts';
import { listZip, unpackZip } from '../release/open-zip.ts';
import { fieldAt } from '../skill/document.ts';
import { fileOf, packagePath, pluginPath } from './addresses.ts';
import { changelogExcerpt } from './changelog.ts';
import { addressesOf, lineLinks, partsOf } from './cross-links.ts';
import { bodyOf } from './file-browser.ts';
import { openFilePages } from './file-pages.ts';
import { type Instructed, instructedBy, instructedBySkill, mergeInstructed } from './instructed.ts';
import { needsOf } from './plugin-needs.ts';
import { pluginRoutesOf } from './plugin-routes.ts';
import { promptsOf } from './prompts.ts';
import { cardOf } from './search-index.ts';
import type { Site } from './site.ts';
import type { Plugin } from './sources.ts';

/** A plugin's page, its package, and the pages of the files that belong to none of its skills. */
export async function openPluginFiles(site: Site, plugin: Plugin) {
  const { data, render } = site;
  const { entry, original, source } = plugin;
  const home = pluginPath(entry.name);
  const { folders, holderOf, isOwn } = partsOf(plugin);
  const archive = plugin.hasPackage ? await source.release.readAsset(original) : undefined;
  const members = archive ? (await listZip(archive, original.url)).filter(isOwn) : [];
  const contents = unpackZip(members, HIGHEST_LIMITS, original.url);
  const { browser, files } = openFilePages(site, plugin, home, contents);
  const pageOf = (file: string) => {
    const holder = holderOf(file);
    return holder
      ? addressesOf(data, holder.skill).pageOf(file.slice(holder.folder.length))
      : browser.addresses.pageOf(file);
  };
  const readmeFile = contents.find(({ path }) => README.test(path));
  const readmeSource = readmeFile && sourceOf(readmeFile);
  const readme = readmeSource && { text: bodyOf(readmeSource), path: readmeSource.path, page: home, topLevel: 3 };
  const changelog = changelogExcerpt(contents, home);
  const argumentsOf = (path: string) => {
    const file = contents.find((each) => each.path === path);
    const hint = file && fieldAt(parsePrompt(file.bytes), 'argument-hint');
    // YAML takes `[file]` for a list.
    return Array.isArray(hint?.value)
      ? `[${hint.value.filter((each) => typeof each === 'string').join(', ')}]`
      : hint?.typed;
  };
  const readInstructed = async () => {
    const loaded = [...promptsOf(entry), ...(entry.components ?? [])].map(({ path }) => path);
    const own = await instructedBy(contents, loaded);
    if (!archive) own.gaps.push({ text: 'Its own texts are not in this release', file: '' });
    const all = [own];
    for (const { folder, skill } of folders) {
      const { fetches, hosts, gaps } = await instructedBySkill(skill);
      const inside = (quotes: Instructed['hosts']) => quotes.map((quote) => ({ ...quote, file: folder + quote.file }));
      all.push({ fetches: inside(fetches), hosts: inside(hosts), gaps: inside(gaps) });
    }
    return mergeInstructed(all);
  };
  let reading: Promise<Instructed> | undefined;
  const instructed = () => {
    reading ??= readInstructed();
    return reading;
  };
  if (archive) files.set(packagePath(entry.url), () => archive);
  files.set(fileOf(home), async () =>
    render(home, {
      kind: 'plugin',
      plugin,
      lineLink: lineLinks(plugin, home, pageOf),
      cards: plugin.skills.map((skill) => cardOf(data, skill)),
      prompts: promptsOf(entry).map((prompt) =>
        prompt.kind === 'command' ? { ...prompt, hint: argumentsOf(prompt.path) } : prompt,
      ),
      readme: readme && (await browser.render(readme)),
      changelog: changelog && (await browser.render(changelog)),
      instructed: await instructed(),
      needs: needsOf(contents),
      files: archive ? browser.listed : entry.contents.filter(isOwn).map((file) => ({ ...file, page: undefined })),
      install: pluginRoutesOf(data, plugin),
    }),
  );
  return { files, renderAhead: () => Promise.all([browser.renderAhead(readme, changelog), instructed()]) };
}
