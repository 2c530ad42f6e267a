import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { VERSION } from '../../src/base/version.ts';
import { ownReference } from '../../src/setup/action-reference.ts';
import { neededSettings } from '../../src/setup/advice.ts';
import { ACTION } from '../action/runner.ts';
import { run, snapshot, succeed } from '../install/arrivals.ts';
import { entry, manifest, marketplace, onePlugin } from '../plugins/fixtures.ts';
import { BUNDLE, runProgram } from '../support/cli.ts';
import { commit, git, makeRepo, scratch, skillMd, skillsAt } from '../support/repo.ts';

const USES = 'acme/skillquay@v1';
const WORKFLOW = '.github/workflows/skillquay.yml';
const REFRESH = '.github/workflows/skillquay-refresh.yml';
const NOTES = skillsAt('skills/notes');
const workflowWith = (step) => ({ '.github/workflows/old.yml': `jobs:\n  a:\n    steps:\n      ${step}\n` });

async function init(root, ...args) {
  const before = snapshot(root);
  const stdout = await succeed(root, ['init', '--uses', USES, ...args]);
  const after = snapshot(root);
  expect(after).toMatchObject(before);
  const workflow = parse(after[WORKFLOW].slice(2));
  const inputs = Object.fromEntries(
    Object.entries(workflow.jobs).map(([id, { steps }]) => [id, steps.find(({ uses }) => uses === USES)?.with]),
  );
  for (const given of Object.values(inputs))
    expect(Object.keys(ACTION.inputs)).toEqual(expect.arrayContaining(Object.keys(given ?? {})));
  const written = Object.keys(after).filter((name) => !(name in before) && after[name] !== '/');
  const recipe = parse(stdout.match(/^ {7}[- ] .*/gm)?.join('\n') ?? '');
  return { stdout, workflow, inputs, written: written.sort(), recipe };
}

it('writes a workflow with the least permissions for each job, and no config', async () => {
  const root = makeRepo(NOTES);
  const { stdout, workflow, inputs, written } = await init(root);
  expect(written).toEqual([REFRESH, WORKFLOW]);
  expect(workflow).toMatchObject({
    on: {
      pull_request: null,
      merge_group: null,
      push: { branches: ['main'], tags: ['v*', '!*--v*'] },
      workflow_dispatch: null,
    },
    concurrency: { group: expect.stringContaining('github.ref') },
  });
  expect([workflow.permissions, ...Object.values(workflow.jobs).map((job) => job.permissions)]).toEqual([
    {},
    { contents: 'read', 'pull-requests': 'write' },
    { contents: 'write', 'id-token': 'write', attestations: 'write' },
    { contents: 'read', pages: 'read' },
    { pages: 'write', 'id-token': 'write' },
  ]);
  expect(workflow.jobs.build.steps.at(-1).with['include-hidden-files']).toBe(true);
  expect(inputs.check).toEqual({ mode: 'check' });
  for (const text of [
    'private repository is public',
    'would replace it',
    '60 days',
    'pins what "gh skill install" gives',
  ]) {
    expect(stdout).toContain(text);
  }

  const before = snapshot(root);
  expect(await succeed(root, ['init'])).toMatch(/exists already[^\n]*\n$/);
  expect(snapshot(root)).toEqual(before);
});

it('keeps the schedule in a workflow of its own', async () => {
  const root = makeRepo(NOTES);
  const { workflow } = await init(root);
  expect(workflow.on).not.toHaveProperty('schedule');
  const refresh = fs.readFileSync(path.join(root, REFRESH), 'utf8');
  expect(Object.keys(parse(refresh).on)).toEqual(['schedule', 'workflow_dispatch']);
});

it('adds the job that bumps where plugins have versions, unless told not to', async () => {
  const root = makeRepo(onePlugin());
  const { stdout, workflow, inputs } = await init(root);
  expect(inputs.bump).toEqual({ mode: 'bump', site: false });
  expect(workflow.jobs.bump).toMatchObject({ permissions: { contents: 'write', 'pull-requests': 'write' } });
  expect(workflow.jobs.bump.steps[0].with['fetch-depth']).toBe(0);
  expect(parse(fs.readFileSync(path.join(root, 'skillquay.yml'), 'utf8')).versions).toEqual({ auto: true });
  expect(stdout).toContain('"Allow GitHub Actions to create and approve pull requests"');
  for (const [files, ...flags] of [[onePlugin(), '--no-bump'], [onePlugin(manifest({ version: undefined }))]]) {
    const other = await init(makeRepo(files), ...flags);
    expect(JSON.stringify(other)).not.toMatch(/bump|auto: true/);
  }
});

it('writes the check alone with --only check', async () => {
  const { stdout, workflow, written } = await init(makeRepo(NOTES), '--only', 'check');
  expect([written, Object.keys(workflow.jobs), Object.keys(workflow.on)]).toEqual([
    [WORKFLOW],
    ['check'],
    ['pull_request', 'merge_group'],
  ]);
  expect(stdout).not.toMatch(/Pages|release/);
});

it.each(['OWNER/skillquay@main', 'acme/skillquay@REF'])('refuses the placeholder in %s', async (uses) => {
  const root = makeRepo(NOTES);
  expect(await run(root, ['init', '--uses', uses])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/Replace (OWNER|REF) with/),
  });
  expect(fs.existsSync(path.join(root, '.github'))).toBe(false);
});

it('prints the command for another forge, unless GitHub has a mirror', async () => {
  const root = makeRepo(skillsAt('my skills/notes'));
  git(root, 'remote', 'add', 'origin', 'git@gitlab.com:acme/skills.git');
  const before = snapshot(root);
  expect(await succeed(root, ['init', 'my skills', '--uses', USES])).toContain(
    "npx --yes github:acme/skillquay#v1 check 'my skills'",
  );
  expect(snapshot(root)).toEqual(before);
  git(root, 'remote', 'add', 'mirror', 'https://github.com/acme/skills');
  expect((await init(root)).written).toContain(WORKFLOW);
});

describe('it looks before it writes', () => {
  it.each([
    ['git@git.example.com:acme/skills.git', true],
    ['https://github.example.com:8443/acme/skills', true],
    ['https://github.com/acme/skills', false],
    ['git@github.com-work:acme/skills.git', false],
    ['work:acme/skills.git', false],
    ['https://acme.ghe.com/acme/skills.git', false],
    ['../skills.git', false],
  ])('at the remote %s, which is on Enterprise Server: %s', async (url, isServer) => {
    const root = makeRepo(NOTES);
    git(root, 'remote', 'add', 'origin', url);
    const { stdout, workflow, written } = await init(root);
    expect(workflow.jobs.release['runs-on']).toBe(isServer ? 'self-hosted' : 'ubuntu-latest');
    expect(/attest|pages|ubuntu/.test(JSON.stringify(workflow))).toBe(!isServer);
    expect([written.includes(REFRESH), stdout.includes('Unsupported there')]).toEqual([!isServer, isServer]);
  });

  it.each([
    [
      '- run: |\n          tag="tool-$DAY"\n          gh release create "$tag" out/* \\\n            --prerelease',
      true,
    ],
    ['- uses: softprops/action-gh-release@v2\n        with: { tag_name: nightly }', true],
    ['- run: gh release create nightly\n      - run: gh release create "$TAG"', false],
    ['- run: gh release create "$TAG" --prerelease="$IS_BETA"', false],
    ['- run: gh release create "$TAG" --prerelease\non:\n  push:\n    tags: ["v*"]', false],
  ])('at %j, beside which it releases: %s', async (step, releases) => {
    const { workflow } = await init(makeRepo({ ...NOTES, ...workflowWith(step) }));
    expect('release' in workflow.jobs).toBe(releases);
  });

  it('at a folder whose name GitHub would evaluate', async () => {
    const root = makeRepo(skillsAt('${{ x }}/notes'));
    const result = await run(root, ['init', '${{ x }}', '--uses', USES]);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('Rename the folder') });
    expect(fs.existsSync(path.join(root, '.github'))).toBe(false);
  });

  it('at existing faults', async () => {
    const { stdout, inputs } = await init(
      makeRepo({ ...NOTES, 'skills/broken/SKILL.md': skillMd({ name: 'broken', description: '' }) }),
    );
    expect(inputs).toMatchObject({
      check: { 'only-new': true },
      release: { 'skip-invalid': true },
      build: { 'skip-invalid': true },
    });
    expect(stdout).toContain('until fixed: broken.');
  });

  it.each([
    ['a deployment', workflowWith('- uses: actions/deploy-pages@v4')],
    ['a domain', { 'docs/CNAME': 'example.com' }],
    ['a page in docs/', { 'docs/index.html': '' }],
    ['a page at the root', { 'index.html': '' }],
    ['a branch', {}, 'gh-pages'],
  ])('at a Pages site known by %s', async (_what, files, branch = 'other') => {
    const root = makeRepo();
    commit(root, { ...NOTES, ...files });
    git(root, 'branch', branch);
    const { workflow, recipe } = await init(root);
    expect(Object.keys(workflow.jobs)).toEqual(['check', 'release']);
    expect(Object.keys(workflow.on)).toEqual(['pull_request', 'merge_group', 'push']);
    expect(recipe).toMatchObject([
      { uses: USES, with: { mode: 'build', 'site-url': 'SITE_URL/skills' } },
      { run: expect.any(String) },
    ]);
  });

  it.each([
    [workflowWith('- uses: googleapis/release-please-action@v4'), '${{ steps.release.outputs.tag_name }}'],
    [workflowWith('- run: gh release create "$TAG"'), 'TAG'],
    [{ '.releaserc.json': '{}' }, 'TAG'],
  ])('at a releaser: %j', async (files, tag) => {
    const { workflow, recipe } = await init(makeRepo({ ...NOTES, ...files }));
    expect(Object.keys(workflow.jobs)).toEqual(['check', 'build', 'deploy']);
    expect(workflow.on.push).toEqual({ branches: ['main'] });
    expect(recipe).toMatchObject([{ uses: USES, with: { mode: 'release', tag } }]);
  });

  it('not at comments', async () => {
    const { workflow } = await init(
      makeRepo({ ...NOTES, ...workflowWith('# No release-please or actions/deploy-pages here') }),
    );
    expect(Object.keys(workflow.jobs)).toHaveLength(4);
  });

  it('at a workflow that already uses the action', async () => {
    const root = makeRepo({ ...NOTES, ...workflowWith(`- uses: ${USES}`) });
    expect(await succeed(root, ['init'])).toContain('old.yml exists already');
    expect(fs.existsSync(path.join(root, WORKFLOW))).toBe(false);
  });

  it('at skills in dot-folders, which a new config hides and an old one is only advised to', async () => {
    const files = { ...NOTES, ...skillsAt('.claude/skills/chores', 'skills/.curated/picked') };
    const root = makeRepo(files);
    expect((await init(root)).written).toEqual([REFRESH, WORKFLOW, 'skillquay.yml']);
    await succeed(root, ['build', '--no-site']);
    const { skills } = JSON.parse(fs.readFileSync(path.join(root, 'skillquay-out/release/index.json'), 'utf8'));
    expect(skills.map(({ name }) => name)).toEqual(['notes', 'picked']);

    const advised = await init(makeRepo({ ...files, 'skillquay.yml': 'version: 1\n' }));
    expect(advised).toMatchObject({
      written: [REFRESH, WORKFLOW],
      stdout: expect.stringContaining('hidden: [".claude/**"]'),
    });
    expect((await init(makeRepo(skillsAt('.claude/skills/chores')))).written).toEqual([REFRESH, WORKFLOW]);
  });

  it('at more skills than a release holds', () => {
    const skills = Array.from({ length: 1000 }, (_, at) => ({ name: `s${at}`, path: `skills/s${at}` }));
    expect(neededSettings(skills, true)).toMatchObject([{ lines: ['release: { skills: false }'] }]);
    expect(neededSettings(skills.slice(100), true)).toEqual([]);
  });

  it('at the default branch, the tags and the folder', async () => {
    const root = makeRepo();
    commit(root, skillsAt('agent: tools/notes'));
    git(root, 'tag', 'v1');
    git(root, 'update-ref', 'refs/remotes/origin/1.0', 'HEAD');
    git(root, 'symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/1.0');
    const { stdout, workflow, inputs } = await init(root, 'agent: tools');
    expect([workflow.on.push.branches, inputs.check.path]).toEqual([['1.0'], 'agent: tools']);
    expect(stdout).not.toContain('gh skill install');
  });

  it('at a repository with no skill yet', async () =>
    expect((await init(makeRepo())).stdout).toContain('skillquay new'));

  it.each([
    ['a plugin', { ...manifest(), 'plugins/sales/commands/quote.md': 'Write a quote.' }],
    ['a marketplace', marketplace([{ name: 'far', source: { source: 'github', repo: 'acme/far' } }])],
  ])('not at a repository with %s and no skill, whose check passes', async (_what, files) => {
    const root = makeRepo(files);
    expect((await init(root)).stdout).not.toContain('the workflow fails');
    await succeed(root, ['check']);
  });
});

describe("the action's reference", () => {
  const manifest = (repository) => ({
    'package.json': JSON.stringify({ name: 'skillquay', repository }),
    'dist/chunks/a.js': '',
  });

  it.each(['OWNER/skillquay', 'github:OWNER/skillquay', { url: 'git+https://github.com/OWNER/skillquay.git' }])(
    'comes from the repository %j of its package',
    (repository) =>
      expect(ownReference(path.join(makeRepo(manifest(repository)), 'dist/chunks'))).toBe(
        `OWNER/skillquay@v${VERSION}`,
      ),
  );

  it('comes from the remote of its clone, and never from a repository around it', () => {
    const root = makeRepo();
    const head = commit(root, { ...manifest(), 'node_modules/skillquay/package.json': '{ "name": "skillquay" }' });
    git(root, 'remote', 'add', 'origin', 'git@example.com:OWNER/skillquay.git');
    expect(ownReference(root)).toBeUndefined();
    git(root, 'remote', 'set-url', 'origin', 'git@github.com:OWNER/skillquay.git');
    expect(ownReference(root)).toBe(`OWNER/skillquay@${head}`);
    expect(ownReference(path.join(root, 'node_modules/skillquay'))).toBeUndefined();
  });

  it('is never guessed, and never anything but a reference', async () => {
    const [root, copy] = [makeRepo(NOTES), scratch()];
    git(root, 'remote', 'add', 'origin', 'https://github.com/acme/skills.git');
    fs.cpSync(BUNDLE, copy, { recursive: true });
    const unknown = await runProgram(process.execPath, [path.join(copy, 'cli.js'), 'init'], { cwd: root });
    expect(unknown).toMatchObject({ status: 2, stderr: expect.stringContaining('--uses') });
    expect(await run(root, ['init', '--uses', `${USES}\n- run: true`])).toMatchObject({ status: 2 });
    expect(fs.readdirSync(root).sort()).toEqual(['.git', 'skills']);
  });
});

it('says how to check the plugins from other repositories, if there are any', async () => {
  const far = entry('far', { source: { source: 'url', url: 'https://git.example.com/far.git' } });
  const { stdout } = await init(makeRepo(onePlugin(marketplace([entry(), far]))));
  expect(stdout.replace(/\s+/g, ' ')).toMatch(/1 unchecked plugin.*"skillquay pin"/);
  expect((await init(makeRepo(onePlugin()))).stdout).not.toContain('unchecked');
});
