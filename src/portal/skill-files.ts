import { sourceOf } from '../analysis/source.ts';
import { SKILL_FILE } from '../base/constants.ts';
import { digestOf } from '../base/digest.ts';
import { claudeZip } from '../release/claude-zip.ts';
import type { SkillFile } from '../skill/skill-file.ts';
import { DISCOVERY_FOLDER, fileOf, packagePath, skillPath } from './addresses.ts';
import { changelogExcerpt } from './changelog.ts';
import { lineLinks } from './cross-links.ts';
import { bodyOf } from './file-browser.ts';
import { openFilePages } from './file-pages.ts';
import { installRoutesOf } from './install-routes.ts';
import { instructedBySkill, unrenderedIn } from './instructed.ts';
import { artifactOf, discoveryIndex } from './machine-files.ts';
import { accepts, cardOf, downloadsOf } from './search-index.ts';
import type { Site } from './site.ts';
import type { Skill } from './sources.ts';

/** Every file of the site that needs this skill's package. */
export async function openSkillFiles(site: Site, skill: Skill) {
  const { data, render } = site;
  const { entry, original, source } = skill;
  const { archive, files: contents } = await source.release.openSkill(original);
  const document = contents.find(({ path }) => path === SKILL_FILE) as SkillFile;
  const home = skillPath(entry.id);
  const { browser, files } = openFilePages(site, skill, home, contents);
  const body = () => bodyOf(sourceOf(document));
  let zipBytes: Buffer | undefined;
  const zip = () => {
    zipBytes ??= claudeZip(entry.name, contents);
    return zipBytes;
  };
  const hasZip = accepts(entry, 'claude-ai');

  const instructionsOn = (page: string) => ({ text: body(), path: SKILL_FILE, page, topLevel: 3 });
  const skillPage = async (path: string) => {
    const instructions = await browser.render(instructionsOn(path));
    const changelog = changelogExcerpt(contents, path);
    return render(path, {
      kind: 'skill',
      skill,
      instructions,
      instructed: await instructedBySkill(skill, contents),
      unrendered: unrenderedIn(document, instructions.html),
      changelog: changelog && (await browser.render(changelog)),
      lineLink: lineLinks(skill, path, (file) => browser.addresses.pageOf(file)),
      files: browser.listed,
      install: installRoutesOf(data, skill, hasZip ? { size: zip().length, digest: digestOf(zip()) } : undefined),
      related: data.relatedTo(skill).map((other) => cardOf(data, other)),
      downloads: downloadsOf(skill),
    });
  };

  const artifact = artifactOf(entry);
  const ownIndex = `${home}${DISCOVERY_FOLDER}index.json`;
  files.set(fileOf(home), () => skillPage(home));
  files.set(packagePath(entry.url), () => archive);
  files.set(artifact.path, () => (artifact.type === 'archive' ? archive : document.bytes));
  files.set(ownIndex, () => discoveryIndex(ownIndex, [entry]));
  files.set(`${home}badge.svg`, () => badgeOf(entry.name, data.accent.light));
  if (hasZip) files.set(packagePath(`${entry.id}.zip`), zip);
  if (data.onlySkill) files.set(fileOf(''), () => skillPage(''));
  return {
    files,
    body,
    renderAhead: () =>
      Promise.all([
        browser.renderAhead(instructionsOn(home), changelogExcerpt(contents, home)),
        instructedBySkill(skill, contents),
      ]),
  };
}

const LABEL_WIDTH = 72;
const LETTER_WIDTH = 6.6;

/** For a README. `textLength` makes any font fit, and the grammar of names leaves nothing to escape. */
function badgeOf(name: string, colour: string): string {
  const textWidth = Math.round(name.length * LETTER_WIDTH);
  const width = LABEL_WIDTH + textWidth + 14;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="20" role="img" aria-label="agent skill: ${name}"><rect width="${width}" height="20" rx="3" fill="${colour}"/><path d="M3 0h${LABEL_WIDTH - 3}v20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3" fill="#3a3f46"/><g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11"><text x="7" y="14" textLength="58">agent skill</text><text x="${LABEL_WIDTH + 7}" y="14" textLength="${textWidth}">${name}</text></g></svg>\n`;
}
