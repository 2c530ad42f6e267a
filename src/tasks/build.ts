import fs from 'node:fs';
import path from 'node:path';
import { DEFAULT_OUT } from '../base/constants.ts';
import { type Message, message, option } from '../base/errors.ts';
import type { OnProgress } from '../check/check-repository.ts';
import { replaceOut } from '../release/out-folder.ts';
import { packRepository } from '../release/pack-repository.ts';
import { releaseInFolder } from '../release/release-folder.ts';
import { stagedName, writeRelease } from '../release/write-release.ts';
import { openSkills, type RepositoryOptions } from '../repo/repository.ts';
import type { PortalContext } from '../schemas/portal-context.ts';
import type { Finding, Report } from '../schemas/report.ts';
import type { IndexEntry, SkillIndex } from '../schemas/skill-index.ts';
import { pathInRepository } from '../skill/skill.ts';

export interface BuildOptions extends RepositoryOptions {
  /** The folder to write, which is replaced whole. By default, skillquay-out in `dir`. */
  out?: string | undefined;
  /** Write the release only, and no portal. */
  noSite?: boolean | undefined;
  /** The address that the portal will have. */
  siteUrl?: string | undefined;
  /** Leave out the skills that have errors, and build the rest. */
  skipInvalid?: boolean | undefined;
}

export interface Built {
  index: SkillIndex;
  releaseDir: string;
  siteDir: string | undefined;
}

export interface BuildResult {
  report: Report;
  /** Undefined when errors stopped the build. Then nothing was written. */
  built?: Built;
  /** What the user should be told, a sentence or two each. */
  notes: Message[];
}

export async function build(
  options: BuildOptions,
  { context, onProgress }: { context?: PortalContext; onProgress?: OnProgress } = {},
): Promise<BuildResult> {
  const { dir = '.', out = path.join(dir, DEFAULT_OUT), siteUrl, skipInvalid } = options;
  const repository = await openSkills(options);
  let result: BuildResult | undefined;
  await replaceOut(out, [path.join(repository.tree.root, repository.tree.folder)], async (staging) => {
    const folder = path.join(staging, 'release');
    fs.mkdirSync(folder);
    const onPackage = (entry: IndexEntry, archive: Buffer) =>
      fs.writeFileSync(path.join(folder, stagedName(entry)), archive);
    const { report, published } = await packRepository(repository, { onProgress, onPackage });
    const marketplaces = repository.marketplaces.map((each) => pathInRepository(each, each.json.file.path));
    // Leaving skills out cannot fix an error of the repository itself. No release holds a marketplace.
    const canBeSkipped = ({ skillPath, plugin, rule, file }: Finding) =>
      skillPath || plugin || rule.startsWith('plugin/') || marketplaces.includes(file);
    if (report.findings.some((finding) => finding.severity === 'error' && !(skipInvalid && canBeSkipped(finding)))) {
      const orSkip = skipInvalid ? '' : message`, or leave those skills out with ${option('skip-invalid')}`;
      result = { report, notes: [message`Fix the errors${orSkip}.`] };
      return false;
    }

    const written = await writeRelease(repository, folder, { report, published });
    const notes: Message[] = written.notes;
    if (published.length === 0 && !written.index.plugins && !written.index.externalPlugins)
      notes.push('No skill is published: each one is hidden or has an error.');
    if (!options.noSite) {
      const { writePortal } = await import('../portal/write-portal.ts');
      notes.push(
        ...(await writePortal({
          sources: [{ folder, context, release: releaseInFolder(written.index, folder) }],
          out: path.join(staging, 'site'),
          siteUrl,
          onProgress,
        })),
      );
    }
    const siteDir = options.noSite ? undefined : path.join(out, 'site');
    result = { report, notes, built: { index: written.index, releaseDir: path.join(out, 'release'), siteDir } };
    return true;
  });
  return result as BuildResult;
}
