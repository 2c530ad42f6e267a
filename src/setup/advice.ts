import { formatCount, listWords, plural } from '../base/text.ts';
import { VERSION } from '../base/version.ts';
import type { Report } from '../schemas/report.ts';
import type { Skill } from '../skill/skill.ts';
import type { Survey } from './survey.ts';
import { actionStep, indented, scalar, type WorkflowPlan } from './workflow.ts';

const MOST_NAMED = 30;

/** A paragraph, and lines to paste. */
export interface Advice {
  text: string;
  lines?: string[];
}

/** Why the workflow is as it is. */
export function remarksOn({ skills, plugins, marketplaces, findings }: Report, plan: WorkflowPlan): Advice[] {
  const invalid = skills.filter(({ valid }) => !valid).map(({ name }) => name);
  const remarks = [
    skills.length + plugins.length + marketplaces === 0 &&
      'There is no skill yet, and the workflow fails until there is one. Start with "skillquay new NAME".',
    invalid.length > 0 &&
      `${plural(invalid.length, 'skill has', 'skills have')} errors, so only-new ${plan.onlyCheck ? 'is' : 'and skip-invalid are'} on: a pull request ` +
        `fails only for errors that it adds. ${plan.onlyCheck ? 'To fix' : 'Left out of releases and the portal until fixed'}: ` +
        `${listWords(invalid, MOST_NAMED)}. "skillquay check" shows why.`,
    findings.some(({ severity, skillPath }) => severity === 'error' && skillPath === undefined) &&
      'An error belongs to the repository and to no skill, so builds fail until it is fixed. "skillquay check" shows it.',
    plan.pages &&
      'If this repository is private, no portal is built: the Pages site of a private repository is public, except with ' +
        'Enterprise Cloud access control. To publish it all the same, set "site: true" in the workflow.',
    plan.pages &&
      'A daily run refreshes the portal. After 60 days without activity in a public repository, GitHub turns that one ' +
        'workflow off. Checks and releases go on.',
  ];
  return remarks.flatMap((text) => (text ? { text } : []));
}

/** What is left to do by hand, in order. */
export function stepsAfter({ pages, releaser, hasTags, enterpriseServer }: Survey, plan: WorkflowPlan): Advice[] {
  const commit = { text: 'Commit the new files, and open a pull request.' };
  if (plan.onlyCheck) return [commit, ...(enterpriseServer ? [{ text: enterpriseServerSteps(enterpriseServer) }] : [])];
  const pinning =
    hasTags || enterpriseServer
      ? ''
      : ' There is no tag yet. The first release pins what "gh skill install" gives: from then on it takes the latest ' +
        `release, and no longer ${plan.branch}.`;
  return [
    commit,
    enterpriseServer
      ? { text: enterpriseServerSteps(enterpriseServer) }
      : pages
        ? subPathRecipe(pages, plan)
        : {
            text:
              'Before you merge, switch Pages on: in Settings, under Pages, set Source to "GitHub Actions". If a site ' +
              'is there already, the portal would replace it: leave Source as it is, and no portal is deployed.',
          },
    releaser
      ? releaserRecipe(releaser, plan, pinning)
      : plan.bump
        ? { text: BUMP_STEP + pinning }
        : {
            text: `To release, merge, then push a tag that starts with v.${pinning}`,
            lines: hasTags ? [] : ['git tag v1.0.0 && git push origin v1.0.0'],
          },
    { text: 'To list the skills in the README and in a Claude Code marketplace, run "skillquay sync".' },
  ];
}

/** For the entries of a marketplace that point to other repositories, and have no record. */
export const pinStep = (count: number): Advice => ({
  text:
    `Your marketplace lists ${plural(count, 'unchecked plugin')} from other repositories. To fetch and check each ` +
    'one, run "skillquay pin". "skillquay update" then moves them to newer commits.',
});

const BUMP_STEP =
  'In Settings, under Actions and General, turn on "Allow GitHub Actions to create and approve pull requests". After a ' +
  'change to a plugin, the workflow then opens a pull request that raises its version. Merge that to release.';

export const BUMP_SETTING = {
  why:
    'Your plugins have versions, and their users get an update only when those move. The job "bump" raises them, so ' +
    'authors need not. If authors should do that, delete the workflow and this setting, and run "skillquay init --no-bump".',
  lines: ['versions: { auto: true }'],
};

/** For a repository that GitHub does not host. `uses` is OWNER/skillquay@REF, if it is known. */
export function otherForgeAdvice(host: string, uses: string | undefined, flags: string[]): Advice {
  const from = uses && !uses.startsWith('.') ? uses.replace('@', '#') : undefined;
  return {
    text:
      `This repository is on ${host}, where a GitHub workflow cannot run, so nothing was written. Add this command to ` +
      `your CI. It needs Node 20.19 or later, and exits with 1 on an error. ${from ? '' : 'Put the account that holds your copy of skillquay for OWNER. '}` +
      'If GitHub has a mirror, add that as a remote and run "skillquay init" again.',
    lines: [[`npx --yes github:${from ?? `OWNER/skillquay#v${VERSION}`} check`, ...flags].join(' ')],
  };
}

const enterpriseServerSteps = (host: string) =>
  `${host} is taken to be GitHub Enterprise Server, so the jobs run on "self-hosted". That runner needs Node 24 support ` +
  '(version 2.327.1 or later), and the server needs actions/checkout@v7 and this action, by GitHub Connect or as copies. ' +
  'Unsupported there: attestations, "gh skill install", and the current Pages actions. So the workflow has no portal. To ' +
  'host one yourself, run the action with "mode: build" and "site: true", and upload the folder of its output site-dir.';

function subPathRecipe(evidence: string, plan: WorkflowPlan): Advice {
  return {
    text:
      `There seems to be a Pages site already (${evidence}), and a second deployment would replace it, so the workflow ` +
      'has no portal. If there is none, add the Pages workflow of docs/action.md in the manual. If Pages serves yours ' +
      'straight from a branch, first deploy it from a workflow. To publish the portal under the sub-path /skills, add ' +
      "these steps before the site is uploaded, with your address for SITE_URL and your site's folder for _site. " +
      'The upload must keep .well-known: give actions/upload-pages-artifact@v5 "include-hidden-files: true". A Pages ' +
      'site is public even if its repository is private, so there the portal is built only with "site: true".',
    lines: [
      ...actionStep(plan, 'build', ['site-url: SITE_URL/skills']),
      '- run: cp -R "$PORTAL" _site/skills',
      ...indented([
        "if: steps.skills.outputs.site-dir != ''",
        'env:',
        '  PORTAL: ${{ steps.skills.outputs.site-dir }}',
      ]),
    ],
  };
}

function releaserRecipe(
  { place, isReleasePlease }: NonNullable<Survey['releaser']>,
  plan: WorkflowPlan,
  pinning: string,
): Advice {
  const tag = isReleasePlease ? '${{ steps.release.outputs.tag_name }}' : 'TAG';
  const [first = '', ...rest] = actionStep(plan, 'release', [`tag: ${tag}`, 'site: false']);
  const naming = isReleasePlease ? 'Give the release-please step "id: release".' : 'Put the tag that it made for TAG.';
  return {
    text:
      `Releases are made already (${place}), so the workflow makes none. To attach the packages, add this step after ` +
      `the one that makes the release, in a job that checks the repository out and has "contents: write". ${naming} ` +
      `If releases are immutable, have it make a draft, which this step publishes.${pinning}`,
    lines: [first, ...(isReleasePlease ? ['  if: steps.release.outputs.release_created'] : []), ...rest],
  };
}

/** GitHub takes 1,000 assets a release, of which the index, the sums and the bundles need a few. */
const MOST_ATTACHED = 990;

/** What a repository needs in its config. `skills` are the ones that would be published, with paths from the config. */
export function neededSettings(skills: readonly Pick<Skill, 'name' | 'path'>[], attachesSkills: boolean) {
  // skills/.curated is a group of the collection itself. .claude/skills is where a client looks.
  const dotFolderOf = (path: string) => /^(?:(?!skills\/)[^/]+\/)*?\.[^/.][^/]*(?=\/)/.exec(path)?.[0];
  const tucked = skills.filter(({ path }) => dotFolderOf(path));
  const hides = tucked.length > 0 && tucked.length < skills.length;
  const folders = [...new Set(tucked.map(({ path }) => dotFolderOf(path) ?? ''))];
  const published = skills.length - (hides ? tucked.length : 0);
  const settings = [
    hides && {
      why:
        `Skills in ${listWords(folders)} usually serve work on the repository itself, so this hides ` +
        `${listWords(tucked.map(({ name }) => name))}: checked, but never published. Remove it to publish them.`,
      lines: [`hidden: [${folders.map((folder) => scalar(`${folder}/**`)).join(', ')}]`],
    },
    attachesSkills &&
      published > MOST_ATTACHED && {
        why: `A release holds 1,000 files at most, so the ${formatCount(published)} skills are attached as one bundle.`,
        lines: ['release: { skills: false }'],
      },
  ];
  return settings.filter((setting) => setting !== false);
}
